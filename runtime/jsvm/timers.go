package jsvm

import (
	"cmp"
	"container/heap"
	"math"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
)

type timer struct {
	task
	handle *goja.Object
	id     int64
	delay  time.Duration
	due    time.Time
	// order breaks ties, and index is the position in the queue, or -1 if the timer is postponed.
	order                 int64
	index                 int
	repeats, unreferenced bool
	// cleared says that refresh cannot start it again.
	cleared bool
}

// timers holds a machine's waiting timers.
type timers struct {
	queue timerQueue
	// postponed holds the timers that have left the queue for the rest of this call.
	postponed []*timer
	byID      map[int64]*timer
	// referenced counts, for each call, the timers that a run waits for.
	referenced map[bridge.CallID]int
	serial     int64
	// now is the time that delays count from. It stands still during a turn, so that
	// timers fire in the order of their delays however slowly they were set.
	now       time.Time
	prototype *goja.Object
}

func (ts *timers) add(t *timer) {
	if ts.byID == nil {
		ts.byID, ts.referenced = map[int64]*timer{}, map[bridge.CallID]int{}
	}
	// If a turn has run for longer than this, now is moved up, or else the script could see a timer fire early.
	const slack = 2 * time.Millisecond
	if now := time.Now(); now.Sub(ts.now) > slack {
		ts.now = now
	}
	ts.serial++
	t.order, t.due, ts.byID[t.id] = ts.serial, ts.now.Add(t.delay), t
	heap.Push(&ts.queue, t)
	ts.count(t, +1)
}

func (ts *timers) remove(t *timer) {
	delete(ts.byID, t.id)
	if t.index >= 0 {
		heap.Remove(&ts.queue, t.index)
	}
	ts.count(t, -1)
}

func (ts *timers) postpone(t *timer) {
	heap.Remove(&ts.queue, t.index)
	t.index, ts.postponed = -1, append(ts.postponed, t)
}

// resume puts the postponed timers back in the queue, except for those that have been cleared.
func (ts *timers) resume() {
	for _, t := range ts.postponed {
		if ts.isWaiting(t) && t.index < 0 {
			heap.Push(&ts.queue, t)
		}
	}
	ts.postponed = nil
}

func (ts *timers) count(t *timer, change int) {
	if t.unreferenced {
		return
	}
	ts.referenced[t.caller] += change
	if ts.referenced[t.caller] == 0 {
		delete(ts.referenced, t.caller)
	}
}

func (ts *timers) removeAllOf(caller bridge.CallID) {
	for _, t := range ts.byID {
		if t.caller == caller {
			ts.remove(t)
		}
	}
}

func (ts *timers) fire(t *timer) error {
	ts.now = time.Now()
	if ts.remove(t); t.repeats {
		ts.add(t)
	}
	_, err := t.call(t.handle, t.args...)
	return err
}

// timerQueue is a heap, with the timer that is due first at index 0.
type timerQueue []*timer

func (q timerQueue) Len() int { return len(q) }
func (q timerQueue) Less(i, j int) bool {
	return cmp.Or(q[i].due.Compare(q[j].due), cmp.Compare(q[i].order, q[j].order)) < 0
}

func (q timerQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *timerQueue) Push(t any) {
	t.(*timer).index = len(*q)
	*q = append(*q, t.(*timer))
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return t
}

func (m *machine) setTimeout(call goja.FunctionCall) goja.Value {
	return m.startTimer(&timer{task: m.task("setTimeout", call, 2), delay: delay(call.Argument(1))})
}

func (m *machine) setInterval(call goja.FunctionCall) goja.Value {
	return m.startTimer(&timer{task: m.task("setInterval", call, 2), delay: delay(call.Argument(1)), repeats: true})
}

func (m *machine) setImmediate(call goja.FunctionCall) goja.Value {
	return m.startTimer(&timer{task: m.task("setImmediate", call, 1)})
}

// delay converts the argument of setTimeout. Anything out of range gives 1 ms, as in Node.
func delay(value goja.Value) time.Duration {
	if milliseconds := value.ToFloat(); milliseconds >= 1 && milliseconds <= math.MaxInt32 {
		return time.Duration(milliseconds) * time.Millisecond
	}
	return time.Millisecond
}

func (m *machine) startTimer(t *timer) goja.Value {
	t.id = m.timers.serial + 1
	t.handle = m.newHandle(t)
	m.timers.add(t)
	return t.handle
}
