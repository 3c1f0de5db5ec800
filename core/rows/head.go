package rows

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// The head that inference sees ends at whichever bound comes first, though wide
// rows may pass the bound on bytes until there are enough to compare. Cells take
// several times the memory of their text, so a few very wide rows must do.
const (
	headLines    = 1000
	headBytes    = 256 << 10
	minHeadLines = 8
	maxHeadBytes = 16 << 20

	wideLineBytes = 128 << 10
	wideHeadLines = 3
	wideHeadBytes = 1 << 20
)

func headIsFull(lines, wideLines, size int) bool {
	return lines >= headLines || size >= maxHeadBytes ||
		size >= headBytes && lines >= minHeadLines || size >= wideHeadBytes && wideLines >= wideHeadLines
}

func (r *parser) prepare() error {
	if r.table == nil && r.layoutErr == nil {
		r.layoutErr = r.readHead()
	}
	return r.layoutErr
}

// patience is how long a pipe may take to fill the head before the lines that
// have come are tried.
const patience = 250 * time.Millisecond

func (r *parser) readHead() error {
	var head []record
	var skipped []int
	var timer *time.Timer // runs while there are lines that have not been tried
	r.live = !canSeek(r.src)
	for size, wide := 0, 0; !headIsFull(len(head), wide, size); {
		if timer != nil && !r.arrivesBefore(timer.C) {
			if in, err := infer(head, &r.options, nil); err == nil && in.isSettled() {
				break
			}
			timer = nil
		}
		rec, err := r.record()
		if err != nil {
			r.afterHeld = err
			break
		}
		if r.options.Skip != nil && rec.line <= *r.options.Skip {
			skipped = append(skipped, rec.line)
			continue
		}
		rec.text = bytes.Clone(rec.text)
		head = append(head, rec)
		if size += len(rec.text); len(rec.text) >= wideLineBytes {
			wide++
		}
		if r.live && timer == nil {
			timer = time.NewTimer(patience)
		}
	}
	in, err := infer(head, &r.options, r.afterHeld)
	if r.afterHeld != nil && !errors.Is(r.afterHeld, io.EOF) && (err != nil || in.first == len(in.head)) {
		return r.afterHeld
	}
	if err != nil {
		return err
	}
	in.Skipped = append(skipped, in.Skipped...)
	r.held = slices.Concat(in.head[in.first:], in.unfinished)
	if r.options.Lines.Range != nil {
		if err := r.enterShard(); err != nil {
			return err
		}
	}
	r.table = in.table
	return nil
}

func canSeek(src io.Reader) bool {
	seeker, ok := src.(io.Seeker)
	if !ok {
		return false
	}
	_, err := seeker.Seek(0, io.SeekCurrent)
	return err == nil
}

// arrival is the outcome of a read on another goroutine.
type arrival struct {
	record
	err      error
	panicked any
}

// arrivesBefore begins to read a line, which the next call of record gives, and
// waits for it until the deadline.
func (r *parser) arrivesBefore(deadline <-chan time.Time) bool {
	pending, source := make(chan arrival, 1), r.lines
	r.pending = pending
	go func() {
		var a arrival
		defer func() {
			a.panicked = recover()
			pending <- a
		}()
		a.record, a.err = readRecord(source)
	}()
	select {
	case a := <-pending:
		pending <- a
		return true
	case <-deadline:
		return false
	}
}

func (r *parser) receive(a arrival) (record, error) {
	r.pending = nil
	if a.panicked != nil {
		panic(a.panicked) // on the caller's goroutine, where it can be recovered
	}
	return a.record, a.err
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

// enterShard reopens the source at the shard, or at the first row if that is later.
func (r *parser) enterShard() error {
	if len(r.held) == 0 {
		return nil
	}
	for _, rec := range r.held {
		if rec.more != nil {
			return rec.refuse(spansInShard)
		}
	}
	shard, o := *r.options.Lines.Range, r.options.Lines
	if r.held[0].line > 1 {
		firstRow := r.held[0].place(flawAt(0, fault.Format, "")).Offset
		if shard.Stop >= shard.Start {
			firstRow = min(firstRow, shard.Stop)
		}
		shard.Start = max(shard.Start, firstRow)
	}
	o.Range = &shard
	r.closeLines()
	r.held, r.afterHeld = nil, nil
	if _, err := r.src.(io.Seeker).Seek(0, io.SeekStart); err != nil {
		e := fault.New(fault.Argument, "`start` and `stop` need a file that can seek; read this input whole")
		e.Path = o.Path
		return e.Because(err)
	}
	source, err := lines.NewReader(r.src, o)
	if err == nil {
		r.lines = source
	}
	return err
}
