package rows

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

// footer holds back the rows that would be dropped if the file ended after them: as many as the option says, or one
// that is labelled as a total. All others are delivered at once, so a slow pipe's rows do not wait.
type footer struct {
	waiting []heldRows
	given   Batch
	bytes   int // of waiting
	rows    int
	hold    int // how many of those may not be given yet

	sums    []table.Sum        // of the numeric columns, over the rows that have been given
	ownSums func() []table.Sum // set in place of sums by a caller that adds up the rows anyway

	totals     *table.Totals // the last row that has a number, if it is labelled as a total
	totalsLine int
	totalsRows int        // that row and those below it, which a spreadsheet makes of its notes
	tail       table.Tail // what the parser has found below the rows
}

type heldRows struct {
	Batch
	bytes int // 0 while they lie in the pipeline's memory
}

// addRows adds some rows to the sums of their columns.
func (p *parser) addRows(sums []table.Sum, b *Batch) []table.Sum {
	if !p.format.Ragged {
		return addUp(addUp(sums, b.Values.F64, p.format.width), b.Values.F32, p.format.width)
	}
	for _, row := range b.rows {
		sums = addUp(addUp(sums, row.Values.F64, len(row.Values.F64)), row.Values.F32, len(row.Values.F32))
	}
	return sums
}

func addUp[T number.Float](sums []table.Sum, values []T, width int) []table.Sum {
	sums = append(sums, make([]table.Sum, max(width-len(sums), 0))...)
	for column := range uint(min(width, len(values))) {
		sum := sums[column]
		for i := column; i < uint(len(values)); i += uint(width) {
			if v := float64(values[i]); !math.IsNaN(v) {
				if sum.Value += v; unsafe.Sizeof(T(0)) == 4 {
					sum.Size += math.Abs(v)
				}
			}
		}
		sums[column] = sum
	}
	return sums
}

func (f *footer) sumsOfGiven() []table.Sum {
	if f.ownSums != nil {
		return f.ownSums()
	}
	return slices.Clone(f.sums)
}

// lastTexts is a ring of the last lines of a batch, indexed by the low byte of the row's index. It holds more lines
// than a footer may have.
type lastTexts [256][]byte

// markLastRow finds the row of a batch that would be the last above any notes and statistics.
func markLastRow[T number.Float](p *parser, b *Batch, values []T, texts *lastTexts) {
	for row := b.Rows - 1; row >= max(b.Rows-len(texts), 0) && b.marked < 0; row-- {
		labels, numbers := b.labels[row*b.labelCount:][:b.labelCount], values[:b.spans[row].end]
		if row > 0 {
			numbers = numbers[b.spans[row-1].end:]
		}
		hasNumber := slices.ContainsFunc(numbers, func(v T) bool { return !math.IsNaN(float64(v)) })
		if hasNumber && p.options.Footer == nil && table.IsStatistic(labels[0]) &&
			!slices.ContainsFunc(labels, table.IsTotalLabel) {
			b.endsInStatistics = true
			continue
		}
		// A row of totals that has lost its numbers must not pass for one of the notes below it.
		if hasNumber || slices.ContainsFunc(labels, table.IsCalledTotal) {
			if b.marked = row; slices.ContainsFunc(labels, table.IsTotalLabel) {
				b.totals = p.format.TotalsIn(texts[uint8(row)])
			}
		}
	}
}

// footerRows is the option, or 0.
func (p *parser) footerRows() int { return *cmp.Or(p.options.Footer, new(0)) }

func (p *parser) reach(rows int) table.Reach {
	return table.Reach{Rows: rows, Bytes: cmp.Or(p.options.Lines.MaxLine, lines.DefaultMaxLine), AfterGap: p.afterGap}
}

// watch adds the next batch to the waiting rows, and works out how many of those must be held back.
func (p *parser) watch(b *Batch) {
	f := &p.footer
	if f.totalsRows += b.Rows; b.marked >= 0 {
		f.totals, f.totalsLine, f.totalsRows = b.totals, b.Line(b.marked), b.Rows-b.marked
	}
	if f.totalsRows > 1+table.MaxFooterLines {
		f.totals = nil
	} else if f.totals != nil && b.endsInStatistics {
		f.totals.HasStatistics = true
	}
	if f.hold = p.footerRows(); f.totals != nil {
		f.hold = max(f.hold, f.totalsRows)
	}
	if b.Rows > 0 {
		f.waiting, f.rows = append(f.waiting, heldRows{Batch: b.slice(0, b.Rows)}), f.rows+b.Rows
	}
}

