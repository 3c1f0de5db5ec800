package table

// A Pipeline turns an input into batches of rows, and is how every table is read. A reader makes one with its own
// Format and type of batch, calls Start for the layout, Next until that fails, and Close.
//
//   - head.go collects the head, has the Format infer a layout from it, and enters a shard.
//   - pipeline.go splits the rest into blocks of whole lines. Once the input has proved long, each block is read and
//     parsed ahead by a goroutine of its own, on the assumption that it begins with a row. None ever waits for another,
//     so a reader that is dropped leaves nothing running.
//   - cursor.go is what Format.Parse reads from. Parse may fail at any line, and the batch then ends above that line.
//     The line is parsed again in order, as the first of a batch on the caller's goroutine, and only then does an error
//     count. If it then takes lines of the next block, as a quoted cell may, the batch that was parsed from that block
//     is dropped.

import (
	"errors"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/linereader"
	"github.com/sennit/sennit/internal/sys/compression"
)

// Format is what a Pipeline needs to know about the rows. Only Parse is called off the caller's goroutine.
type Format[B any] interface {
	// Infer works out a layout from the head, as the function Infer does. It must change nothing.
	Infer(head []Line, ended bool) (Result, error)
	// Adopt makes a layout the one to parse by. If a pipe paused in its head, Adopt is called again with the lines
	// that were parsed meanwhile, and must refuse a layout that would have read them otherwise.
	Adopt(found *Result, given []Line) error
	// Expects reports whether a further line of such a pipe clearly fits the layout, so that it need not be inferred
	// again.
	Expects(line []byte) bool
	// Parse empties a batch, and adds a row for each line until c.Next reports false or a line gives an error,
	// which must leave the batch as it was. io.EOF ends the table.
	Parse(c *Cursor, into *B) error
}

const (
	aheadAfter = 32 << 10 // an input has proved long once this much of it has been cut
	hugeBlock  = 4 << 20  // fewer blocks of this size are read ahead
	// maxAhead limits the blocks in flight. Cutting and delivering are serial, and cannot keep more cores busy.
	maxAhead = 24
	// pipeCloseTimeout is how long Close gives a read of a pipe to show that it is not blocked.
	pipeCloseTimeout = 10 * time.Millisecond
)

// Pipeline gives the batches of one table in order. It is for one goroutine at a time.
type Pipeline[B any] struct {
	// EveryCore reads far enough ahead to keep all cores busy, for a caller that does little with each row.
	EveryCore bool
	// KeepsGoing passes a line that is too long, or is not text, to Parse as an empty Line with an Err, instead of
	// failing.
	KeepsGoing bool
	// Comment, if not empty, begins comment lines. Those at the top of the file do not count towards the size of the
	// head.
	Comment string

	format  Format[B]
	options linereader.Options
	skip    int
	gate    gate
	source  *linereader.Reader
	live    bool  // the source cannot seek, so a read may wait for ever
	head    *head // nil once it is complete and its layout is adopted

	cursor  Cursor
	own     B           // for the lines that are parsed in order
	current *piece[B]   // the one that the cursor is in
	queue   []*piece[B] // those after it, in order
	spare   *piece[B]
	size    int   // of the blocks taken so far
	end     error // what the source gave in place of a block
	started bool
	headErr error
	err     error

	// Only one goroutine at a time reads a block from source. It does so for the first piece in uncut.
	mutex    sync.Mutex
	uncut    []*piece[B]
	cutting  bool
	released chan struct{} // set by Close, for the goroutine that is cutting to close
}

// piece is a block on its way through the pipeline. Until done is closed it belongs to its own goroutine.
type piece[B any] struct {
	block    linereader.Block
	rest     Cursor // stands after the lines that batch was parsed from
	batch    B
	parsed   bool
	err      error
	panicked any
	done     chan struct{}
}

// NewPipeline reads nothing yet, and never closes src. It drops skip lines from the top, if that is not nil.
func NewPipeline[B any](src io.Reader, o linereader.Options, skip *int, format Format[B]) (p *Pipeline[B], err error) {
	if _, seeks := src.(io.Seeker); !seeks && o.Range != nil {
		return nil, fault.New(fault.Argument, "`start` and `stop` need a file that can seek; read this input whole")
	}
	p = &Pipeline[B]{format: format, options: o, gate: gate{src: src}}
	if skip != nil {
		p.skip = *skip
	}
	p.cursor = Cursor{delimiter: o.Delimiter, fetch: p.fetch, afterShard: p.afterShard}
	o.Range = nil
	p.source, err = linereader.NewReader(&p.gate, o)
	return p, err
}

