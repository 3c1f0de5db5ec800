package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
)

// The head is the first lines of a file, from which the layout is inferred. It ends at HeadLines or HeadBytes,
// whichever comes first, but wide rows may pass HeadBytes until there are minHeadLines to compare. Cells take several
// times the memory of their text, so of very wide lines only wideHeadLines are read.
const (
	HeadLines    = 1000
	HeadBytes    = 256 << 10
	minHeadLines = 8
	maxHeadBytes = 16 << 20
	maxPreamble  = 4 << 20

	wideLineBytes = 128 << 10
	wideHeadLines = 3
	wideHeadBytes = 1 << 20
)

// headTimeout is how long a pipe may take to fill the head. After that, rows are delivered under the layout of the
// lines so far, while the rest of the head is still collected. The layout is inferred again once the head is complete,
// or as soon as a line does not clearly fit.
const headTimeout = 250 * time.Millisecond

// spansInShard is the cause and the fix for a row of several lines in a shard.
const spansInShard = "this quoted cell runs past the end of its line, where a shard may begin; " +
	"read the file without `start` and `stop`"

// head is the lines that the layout is inferred from.
type head struct {
	lines           []Line
	skipped         []int // the lines that `skip` drops
	size, wideLines int
	// The blank lines and comments at the top count only towards maxPreamble.
	comment                string
	preamble, preambleSize int
	end                    error // what followed the lines, if the input has ended or failed
}

func (h *head) add(line Line, err error, skip int) {
	if len(h.lines) == cap(h.lines) { // a Line is large, so the list grows in few steps
		h.lines = slices.Grow(h.lines, max(8, min(10*len(h.lines), HeadLines)))
	}
	switch {
	case err != nil:
		h.end = err
	case line.Number <= skip:
		h.skipped = append(h.skipped, line.Number)
	case h.preamble == len(h.lines) && h.preambleSize < maxPreamble && mayBeComment(line.Text, h.comment):
		h.lines, h.preamble = append(h.lines, line), h.preamble+1
		h.preambleSize += len(line.Text) + lineOverhead
	default:
		h.lines, h.size = append(h.lines, line), h.size+len(line.Text)
		if len(line.Text) >= wideLineBytes {
			h.wideLines++
		}
	}
}

func mayBeComment(line []byte, mark string) bool {
	return len(line) == 0 || line[0] == '#' || mark != "" && bytes.HasPrefix(line, []byte(mark))
}

func (h *head) isComplete() bool {
	count := len(h.lines) - h.preamble
	return h.end != nil || count >= HeadLines || h.size >= maxHeadBytes ||
		h.size >= HeadBytes && count >= minHeadLines || h.size >= wideHeadBytes && h.wideLines >= wideHeadLines
}

// Start reads the head and has the Format adopt its layout, unless that has been done.
func (p *Pipeline[B]) Start() error {
	if !p.started {
		p.started, p.headErr = true, errAbandoned
		p.headErr = p.readHead()
	}
	return p.headErr
}

func (p *Pipeline[B]) readHead() error {
	_, err := p.gate.Seek(0, io.SeekCurrent)
	p.live, p.head = err != nil && p.options.Range == nil, &head{comment: p.Comment}
	found, err := p.gather()
	if err != nil {
		if other := otherFormat(p.gate.start); other != nil {
			other.Path = p.options.Path
			return other
		}
		return err
	}
	if p.options.Range != nil && found.Spanning != nil {
		return found.Spanning.Refuse(spansInShard)
	}
	if err := p.adopt(&found, nil, found.FirstRow); err != nil || p.options.Range == nil || len(p.cursor.held) == 0 {
		return err
	}
	// A shard must not begin above the first row, or it would read the titles and the header as rows.
	shard := *p.options.Range
	if first := p.cursor.held[0]; first.Number > 1 {
		firstRow := first.Locate(errorAt(0, fault.Format, "")).Offset
		if shard.Stop >= shard.Start {
			firstRow = min(firstRow, shard.Stop)
		}
		shard.Start = max(shard.Start, firstRow)
	}
	return p.reopen(shard)
}

// reopen drops what has been read, and goes to a range of the file. No block may be in flight.
func (p *Pipeline[B]) reopen(span linereader.Range) error {
	o := p.options
	o.Range = &span
	source, err := linereader.NewReader(&p.gate, o)
	if err == nil {
		p.source.Close()
		p.source, p.end, p.cursor.held, p.cursor.block = source, nil, nil, nil
	}
	return err
}

// gather adds to the head until it is complete, or until a pipe pauses after lines that settle the layout.
func (p *Pipeline[B]) gather() (Result, error) {
	h := p.head
	var deadline <-chan time.Time // set while there are lines that have not been tried
	for !h.isComplete() {
		if p.live && deadline == nil && len(h.lines) > 0 {
			deadline = time.After(headTimeout)
		}
		if line, err := p.readLine(deadline); !errors.Is(err, errPaused) {
			h.add(line, err, p.skip)
		} else if found, err := p.format.Infer(h.lines, false); err == nil && found.Settled {
			return found, nil
		} else {
			deadline = nil
		}
	}
	found, err := p.format.Infer(h.lines, h.end != nil)
	if h.end != nil && !errors.Is(h.end, io.EOF) && (err != nil || !found.HasRows) {
		return found, h.end // the input's own error says more than any that its first lines lead to
	}
	return found, err
}

// adopt makes found the layout, and queues the lines of the head from the line number from on, to be parsed as rows. It
// keeps the head if more of it is to come.
func (p *Pipeline[B]) adopt(found *Result, given []Line, from int) error {
	h := p.head
	found.Skipped = slices.Concat(h.skipped, found.Skipped)
	if err := p.format.Adopt(found, given); err != nil {
		return err
	}
	if at := slices.IndexFunc(h.lines, func(l Line) bool { return l.Number >= from }); at >= 0 {
		p.cursor.held = h.lines[at:]
	}
	if p.cursor.onlyHeld = !h.isComplete(); h.isComplete() {
		p.head = nil
	} else {
		p.cursor.held = slices.Clone(p.cursor.held) // the cursor clears the lines that it gives
	}
	return nil
}

// extendHead adds the next line of a pipe to a head that is not complete, and queues it for parsing. If the line does
// not clearly fit, it first reads on and infers the layout again.
func (p *Pipeline[B]) extendHead() error {
	h := p.head
	given := h.lines
	line, err := p.readLine(nil)
	if h.add(line, err, p.skip); !h.isComplete() && p.format.Expects(line.Text) {
		p.cursor.held = append(p.cursor.held, line)
		return nil
	}
	found, err := p.gather()
	if err == nil {
		err = p.adopt(&found, given, given[len(given)-1].Number+1)
	}
	if err != nil {
		p.head, p.end, p.cursor.block = nil, err, nil // the error comes again, for a parser that was looking ahead
	}
	return err
}
