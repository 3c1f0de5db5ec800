package rows

import (
	"fmt"
	"io"
	"reflect"
	"time"

	"github.com/sennit/sennit/core/internal/table"
)

// A pipe may pause before the head is complete. Rows are then given out under the layout of the lines so far,
// and the rest of the head is still collected. Once it is complete, or as soon as a line is in doubt, the layout
// is inferred again. If that changes anything that was given out, the reader refuses to go on.
//
// A read is pending for as long as the head is partial. That keeps the parser on the caller's goroutine, so
// its table can be replaced.

// headTimeout is how long a pipe may take to fill the head. After that, the layout is inferred from the lines so
// far.
const headTimeout = 250 * time.Millisecond

// gather adds to the head until it is complete, or until a pipe pauses after lines that settle the layout.
func (r *parser) gather(h *head) (table.Result, error) {
	var deadline <-chan time.Time // set while there are lines that have not been tried
	for !h.isComplete() {
		if r.live && deadline == nil && len(h.lines) > 0 {
			deadline = time.After(headTimeout)
		}
		if deadline != nil && !r.arrivesBefore(deadline) {
			if found, err := h.infer(&r.options); err == nil && found.Settled {
				return found, nil
			}
			deadline = nil
		}
		r.readInto(h)
	}
	return h.infer(&r.options)
}

func (r *parser) readInto(h *head) {
	var line table.Line
	var err error
	if r.pending != nil {
		line, err = r.receive(<-r.pending)
	} else {
		line, err = readRecord(r.lines)
	}
	h.add(line, err, r.options.Skip)
}

// extendHead takes the next line of a partial head. It leaves lines in held, or an error in afterHeld.
func (r *parser) extendHead() {
	h, t := r.partial, r.table
	given := len(h.lines)
	next := h.lines[given-1].Number + 1
	r.readInto(h)
	if !h.isComplete() {
		if text := h.lines[given].Text; t.Ignores(text) || t.Fits(text) && !t.HasDoubtfulPoint(text) {
			r.held = append(r.held, h.lines[given])
			r.beginRead()
			return
		}
	}
	found, err := r.gather(h)
	if err == nil {
		revised := r.tableOf(h, &found)
		if err = checkUnchanged(t, revised, h.lines[:given]); err == nil {
			r.table, r.scanner = revised, scanner{}
			r.doubts.replace(found.Doubts)
			r.hold(h, next)
			return
		}
	}
	r.afterHeld, r.partial = err, nil
}

// checkUnchanged refuses a revised table under which the lines given out would have been read otherwise.
func checkUnchanged(early, revised *rowFormat, given []table.Line) error {
	was, is := early.describe(), revised.describe()
	was.Decimal = is.Decimal // the values show whether it matters
	sameColumns := reflect.DeepEqual(was, is) && early.firstRow == revised.firstRow
	for _, line := range given {
		if line.Number >= early.firstRow && (!sameColumns || early.reading(line) != revised.reading(line)) {
			return line.Refuse("this row was read while the input paused, but later lines show another layout; " +
				"read it from a file, or set `sep`, `decimal`, `header` and `text` to suit it")
		}
	}
	return nil
}

// reading formats the result of parsing a line, so that results can be compared even if they hold NaN.
func (t *rowFormat) reading(line table.Line) string {
	row, bad := t.parse(line.Text)
	return fmt.Sprint(t.Ignores(line.Text), bad == nil, row)
}

func canSeek(src io.Reader) bool {
	seeker, ok := src.(io.Seeker)
	if !ok {
		return false
	}
	_, err := seeker.Seek(0, io.SeekCurrent)
	return err == nil
}

// readResult is the outcome of a read on another goroutine.
type readResult struct {
	line     table.Line
	err      error
	panicked any
}

// beginRead reads a line on another goroutine, for readInto to take.
func (r *parser) beginRead() {
	pending, source := make(chan readResult, 1), r.lines
	r.pending = pending
	go func() {
		var a readResult
		defer func() {
			a.panicked = recover()
			pending <- a
		}()
		a.line, a.err = readRecord(source)
	}()
}

// arrivesBefore begins to read a line, and waits for it until the deadline.
func (r *parser) arrivesBefore(deadline <-chan time.Time) bool {
	r.beginRead()
	select {
	case a := <-r.pending:
		r.pending <- a
		return true
	case <-deadline:
		return false
	}
}

func (r *parser) receive(a readResult) (table.Line, error) {
	r.pending = nil
	if a.panicked != nil {
		panic(a.panicked) // on the caller's goroutine, where it can be recovered
	}
	return a.line, a.err
}

func (r *parser) closeLines() {
	if pending, source := r.pending, r.lines; pending != nil {
		go func() {
			<-pending
			source.Close()
		}()
	} else if source != nil {
		source.Close()
	}
	r.pending, r.lines = nil, nil
}