// Next returns a batch that is valid until the next call, and may be empty. An error, which is io.EOF at the end,
// comes after all the rows above it, and every later call repeats it.
func (p *Pipeline[B]) Next() (*B, error) {
	if p.err == nil {
		p.err = p.Start()
	}
	for p.err == nil {
		switch {
		case p.cursor.hasLines():
			if p.err = p.parse(&p.cursor, &p.own); p.err == nil {
				return &p.own, nil
			}
		case p.head != nil:
			p.err = p.extendHead()
		default:
			p.spare = p.current // the caller has done with its batch, and no line of it is held
			if p.err = p.take(true); p.err == nil && p.current.parsed {
				p.cursor.held, p.cursor.block = p.current.rest.held, p.current.rest.block
				return &p.current.batch, nil
			} else if bad, ok := errors.AsType[*badLine](p.err); ok {
				p.cursor.held, p.current, p.err = []Line{bad.Line}, nil, nil
			}
		}
	}
	return nil, p.err
}

// parse fills a batch. If a line fails while it is parsed ahead, parse puts it back, to be parsed again in order.
func (p *Pipeline[B]) parse(c *Cursor, into *B) error {
	c.started = false
	err := p.format.Parse(c, into)
	if err == nil || c.InOrder {
		return err
	}
	c.Line()
	c.putBack(len(c.taken))
	return nil
}

// fetch reads the next line for Cursor.More, on the caller's goroutine.
func (p *Pipeline[B]) fetch() (Line, error) {
	if p.head == nil {
		return p.readLine(nil)
	}
	if err := p.extendHead(); err != nil {
		return Line{}, err
	}
	if c := &p.cursor; len(c.held) > 0 {
		line := c.held[0]
		c.held = c.held[1:]
		return line, nil
	}
	return p.fetch()
}

// badLine is the error that takes the place of a block when one line cannot be read. The input goes on after it.
type badLine struct{ Line }

func (b *badLine) Error() string { return b.Err.Error() }

var errPaused = errors.New("the input has paused")

// readLine gives the line after those held, or errPaused if it has not come by the deadline.
func (p *Pipeline[B]) readLine(deadline <-chan time.Time) (Line, error) {
	for p.cursor.block == nil || !p.cursor.advance() {
		if deadline != nil && p.end == nil {
			if len(p.queue) == 0 {
				p.enqueue(false)
				go p.work()
			}
			select {
			case <-p.queue[0].done:
			case <-deadline:
				return Line{}, errPaused
			}
		}
		err := p.take(false)
		if bad, ok := errors.AsType[*badLine](err); ok {
			return bad.Line, nil
		} else if err != nil {
			return Line{}, err
		}
	}
	return p.cursor.blockLine(), nil
}

// take moves the cursor to the start of the next block.
func (p *Pipeline[B]) take(readAhead bool) error {
	if p.end != nil {
		return p.end
	}
	if len(p.queue) == 0 {
		p.enqueue(false)
		p.work()
	}
	next := p.queue[0]
	<-next.done
	p.queue = append(p.queue[:0], p.queue[1:]...)
	if bad, ok := errors.AsType[*badLine](next.err); ok {
		return bad
	} else if p.end = next.err; next.panicked != nil {
		panic(next.panicked) // on the caller's goroutine, where it can be recovered
	} else if p.end != nil {
		return p.end
	}
	p.current, p.size = next, min(p.size+len(next.block.Padded), aheadAfter)
	p.cursor.enter(&next.block)
	if readAhead && p.size >= aheadAfter {
		for depth := p.depth(); len(p.queue) < depth; {
			p.enqueue(true)
			go p.work()
		}
	}
	return nil
}

// depth tells how many blocks should be in flight.
func (p *Pipeline[B]) depth() int {
	cores, depth := runtime.GOMAXPROCS(0), 2
	if cores == 1 {
		return 0
	} else if p.EveryCore {
		depth = min(cores+1, maxAhead)
	}
	if len(p.current.block.Padded) >= hugeBlock {
		return depth / 3
	}
	return depth
}

