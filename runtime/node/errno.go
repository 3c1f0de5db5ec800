package node

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/adapter"
)

func init() {
	natives["errno"] = func(l *library) goja.Value {
		return l.object(map[string]any{"codeOf": codeOf, "isAbandoned": isAbandoned})
	}
}

var errnoNames = []struct {
	errno syscall.Errno
	name  string
}{
	{syscall.ENOTEMPTY, "ENOTEMPTY"}, {syscall.ENOTDIR, "ENOTDIR"}, {syscall.EISDIR, "EISDIR"}, {syscall.EPERM, "EPERM"},
	{syscall.EINVAL, "EINVAL"}, {syscall.ELOOP, "ELOOP"}, {syscall.ENAMETOOLONG, "ENAMETOOLONG"}, {syscall.EXDEV, "EXDEV"},
	{syscall.ENOSPC, "ENOSPC"}, {syscall.EROFS, "EROFS"}, {syscall.EMFILE, "EMFILE"}, {syscall.EBUSY, "EBUSY"},
	{syscall.EPIPE, "EPIPE"}, {syscall.ETIMEDOUT, "ETIMEDOUT"}, {syscall.ENOEXEC, "ENOEXEC"}, {syscall.E2BIG, "E2BIG"},
	{syscall.ENFILE, "ENFILE"}, {syscall.EFBIG, "EFBIG"}, {syscall.EMLINK, "EMLINK"}, {syscall.ETXTBSY, "ETXTBSY"},
	{syscall.EBADF, "EBADF"}, {syscall.ESPIPE, "ESPIPE"}, {syscall.ENXIO, "ENXIO"}, {syscall.EAGAIN, "EAGAIN"},
	{syscall.ESRCH, "ESRCH"},
}

// isAbandoned reports whether a task has failed only because the host's call that began it has ended.
func isAbandoned(thrown goja.Value) bool {
	return errors.Is(adapter.Cause(thrown), bridge.ErrAbandoned)
}

// codeOf returns Node's code for an error of Sennit's modules, or "" for an error that is not about the system.
func codeOf(thrown goja.Value) string {
	err := adapter.Cause(thrown)
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return ""
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		for _, named := range errnoNames {
			if named.errno == errno {
				return named.name
			}
		}
	}
	switch {
	case known.Code == fault.Denied || errors.Is(err, fs.ErrPermission):
		return "EACCES"
	case errors.Is(err, fs.ErrNotExist):
		return "ENOENT"
	case errors.Is(err, fs.ErrClosed):
		return "EBADF"
	case errors.Is(err, fs.ErrExist):
		return "EEXIST"
	case known.Code == fault.IO:
		return "EIO"
	}
	return ""
}
