package rows

import "github.com/sennit/sennit/core/lines"

// over returns a parser of the same table for one block. Any goroutine may use it.
func (r *parser) over(block *lines.Reader) *parser {
	return &parser{options: r.options, table: r.table, lines: block, inBlock: true}
}

// isIndependent reports whether what a block's parser has read has no bearing on the lines after it.
// A blank line at its end has, since a footer may follow it.
func (r *parser) isIndependent() bool { return !r.isAfterGap() }

// accepts reports whether that many more rows may follow, whatever they hold.
func (r *parser) accepts(rows int) bool {
	return r.table.Count < 0 || r.options.Lines.Range != nil || r.delivered+rows <= r.table.Count
}
