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
// that is labelled as a total. All others go straight through, so a slow pipe's rows do not wait.
type footer struct {
	waiting []heldRows
	given   Batch
	bytes   int // of waiting
	rows    int
	hold    int // how many of those may not be given yet

	sums       []table.Sum   // of the numeric columns, over all the rows so far
	totals     *table.Totals // the last row that has a number, if it is labelled as a total
	totalsLine int
	totalsRows int        // that row and those below it, which a spreadsheet makes of its notes
	tail       table.Tail // what the parser has found below the rows
}

type heldRows struct {
	Batch
	bytes int // 0 while they lie in the pipeline's memory
}

// addUp sums the columns of a batch, on the goroutine that has parsed it.
func addUp[T number.Float](b *Batch, values []T) {
	sums, from := b.sums, 0
	for _, at := range b.places {
		row := values[from:at.end]
		if from = at.end; len(sums) < len(row) {
			sums = append(sums, make([]table.Sum, len(row)-len(sums))...)
		}
		sums := sums[:len(row)]
		for i, v := range row {
			if math.IsNaN(float64(v)) {
				continue
			}
			if sums[i].Value += float64(v); unsafe.Sizeof(v) == 4 {
				sums[i].Size += math.Abs(float64(v))
			}
		}
	}
	b.sums = sums
}

func hasNumber[T number.Float](row []T) bool {
	for _, v := range row {
		if !math.IsNaN(float64(v)) {
			return true
		}
	}
	return false
}

// footerRows is the option, or 0.
func (p *parser) footerRows() int { return *cmp.Or(p.options.Footer, new(0)) }

func (p *parser) reach(rows int) table.Reach {
	return table.Reach{Rows: rows, Bytes: cmp.Or(p.options.Lines.MaxLine, lines.DefaultMaxLine), AfterGap: p.afterGap}
}

// watch takes in a batch in its turn.
func (p *parser) watch(b *Batch) {
	f := &p.footer
	f.sums = append(f.sums, make([]table.Sum, max(len(b.sums)-len(f.sums), 0))...)
	for i, sum := range b.sums {
		f.sums[i].Value += sum.Value
		f.sums[i].Size += sum.Size
	}
	if f.totalsRows += b.Rows; b.marked >= 0 {
		f.totals, f.totalsLine, f.totalsRows = nil, b.Line(b.marked), b.Rows-b.marked
		if b.isTotal {
			f.totals = p.format.TotalsIn(b.markedText)
		}
	}
	if f.totalsRows > table.MaxFooterLines {
		f.totals = nil
	}
	if f.hold = p.footerRows(); f.totals != nil {
		f.hold = max(f.hold, f.totalsRows)
	}
	if b.Rows > 0 {
		f.waiting, f.rows = append(f.waiting, heldRows{Batch: b.slice(0, b.Rows)}), f.rows+b.Rows
	}
}

// release returns the next rows that can be given, or nil.
func (f *footer) release() *Batch {
	if f.rows <= f.hold {
		return nil
	}
	first := &f.waiting[0]
	f.given = first.slice(0, min(first.Rows, f.rows-f.hold))
	if first.Batch, f.rows = first.slice(f.given.Rows, first.Rows), f.rows-f.given.Rows; first.Rows == 0 {
		f.bytes -= first.bytes
		*first, f.waiting = heldRows{}, f.waiting[1:]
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
		return p.place(0, fault.New(fault.Limit,
			"the rows of `footer` must be held until the file ends, and take more than %d bytes; lower it", limit))
	}
	return nil
}

// endsAt reports whether a line that is no row begins a footer. If so it gives io.EOF, or a refusal.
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
		p.addDoubt(table.FooterDoubt(line))
	case totals != nil:
		doubt, refusal := totals.Judge(f.sums, p.delivered, shard)
		if refusal != nil {
			return line.Place(&table.LineError{Err: refusal})
		} else if doubt == "" {
			return nil
		}
		p.addDoubt(doubt)
	}
	f.tail = tail
	return io.EOF
}

// settle decides how many of the waiting rows to drop, now that err has ended them. It gives the error to end with.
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
	doubt, refusal := f.totals.Judge(f.totals.Without(f.sums), p.delivered-f.totalsRows, p.options.Lines.Range != nil)
	if refusal != nil {
		f.hold = f.totalsRows
		return p.place(f.totalsLine, refusal)
	} else if doubt != "" {
		f.hold = f.totalsRows
		p.addDoubt(doubt)
	}
	return err
}

func (p *parser) addDoubt(doubt string) {
	if !slices.Contains(p.doubts, doubt) {
		p.doubts = append(p.doubts, doubt)
	}
}