// release returns the next rows that can be given, or nil.
func (p *parser) release() *Batch {
	f := &p.footer
	if f.rows <= f.hold {
		return nil
	}
	first := &f.waiting[0]
	f.given = first.slice(0, min(first.Rows, f.rows-f.hold))
	if first.Batch, f.rows = first.slice(f.given.Rows, first.Rows), f.rows-f.given.Rows; first.Rows == 0 {
		f.bytes -= first.bytes
		*first, f.waiting = heldRows{}, f.waiting[1:]
	}
	if f.ownSums == nil && p.options.Footer == nil && p.options.Lines.Range == nil && p.format.MayHaveTotals() {
		f.sums = p.addRows(f.sums, &f.given)
	}
	return &f.given
}

// detach copies the rows that still wait, before the pipeline uses their memory again.
func (p *parser) detach() error {
	f := &p.footer
	if last := len(f.waiting) - 1; last >= 0 && f.waiting[last].bytes == 0 {
		f.waiting[last].bytes = f.waiting[last].detach()
		f.bytes += f.waiting[last].bytes
	}
	if limit := p.reach(0).Bytes; p.footerRows() > 1 && f.bytes > limit {
		return p.locate(0, fault.New(fault.Limit,
			"the rows of `footer` must be held until the file ends, and take more than %d bytes; lower it", limit))
	}
	return nil
}

// endsAt decides whether a line that is not a row begins a footer. It returns io.EOF if so, an error if that is
// ambiguous, and nil if not.
func (p *parser) endsAt(c *table.Cursor, line table.Line) error {
	f, t, shard := &p.footer, p.format, p.options.Lines.Range != nil
	if p.delivered == 0 && !shard && p.footerRows() == 0 {
		return nil
	}
	var totals *table.Totals
	rows := p.footerRows()
	if p.options.Footer == nil && t.MayHaveTotals() {
		if totals = t.TotalsIn(line.Text); totals != nil {
			rows = 1
		}
	}
	tail := c.Tail(&t.Table, line, p.reach(rows))
	switch {
	case !tail.Ended:
		return nil
	case tail.Rows == 0 && p.footerRows() < tail.Lines:
		p.addWarning(table.FooterWarning(line))
	case totals != nil:
		sums := f.sumsOfGiven()
		for i := range f.waiting {
			sums = p.addRows(sums, &f.waiting[i].Batch)
		}
		warning, refusal := totals.Judge(sums, p.delivered, shard)
		if refusal != nil {
			return line.Locate(&table.LineError{Err: refusal})
		} else if warning == "" {
			return nil
		}
		p.addWarning(warning)
	}
	f.tail = tail
	return io.EOF
}

// settle decides how many of the waiting rows to drop, now that err has ended the input. It returns the error that the
// reader is to end with.
func (p *parser) settle(err error, pipeline *table.Pipeline[Batch]) error {
	f, count := &p.footer, p.footerRows()
	holds := f.hold > 0
	if f.hold = 0; !holds || !errors.Is(err, io.EOF) {
		return err
	}
	if !f.tail.Ended {
		if f.tail = pipeline.Tail(&p.format.Table, p.reach(count)); !f.tail.Ended {
			return err
		}
	}
	if f.hold = max(count-f.tail.Lines, 0); f.totals == nil || f.tail.Rows > 0 {
		return err
	} else if count > 0 {
		if f.totals.IsLikely() { // whoever sets the option for such a row may not have counted the notes below it
			f.hold = max(f.hold, f.totalsRows)
		}
		return err
	}
	f.totals.Below = f.totalsRows - 1 + f.tail.Lines
	warning, refusal := f.totals.Judge(f.sumsOfGiven(), p.delivered-f.totalsRows, p.options.Lines.Range != nil)
	if refusal != nil {
		f.hold = f.totalsRows
		return p.locate(f.totalsLine, refusal)
	} else if warning != "" {
		f.hold = f.totalsRows
		p.addWarning(warning)
	} else if warning = f.totals.KeptWarning(); warning != "" {
		p.addWarning(warning)
	}
	return err
}

func (p *parser) addWarning(warning string) {
	if !slices.Contains(p.warnings, warning) {
		p.warnings = append(p.warnings, warning)
	}
}
