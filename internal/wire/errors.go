package wire

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// Failure is an error on its way to the other side.
type Failure struct {
	_    struct{} `cbor:",toarray"`
	Text []byte
	// Sent is the sender's number for the error. Returned is set if the error first came from the receiver, and is the
	// receiver's number for it.
	Sent, Returned uint64
	// Wrapped says that the error wraps the returned one, and has a text of its own.
	Wrapped bool
	// Matches has a bit for each sentinel that errors.Is finds.
	Matches uint16
	Errno   uint64
	// Fault is a copy of the *fault.Error in the error, if there is one, without its cause.
	Fault *fault.Error
	// Chain and Causes are the two fields of a *bridge.Causes. If they are set, nothing else is.
	Chain  []bridge.Cause
	Causes []*Failure
}

// sentinels are the errors that errors.Is still finds on the other side.
var sentinels = []error{fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, context.DeadlineExceeded,
	context.Canceled, io.ErrUnexpectedEOF, bridge.ErrNoFunction, bridge.ErrIncomplete}

// maxRememberedText bounds what a script can make the other side hold in errors.
const maxRememberedText = 256 << 10

// Errors carries errors across, so that one that comes back is the same error again.
// It remembers the latest few. Any goroutine may use it.
type Errors struct {
	mutex  sync.Mutex
	last   uint64
	recent [64]error
}

// remote is an error of the other side's.
type remote struct {
	from    *Errors
	failure *Failure
	causes  []error
}

func (r *remote) Error() string   { return string(r.failure.Text) }
func (r *remote) Unwrap() []error { return r.causes }

// Encode describes err, which may be nil.
func (e *Errors) Encode(err error) *Failure {
	causes, ok := err.(*bridge.Causes)
	if !ok {
		return e.encodeOne(err)
	}
	failure := &Failure{Chain: causes.Chain}
	for _, cause := range causes.Errs {
		failure.Causes = append(failure.Causes, e.encodeOne(cause))
	}
	return failure
}

func (e *Errors) encodeOne(err error) *Failure {
	if err == nil {
		return nil
	}
	failure := &Failure{Text: []byte(err.Error())}
	if earlier, ok := errors.AsType[*remote](err); ok && earlier.from == e {
		failure.Returned, failure.Wrapped = earlier.failure.Sent, err.Error() != earlier.Error()
	}
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			failure.Matches |= 1 << i
		}
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		failure.Errno = uint64(errno)
	}
	if wrong, ok := err.(*bridge.WrongType); ok {
		err = fault.New(fault.Argument, "%v", wrong)
	}
	if f, ok := errors.AsType[*fault.Error](err); ok {
		failure.Fault = new(*f).Because(nil)
	}
	if len(failure.Text) > maxRememberedText {
		return failure
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.last++
	failure.Sent, e.recent[e.last%uint64(len(e.recent))] = e.last, err
	return failure
}

// Decode gives an error with the same text, code and position, or nil for nil.
func (e *Errors) Decode(failure *Failure) error {
	if failure == nil || len(failure.Chain) == 0 {
		return e.decodeOne(failure)
	}
	causes := &bridge.Causes{Chain: failure.Chain}
	for _, cause := range failure.Causes[:min(len(failure.Causes), bridge.MostGoCauses)] {
		if cause != nil {
			causes.Errs = append(causes.Errs, e.decodeOne(cause))
		}
	}
	return causes
}

func (e *Errors) decodeOne(failure *Failure) error {
	if failure == nil {
		return nil
	}
	own := e.recall(failure.Returned)
	if own != nil && !failure.Wrapped {
		return own
	}
	err := &remote{from: e, failure: failure}
	if own != nil {
		err.causes = append(err.causes, own)
	}
	for i, sentinel := range sentinels {
		if failure.Matches>>i&1 != 0 {
			err.causes = append(err.causes, sentinel)
		}
	}
	if failure.Errno != 0 {
		err.causes = append(err.causes, syscall.Errno(failure.Errno))
	}
	if failure.Fault == nil {
		return err
	}
	known := new(*failure.Fault)
	if known.Error() == err.Error() {
		return known.Because(err)
	}
	err.causes = append([]error{known}, err.causes...)
	return err
}

func (e *Errors) recall(number uint64) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if number == 0 || number > e.last || e.last-number >= uint64(len(e.recent)) {
		return nil
	}
	return e.recent[number%uint64(len(e.recent))]
}
