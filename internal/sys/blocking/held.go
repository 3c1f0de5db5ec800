package blocking

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Held output is written when it reaches its limit, or has waited for heldTime. A pipe's limit is Linux's PIPE_BUF,
// since a longer write may be split by another process's, which would tear the lines of both.
const (
	heldForFile = 64 << 10
	heldForPipe = 4 << 10
	heldTime    = 5 * time.Millisecond
)

// Held collects small writes to the process's standard output. It belongs to the process and not to a VM, since
// whatever could overtake it or wait on its reader must call FlushOutput first. Only the command makes one: we cannot
// see a host's own writes.
type Held struct {
	// streams are standard output and error, for telling when a script has opened one under another name.
	streams [2]fs.FileInfo
	limit   int

	mutex   sync.Mutex
	sink    io.Writer
	pending []byte
	timer   *time.Timer
	// failure is that of an earlier write, which had no caller to tell. It is reported once a later write has returned it.
	failure            error
	reported, released bool
}

var held atomic.Pointer[Held]

// HoldOutput returns the buffer for sink, which writes to standard output. The caller must end with ReleaseOutput.
func HoldOutput(sink io.Writer) *Held {
	h := &Held{sink: sink, limit: heldForPipe}
	h.timer = time.AfterFunc(heldTime, FlushOutput)
	for i, stream := range []*os.File{os.Stdout, os.Stderr} {
		h.streams[i], _ = stream.Stat() // nil is the same as no file
	}
	if h.streams[0] != nil && IsStored(h.streams[0].Mode()) {
		h.limit = heldForFile
	}
	held.Store(h)
	return h
}

func (h *Held) Write(data []byte) (int, error) { return hold(h, data) }

// WriteString saves io.WriteString a copy.
func (h *Held) WriteString(text string) (int, error) { return hold(h, text) }

func hold[Text string | []byte](h *Held, text Text) (int, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if len(h.pending)+len(text) > h.limit {
		h.flush()
	}
	switch {
	case h.failure != nil:
		h.reported = true
		return 0, h.failure
	case h.released || len(text) > h.limit:
		return h.sink.Write([]byte(text))
	case len(h.pending) == 0:
		h.timer.Reset(heldTime)
	}
	h.pending = append(h.pending, text...)
	return len(text), nil
}

// flush needs the mutex.
func (h *Held) flush() {
	if len(h.pending) > 0 {
		_, h.failure = h.sink.Write(h.pending)
		h.pending = h.pending[:0]
	}
}

// FlushOutput writes any held output. A failure is kept for the next write, and for SyncOutput and ReleaseOutput.
func FlushOutput() { _ = SyncOutput() }

// SyncOutput is FlushOutput for a caller that reports whether all output so far has been written.
func SyncOutput() error { return settle(false) }

// ConfirmOutput is SyncOutput for a caller that raises the failure, which then counts as reported.
func ConfirmOutput() error {
	err := SyncOutput()
	if err != nil {
		_, err = held.Load().Write(nil)
	}
	return err
}

// ReleaseOutput is SyncOutput, after which no write is held. It leaves out a failure that has been reported.
func ReleaseOutput() error { return settle(true) }

func settle(release bool) error {
	h := held.Load()
	if h == nil {
		return nil
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.flush()
	if h.released = h.released || release; release && h.reported {
		return nil
	}
	return h.failure
}

// noticeUse stops holding output once a script uses the file behind a standard stream directly, as /dev/stdout or by
// the name that it was redirected to. The null device keeps no order.
func noticeUse(file *os.File) {
	h := held.Load()
	if h == nil {
		return
	}
	info, err := file.Stat()
	if err == nil && info.Mode()&fs.ModeCharDevice == 0 &&
		slices.ContainsFunc(h.streams[:], func(stream fs.FileInfo) bool { return os.SameFile(stream, info) }) {
		_ = ReleaseOutput() // the failure is kept
	}
}

// afterHeld is a writer whose reader may also see standard output, or answer there.
type afterHeld struct{ io.Writer }

func (w afterHeld) Write(data []byte) (int, error) {
	FlushOutput()
	return w.Writer.Write(data)
}
