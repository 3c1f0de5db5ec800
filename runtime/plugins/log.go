package plugins

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/runtime/script"
)

// maxLogBytes is how much one call may print to Config.Logger.
const maxLogBytes = 1 << 20

var errLogOverflow = fault.New(fault.Limit, "the plugin logged more than 1 MiB in one call; log less")

// vmLog turns one VM's output into records, one for each print.
type vmLog struct {
	logger *slog.Logger
	// instance is set once the VM has started.
	instance *bridge.Instance
	// flushing makes Close wait for an unfinished line.
	flushing *sync.WaitGroup

	mutex   sync.Mutex
	call    bridge.CallID
	written int
	// unfinished is a line that has no newline yet. io.write prints in pieces, and a worker sends a long line
	// in pieces too.
	unfinished []byte
	level      stdio.Level
	flushAtEnd sync.Once
}

// logWriter is a stream of one level.
type logWriter struct {
	log   *vmLog
	level stdio.Level
}

// At makes logWriter a stdio.Leveled.
func (w logWriter) At(level stdio.Level) io.Writer { return logWriter{w.log, level} }

func (w logWriter) Write(data []byte) (int, error) {
	l := w.log
	l.mutex.Lock()
	defer l.mutex.Unlock()
	ctx, call := context.Background(), bridge.CallID(0)
	if l.instance != nil {
		ctx, call = l.instance.Context(), l.instance.Outermost()
	}
	if call != l.call || w.level != l.level {
		l.flush(context.Background())
	}
	if call != l.call {
		l.call, l.written = call, 0
	}
	if len(data) > maxLogBytes-l.written {
		l.written, l.unfinished = maxLogBytes, nil
		l.noteOverflow()
		return 0, errLogOverflow
	}
	l.written += len(data)
	l.unfinished, l.level = append(l.unfinished, data...), w.level
	if bytes.HasSuffix(data, []byte("\n")) {
		l.flush(ctx)
	} else if l.instance != nil {
		l.flushAtEnd.Do(l.flushWhenClosed)
	}
	return len(data), nil
}

// flush logs the unfinished line. The caller must hold the lock.
func (l *vmLog) flush(ctx context.Context) {
	if len(l.unfinished) == 0 {
		return
	}
	message := string(bytes.TrimSuffix(l.unfinished, []byte("\n")))
	l.unfinished = nil
	l.logger.Log(ctx, slog.Level(l.level), message)
}

func (l *vmLog) flushWhenClosed() {
	closed := l.instance.Lifetime().Done()
	l.flushing.Go(func() {
		<-closed
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.flush(context.Background())
	})
}

func (l *vmLog) noteOverflow() {
	if l.instance == nil || l.call == 0 {
		return
	}
	if watch, ok := l.instance.ContextAt(0).Value(logOverflowKey{}).(*logOverflow); ok {
		watch.overflowed.Store(true)
	}
}

// logOverflow travels in a call's context, so that the call fails even if its script catches the error.
type logOverflow struct{ overflowed atomic.Bool }

type logOverflowKey struct{}

// watchLog returns a context in which the log can record that a call has printed too much. The record is nil if the
// plugin has no logger.
func (v *version) watchLog(ctx context.Context) (context.Context, *logOverflow) {
	if v.logger == nil {
		return ctx, nil
	}
	watch := new(logOverflow)
	return context.WithValue(ctx, logOverflowKey{}, watch), watch
}

// apply returns a call's error once the limit on its log is taken into account.
func (w *logOverflow) apply(err error) error {
	if err == nil && w != nil && w.overflowed.Load() {
		return script.AsError(errLogOverflow)
	}
	return err
}
