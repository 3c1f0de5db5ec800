package rows

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// The weight of a row is the bytes of memory that it takes.
const (
	aheadAfter  = 256 << 10 // read-ahead starts once this much has been read
	batchWeight = 512 << 10 // the worker stops once this much is waiting
	hugeWeight  = 4 << 20   // rows so large are read only when asked for
	rowOverhead = 80
)

// pipeCloseTimeout is how long Close gives a read of a pipe to show that it is not blocked.
const pipeCloseTimeout = 10 * time.Millisecond

func (row *Row) weight() int {
	weight := rowOverhead + 8*len(row.Values.F64) + 4*len(row.Values.F32)
	for _, label := range row.Labels {
		weight += 16 + len(label)
	}
	return weight
}

// lookahead lends the parser to a worker goroutine. The worker never waits for the
// caller: when enough rows are ready it ends, and the caller starts another on taking
// them. So a reader that is dropped without Close leaves nothing running.
type lookahead struct {
	// Only the caller's goroutine uses these fields.
	taken  []Row
	cursor int
	given  int // weight of the rows read without a worker
	shared *queue
}

type queue struct {
	mutex    sync.Mutex
	changed  sync.Cond
	rows     []Row
	weight   int
	err      error // follows the rows
	panicked any
	working  bool          // the parser is the worker's
	stopped  chan struct{} // set by Close, for the worker to close

	// Only the worker uses these fields, for the rows that it has yet to publish.
	fresh       []Row
	freshWeight int
	published   int // weight, when last seen
}

// nextAhead is parser.next, except that rows come from a worker goroutine once the input has proved long.
func (r *Reader) nextAhead(row *Row) error {
	a := &r.ahead
	if a.cursor == len(a.taken) && a.shared != nil {
		if err := r.takeBatch(); err != nil {
			return err
		}
	}
	if a.cursor < len(a.taken) {
		*row, a.taken[a.cursor] = a.taken[a.cursor], Row{}
		a.cursor++
		return nil
	}
	if err := r.next(row); err != nil {
		return err
	}
	weight := row.weight()
	a.given += weight
	if a.given >= aheadAfter && weight < hugeWeight {
		a.given = 0
		if runtime.GOMAXPROCS(0) > 1 && r.pending == nil {
			r.startAhead()
		}
	}
	return nil
}

func (r *Reader) startAhead() {
	if r.ahead.shared == nil {
		q := new(queue)
		q.changed.L = &q.mutex
		r.ahead.shared = q
		r.gate.beforeRead = q.publish // a read may block, and must not hold rows back
		r.gate.buffer = bufio.NewReaderSize(readFunc(r.gate.readSource), 64<<10)
	}
	r.ahead.shared.working = true
	go r.work(r.ahead.shared)
}

// takeBatch waits for rows or an error. If it gets neither, the worker has returned the parser to the caller.
func (r *Reader) takeBatch() error {
	a, q := &r.ahead, r.ahead.shared
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for len(q.rows) == 0 && q.working {
		q.changed.Wait()
	}
	if len(q.rows) == 0 {
		if q.panicked != nil {
			r.err = errors.New("the reader failed earlier")
			panic(q.panicked) // on the caller's goroutine, where it can be recovered
		}
		return q.err
	}
	a.taken, a.cursor, q.rows = q.rows, 0, a.taken[:0]
	if !q.working && q.err == nil && q.panicked == nil && q.weight < hugeWeight {
		r.startAhead()
	}
	q.weight = 0
	return nil
}

// publish hands over the fresh rows.
func (q *queue) publish() {
	if len(q.fresh) > 0 {
		q.mutex.Lock()
		q.publishLocked()
		q.mutex.Unlock()
	}
}

func (q *queue) publishLocked() {
	if len(q.rows) == 0 {
		q.rows, q.fresh = q.fresh, q.rows
	} else {
		q.rows = append(q.rows, q.fresh...)
		clear(q.fresh)
		q.fresh = q.fresh[:0]
	}
	q.weight += q.freshWeight
	q.published, q.freshWeight = q.weight, 0
	q.changed.Signal()
}

func (r *Reader) work(q *queue) {
	// The goroutine may have been ended by runtime.Goexit.
	err := errors.New("the reader's goroutine was ended by its source")
	locked := false
	defer func() {
		if !locked {
			q.mutex.Lock()
			q.publishLocked()
		}
		defer q.mutex.Unlock()
		q.working, q.err, q.panicked = false, err, recover()
		if q.stopped != nil {
			q.rows, q.fresh = nil, nil
			r.release()
			close(q.stopped)
		}
	}()
	for !r.gate.closed.Load() {
		var row Row
		if failure := r.next(&row); failure != nil {
			err = failure
			return
		}
		q.fresh = append(q.fresh, row)
		q.freshWeight += row.weight()
		if q.freshWeight >= batchWeight/4 || q.published >= batchWeight {
			q.mutex.Lock()
			q.publishLocked()
			locked = q.weight >= batchWeight
			if locked {
				q.published = 0
				break
			}
			q.mutex.Unlock()
		}
	}
	err = nil
}

// stopAhead releases the parser, or has the worker do so if one is running.
func (r *Reader) stopAhead() {
	q := r.ahead.shared
	r.ahead.taken, r.ahead.cursor = nil, 0
	if q == nil {
		r.release()
		return
	}
	q.mutex.Lock()
	first, working := q.stopped == nil, q.working
	if first {
		q.stopped, q.rows = make(chan struct{}), nil
	}
	q.mutex.Unlock()
	switch {
	case !first:
	case !working:
		r.release()
	default:
		timeout := headTimeout
		if r.live {
			timeout = pipeCloseTimeout
		}
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		select {
		case <-q.stopped:
		case <-timer.C:
		}
	}
}

// gate wraps the source, and refuses all reads once it is closed.
type gate struct {
	src        io.Reader
	closed     atomic.Bool
	beforeRead func()
	buffer     *bufio.Reader // a decompressor's small reads would make small batches
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

func (g *gate) Read(p []byte) (int, error) {
	if g.buffer != nil {
		return g.buffer.Read(p)
	}
	return g.readSource(p)
}

func (g *gate) readSource(p []byte) (int, error) {
	if g.beforeRead != nil {
		g.beforeRead()
	}
	if g.closed.Load() {
		return 0, fs.ErrClosed
	}
	return g.src.Read(p)
}

// Seek is used only before the first row, and so before there is a buffer.
func (g *gate) Seek(offset int64, whence int) (int64, error) {
	if seeker, ok := g.src.(io.Seeker); ok {
		return seeker.Seek(offset, whence)
	}
	return 0, errors.ErrUnsupported
}
