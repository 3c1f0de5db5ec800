package rows

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
)

// maxParsers limits the goroutines that parse. Cutting and delivering are serial, and cannot keep more of them
// busy.
const maxParsers = 16

// Batches gives all the rows to use, in order and one batch at a time, though not on one goroutine. It
// parses on every core, and gives the same rows and the same error as Next. Call it in place of Next.
//
// Each goroutine in turn cuts a range of whole lines from the input, parses it while the others do
// the same, and waits to hand it over. A range that cannot be parsed by itself, such as one that ends
// inside a quoted cell, is read again in its turn, together with as many of the next as that takes.
func (r *Reader) Batches(use func(*Batch) error) error { return r.batches(func(*Batch) {}, use) }

// batches calls ahead for most batches before their turn, on several goroutines at once. Such a batch may be dropped.
func (r *Reader) batches(ahead func(*Batch), use func(*Batch) error) error {
	if r.options.Ragged {
		return fault.New(fault.Argument, "all rows must have one width for this; leave out `ragged`")
	}
	if r.err != nil || r.delivered > 0 {
		return fault.New(fault.Argument, "the rows have been read already")
	}
	r.err = io.EOF
	if err := r.prepare(); err != nil {
		return err
	}
	p := &pipeline{reader: r, ahead: ahead, use: use}
	p.changed.L = &p.mutex
	if err := p.deliverHead(); err != nil {
		return r.finishAll(err)
	}
	p.source = r.lines
	var parsers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxParsers) - 1 {
		parsers.Go(p.work)
	}
	p.work()
	parsers.Wait()
	if p.panicked != nil {
		panic(p.panicked) // on the caller's goroutine, where it can be recovered
	}
	return r.finishAll(p.err)
}

// finishAll turns io.EOF into nil, unless the input has ended too early.
func (r *parser) finishAll(err error) error {
	err = r.finish(err)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type pipeline struct {
	reader *Reader
	ahead  func(*Batch)
	use    func(*Batch) error
	// slowBatch holds the rows that the slow path, the reader's own parser, has read.
	slowBatch Batch

	cutting sync.Mutex
	source  *lines.Reader

	mutex   sync.Mutex
	changed sync.Cond
	// cut holds the pieces that have not been handed over, in order. The first has the turn.
	cut      []*piece
	err      error // io.EOF at the end
	panicked any
}

type piece struct {
	blockParser
	// err is what the input gave in place of a block.
	err    error
	parsed bool
	// state is under the pipeline's mutex.
	state pieceState
}

type pieceState uint8

const (
	beingParsed pieceState = iota
	waiting
	handedOver
)

// deliverHead reads the rows that were looked at to work out the layout.
func (p *pipeline) deliverHead() error {
	own := &p.reader.parser
	return p.readSlowPath(func() bool { return len(own.held) > 0 || own.afterHeld != nil || own.pending != nil })
}

func (p *pipeline) readSlowPath(more func() bool) (err error) {
	own := &p.reader.parser
	p.slowBatch.reset(own.table)
	var row Row
	for err == nil && more() {
		if err = own.next(&row); err == nil {
			p.slowBatch.add(&row)
		}
	}
	if p.slowBatch.Rows > 0 {
		if refusal := p.use(&p.slowBatch); refusal != nil {
			return refusal
		}
	}
	return err
}

func (p *pipeline) work() {
	defer func() {
		if recovered := recover(); recovered != nil {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			p.panicked, p.err = recovered, errors.New("a parser has panicked")
			p.changed.Broadcast()
		}
	}()
	mine := &piece{blockParser: blockParser{table: p.reader.table}}
	for p.cutNext(mine) {
		mine.parsed = mine.err == nil && mine.parse(&p.reader.parser)
		if mine.parsed {
			p.ahead(&mine.batch)
		}
		if p.awaitTurn(mine) {
			p.release(mine, p.handOver(mine))
		}
	}
}

// cutNext reports false once the work has ended.
func (p *pipeline) cutNext(into *piece) bool {
	p.cutting.Lock()
	defer p.cutting.Unlock()
	if !p.enqueue(into) {
		return false
	}
	into.err = p.source.NextBlock(&into.block)
	return true
}

func (p *pipeline) enqueue(next *piece) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.err == nil {
		next.state, p.cut = beingParsed, append(p.cut, next)
	}
	return p.err == nil
}

// awaitTurn waits until a piece is next to be delivered. It reports false if the work has ended, or if the piece
// was read again as part of an earlier one.
func (p *pipeline) awaitTurn(mine *piece) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	mine.state = waiting
	p.changed.Broadcast()
	for p.err == nil && mine.state == waiting && p.cut[0] != mine {
		p.changed.Wait()
	}
	return p.err == nil && mine.state == waiting
}

// release passes the turn on, or ends the work with err.
func (p *pipeline) release(done *piece, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	done.state, p.cut = handedOver, slices.DeleteFunc(p.cut, func(other *piece) bool { return other == done })
	if p.err == nil {
		p.err = err
	}
	p.changed.Broadcast()
}

func (p *pipeline) handOver(mine *piece) error {
	own := &p.reader.parser
	if mine.err != nil {
		return mine.err
	}
	if mine.parsed && own.accepts(mine.batch.Rows) {
		own.delivered += mine.batch.Rows
		if mine.batch.Rows == 0 {
			return nil
		}
		return p.use(&mine.batch)
	}
	var borrowed *piece
	giveBack := func() {
		if borrowed != nil {
			p.release(borrowed, nil)
		}
	}
	defer func() {
		giveBack()
		own.lines, own.moreLines = p.source, nil
	}()
	own.lines = mine.block.Reader()
	own.moreLines = func() (*lines.Reader, error) {
		giveBack()
		borrowed = p.borrowSecond()
		if borrowed.err != nil {
			return nil, borrowed.err
		}
		return borrowed.block.Reader(), nil
	}
	if err := p.readSlowPath(func() bool { return true }); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// borrowSecond gives the piece after the one that has the turn, and cuts it if nobody has.
func (p *pipeline) borrowSecond() *piece {
	p.cutting.Lock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.cut) == 1 {
		extra := &piece{state: waiting}
		p.cut = append(p.cut, extra)
		p.mutex.Unlock()
		extra.err = p.source.NextBlock(&extra.block)
		p.mutex.Lock()
	}
	p.cutting.Unlock()
	for p.cut[1].state == beingParsed && p.err == nil {
		p.changed.Wait()
	}
	if p.err != nil {
		return &piece{err: p.err}
	}
	return p.cut[1]
}
