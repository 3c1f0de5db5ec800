package script

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
)

// These bound the failures that one call can make the host hold.
const (
	maxReports     = 100
	maxReportBytes = 16 << 20
)

// reports holds failures for Config.OnError until the VM is free, so that the handler may use it.
type reports struct {
	// take is the OnError that machines get, and handler is the host's.
	take, handler func(error)
	waiting       atomic.Bool

	mutex   sync.Mutex
	pending []error
	bytes   int
	omitted int
}

// prepared fills in the defaults, and puts a queue in front of the host's error handler. The default handler
// only prints, so it needs no queue.
func (c Config) prepared() (Config, *reports) {
	r := &reports{handler: c.OnError}
	if c.OnError != nil {
		c.OnError = r.add
	}
	c = c.withDefaults()
	r.take = c.OnError
	return c, r
}

func (r *reports) add(err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.pending) < maxReports && r.bytes < maxReportBytes {
		r.pending, r.bytes = append(r.pending, err), r.bytes+len(err.Error())
	} else {
		r.omitted++
	}
	r.waiting.Store(true)
}

func (r *reports) deliver() {
	if !r.waiting.Load() {
		return
	}
	r.mutex.Lock()
	pending, omitted := r.pending, r.omitted
	r.pending, r.bytes, r.omitted = nil, 0, 0
	r.waiting.Store(false)
	r.mutex.Unlock()
	for _, err := range pending {
		r.handler(err)
	}
	if omitted > 0 {
		r.handler(&Error{Code: fault.Limit, Message: fmt.Sprintf("%d more failures followed those", omitted)})
	}
}
