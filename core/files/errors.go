package files

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
)

// explainedErrno is an error number with a message that also says what to do. errors.Is still finds the number.
type explainedErrno struct {
	text  string
	errno syscall.Errno
}

func (e explainedErrno) Error() string { return e.text }
func (e explainedErrno) Unwrap() error { return e.errno }

var (
	errFolder     = explainedErrno{"it is a folder; give the path of a file", syscall.EISDIR}
	errEmptyPath  = explainedErrno{"the path is empty", syscall.ENOENT}
	errReadOnly   = explainedErrno{"the file is read-only; make it writable or choose another name", syscall.EACCES}
	errExists     = explainedErrno{"it exists already; choose another name, or set `replace`", syscall.EEXIST}
	errIntoItself = explainedErrno{"a folder cannot go inside itself", syscall.EINVAL}
	errNoOwnName  = explainedErrno{`it is the top folder, or ends in "." or ".."; give a folder's name`, syscall.EINVAL}
)

// isMissing reports whether err says that nothing is at a path.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func about(path string, e *fault.Error) *fault.Error {
	e.Path = path
	return e
}

func notGranted(path, action, grant string) error {
	denied := fault.New(fault.Denied, "%s is not granted", action)
	return about(path, denied.Advise(fault.Grant, "; the host can grant it with "+grant))
}

func outside(path string) error {
	return about(path, fault.New(fault.Denied,
		"the path is absolute or leads out of the granted folder; give a relative path that stays inside it"))
}

// failure rewrites err for a user, without the system call or a temporary name.
func failure(path, verb string, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		located := *known
		return about(path, &located)
	}
	if errors.Is(err, fs.ErrInvalid) && !utf8.ValidString(path) {
		return about(path, fault.New(fault.IO,
			"cannot %s: the name is not UTF-8, which a granted folder requires; rename it", verb).Because(err))
	}
	cause := err
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		cause = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		cause = e.Err
	}
	if escapes(cause) {
		return outside(path)
	}
	return about(path, fault.New(fault.IO, "cannot %s: %s", verb, fault.Printable(cause.Error())).Because(err))
}

// escapes reports whether err is an os.Root's refusal of a path that leaves it. It compares the text, since
// package os does not export that error.
func escapes(err error) bool { return strings.HasSuffix(err.Error(), "path escapes from parent") }

// wrap is failure for an error that may be nil.
func wrap(path, verb string, err error) error {
	if err == nil {
		return nil
	}
	return failure(path, verb, err)
}