func (p *Pipeline[B]) enqueue(parse bool) {
	next := p.spare
	if next == nil {
		next = new(piece[B])
	}
	next.parsed, next.done = parse, make(chan struct{})
	p.queue, p.spare = append(p.queue, next), nil
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.uncut = append(p.uncut, next)
}

var errAbandoned = errors.New("the reader failed earlier")

// work reads and parses one block. If another goroutine is reading, work returns at once, and that one starts a new
// goroutine when it is done. If they queued on a lock instead, the lock would often go to a goroutine that has no core
// to run on, while another core stood idle.
func (p *Pipeline[B]) work() {
	mine := p.claim()
	defer func() { p.finish(mine, recover()) }()
	for mine != nil && p.cut(mine) {
		go p.finish(mine, nil)
		mine = p.claim()
	}
}

func (p *Pipeline[B]) claim() (mine *piece[B]) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.cutting && len(p.uncut) > 0 {
		mine, p.cutting = p.uncut[0], true
		p.uncut = slices.Delete(p.uncut, 0, 1)
	}
	return mine
}

// finish parses a block that has been cut, unless the source has failed or panicked.
func (p *Pipeline[B]) finish(mine *piece[B], panicked any) {
	if mine == nil {
		return
	}
	defer func() {
		if mine.panicked = recover(); panicked != nil {
			mine.panicked = panicked
		}
		if mine.panicked != nil {
			mine.err = errAbandoned
		}
		close(mine.done)
	}()
	if mine.err == nil && mine.parsed {
		mine.rest = Cursor{delimiter: p.options.Delimiter}
		mine.rest.enter(&mine.block)
		_ = p.parse(&mine.rest, &mine.batch) // a line that fails is put back
	}
}

// cut reads the next block into mine. It reports whether this goroutine should go on reading and leave the parsing to
// another. That is so for compressed input, where reading takes most of the time.
func (p *Pipeline[B]) cut(mine *piece[B]) (goOn bool) {
	defer func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		goOn = mine.parsed && p.EveryCore && mine.err == nil && len(p.uncut) > 0 &&
			compression.Detect(p.gate.start).Readable()
		if p.cutting = false; p.released != nil {
			p.source.Close()
			close(p.released)
		} else if len(p.uncut) > 0 && !goOn {
			go p.work()
		}
	}()
	mine.err = errAbandoned // the source may panic, or end the goroutine
	if mine.err = p.source.NextBlock(&mine.block); mine.err != nil && p.KeepsGoing && p.source.Skip() {
		mine.err = &badLine{Line{Number: p.source.Line(), Err: mine.err}}
	}
	return false // the deferred function decides
}

// Close releases the buffers. It does not wait for a read that is blocked, but the source is not read again after that.
func (p *Pipeline[B]) Close() {
	if p.gate.closed.Swap(true) {
		return
	}
	if !p.started {
		p.headErr = fault.New(fault.Argument, "the reader was closed unread; ask for `layout` before `close`")
	}
	p.started, p.err, p.own = true, io.EOF, *new(B)
	p.head, p.cursor, p.current, p.queue, p.spare = nil, Cursor{}, nil, nil, nil
	p.mutex.Lock()
	cutting := p.cutting
	p.uncut, p.released = nil, make(chan struct{})
	p.mutex.Unlock()
	if !cutting {
		p.source.Close()
		return
	}
	timeout := headTimeout
	if p.live {
		timeout = pipeCloseTimeout
	}
	select {
	case <-p.released:
	case <-time.After(timeout):
	}
}

// gate wraps the source, and refuses all reads once it is closed.
type gate struct {
	src    io.Reader
	closed atomic.Bool
	start  []byte // the first bytes, which tell a binary format
}

func (g *gate) Read(p []byte) (int, error) {
	if g.closed.Load() {
		return 0, fs.ErrClosed
	}
	n, err := g.src.Read(p)
	g.start = append(g.start, p[:min(n, magicBytes-len(g.start))]...)
	return n, err
}

func (g *gate) Seek(offset int64, whence int) (int64, error) {
	if seeker, ok := g.src.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, errors.ErrUnsupported
}
