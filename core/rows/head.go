package rows

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/table"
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

// head is the lines that the layout is inferred from.
type head struct {
	lines           []table.Line
	skipped         []int // the lines that `skip` drops
	size, wideLines int
	end             error // what followed the lines, if the input has ended or failed
}

func (h *head) add(line table.Line, err error, skip *int) {
	switch {
	case err != nil:
		h.end = err
	case skip != nil && line.Number <= *skip:
		h.skipped = append(h.skipped, line.Number)
	default:
		line.Text = bytes.Clone(line.Text)
		h.lines = append(h.lines, line)
		h.size += len(line.Text)
		if len(line.Text) >= wideLineBytes {
			h.wideLines++
		}
	}
}

func (h *head) isComplete() bool {
	return h.end != nil || len(h.lines) >= headLines || h.size >= maxHeadBytes ||
		h.size >= headBytes && len(h.lines) >= minHeadLines || h.size >= wideHeadBytes && h.wideLines >= wideHeadLines
}

// infer prefers the error of the input to any that the lines before it lead to.
func (h *head) infer(o *Options) (table.Result, error) {
	found, err := table.Infer(h.lines, h.end != nil, o.forLayout())
	if h.end != nil && !errors.Is(h.end, io.EOF) && (err != nil || !found.HasRows) {
		return found, h.end
	}
	return found, err
}

// from gives the lines from a line number on.
func (h *head) from(number int) []table.Line {
	at := slices.IndexFunc(h.lines, func(l table.Line) bool { return l.Number >= number })
	if at < 0 {
		return nil
	}
	return h.lines[at:]
}

func (r *parser) prepare() error {
	if r.table == nil && r.layoutErr == nil {
		r.layoutErr = r.readHead()
	}
	return r.layoutErr
}

func (r *parser) readHead() error {
	r.live = !canSeek(r.src)
	h := new(head)
	found, err := r.gather(h)
	if err != nil {
		if other := r.start.otherFormat(); other != nil {
			other.Path = r.options.Lines.Path
			return other
		}
		return err
	}
	r.hold(h, found.FirstRow)
	if r.options.Lines.Range != nil {
		if found.Spanning != nil {
			return found.Spanning.Refuse(spansInShard)
		}
		if err := r.enterShard(); err != nil {
			return err
		}
	}
	r.table = r.tableOf(h, &found)
	r.doubts.replace(found.Doubts)
	return nil
}

func (r *parser) tableOf(h *head, found *table.Result) *rowFormat {
	return &rowFormat{
		Table: found.Table, single: r.options.Bits == 32,
		firstRow: found.FirstRow, skipped: slices.Concat(h.skipped, found.Skipped),
	}
}

// hold queues the lines of the head from a line number on, and keeps the head if there is more of it to come.
func (r *parser) hold(h *head, from int) {
	r.held, r.afterHeld, r.partial = slices.Clone(h.from(from)), h.end, h
	if h.isComplete() {
		r.partial = nil
	}
}

// enterShard reopens the source at the shard, or at the first row if that is later.
func (r *parser) enterShard() error {
	if len(r.held) == 0 {
		return nil
	}
	shard, o := *r.options.Lines.Range, r.options.Lines
	if r.held[0].Number > 1 {
		firstRow := r.held[0].Place(table.ErrorAt(0, fault.Format, "")).Offset
		if shard.Stop >= shard.Start {
			firstRow = min(firstRow, shard.Stop)
		}
		shard.Start = max(shard.Start, firstRow)
	}
	o.Range = &shard
	r.closeLines()
	r.held, r.afterHeld, r.partial = nil, nil, nil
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

// fileStart keeps the first bytes that pass through it, which tell a binary format.
type fileStart struct {
	*gate
	mutex sync.Mutex // a read of a pipe may still be under way
	bytes []byte
}

func (s *fileStart) Read(p []byte) (int, error) {
	n, err := s.gate.Read(p)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.bytes = append(s.bytes, p[:min(n, table.MagicBytes-len(s.bytes))]...)
	return n, err
}

func (s *fileStart) otherFormat() *fault.Error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return table.OtherFormat(s.bytes)
}
