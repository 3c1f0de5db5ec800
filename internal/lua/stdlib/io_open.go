package stdlib

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/sys/pathname"
)

// openFlags reads a mode of C's fopen. The stock io.open refuses "r+b", "w+b" and "a+b":
// https://github.com/yuin/gopher-lua/issues/457
func openFlags(mode string) (flags int, ok bool) {
	if mode == "" || strings.Trim(mode[1:], "+btx") != "" {
		return 0, false
	}
	switch mode[0] {
	case 'r':
		flags = os.O_RDONLY
	case 'w':
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	case 'a':
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	default:
		return 0, false
	}
	if strings.Contains(mode, "+") {
		flags = flags&^os.O_WRONLY | os.O_RDWR
	}
	if strings.Contains(mode, "x") && mode[0] != 'r' {
		flags |= os.O_EXCL
	}
	return flags, true
}

// redirectStderr makes every name for descriptor 2, such as /dev/stderr, stand for os.Stderr. The two differ in a
// worker, whose descriptor 2 is a socket that takes the Go runtime's crash reports to the host.
func redirectStderr(path string) string {
	if runtime.GOOS == "windows" || os.Stderr.Fd() == 2 {
		return path
	}
	named, err := os.Stat(path)
	if err != nil || named.Mode()&os.ModeSocket == 0 {
		return path
	}
	second, err := os.Stat("/dev/fd/2")
	if err != nil || !os.SameFile(named, second) {
		return path
	}
	return fmt.Sprintf("/dev/fd/%d", os.Stderr.Fd())
}

func (l *IO) openPath(L *lua.LState, path, mode string) (*lua.LUserData, error) {
	flags, ok := openFlags(mode)
	if !ok {
		return nil, syscall.EINVAL
	}
	l.files.flush()
	opened, err := blocking.OpenFile(l.stop, blocking.Disk{}, redirectStderr(l.folder.Resolve(path)), flags, 0o666)
	if err != nil {
		return nil, err
	}
	f := &file{seeker: opened, release: opened.Close, textMode: hasTextMode && !strings.Contains(mode, "b")}
	if flags&os.O_WRONLY == 0 {
		f.source = opened
	}
	if flags&(os.O_WRONLY|os.O_RDWR) != 0 {
		f.sink = opened
	}
	if flags&os.O_APPEND != 0 && f.source == nil {
		_, _ = opened.Seek(0, io.SeekEnd) // so that seek reports the end, as in C; this fails harmlessly on a pipe
	}
	return l.handle(L, f), nil
}

func (l *IO) open(L *lua.LState) int {
	path := Text(L, 1)
	handle, err := l.openPath(L, path, TextOr(L, 2, "r"))
	if err != nil {
		return pushFailure(L, path+": ", err)
	}
	L.Push(handle)
	return 1
}

// mustOpen opens the path in the first argument, or raises an error.
func (l *IO) mustOpen(L *lua.LState, mode string) *lua.LUserData {
	path := Text(L, 1)
	handle, err := l.openPath(L, path, mode)
	if err != nil {
		message, _ := explain(err)
		Refuse(L, 1, path+": "+message)
	}
	return handle
}

// choose is io.input and io.output.
func (l *IO) choose(L *lua.LState, chosen **lua.LUserData, mode string) int {
	if lua.LVCanConvToString(L.Get(1)) {
		*chosen = l.mustOpen(L, mode)
	} else if L.Get(1) != lua.LNil {
		checkFile(L)
		*chosen = L.Get(1).(*lua.LUserData)
	}
	L.Push(*chosen)
	return 1
}

func (l *IO) tmpfile(L *lua.LState) int {
	opened, err := os.CreateTemp("", "lua")
	if err != nil {
		return pushFailure(L, "", err)
	}
	f := &file{source: opened, sink: opened, seeker: opened, release: opened.Close}
	// Windows cannot remove a file that is open.
	if runtime.GOOS == "windows" || os.Remove(opened.Name()) != nil {
		f.needsClose = true
		f.release = func() error { return errors.Join(opened.Close(), os.Remove(opened.Name())) }
	}
	L.Push(l.handle(L, f))
	return 1
}

func (l *IO) closeGivenOrOutput(L *lua.LState) int {
	if L.GetTop() == 0 {
		L.Push(l.output)
	}
	return l.close(L, checkFile(L))
}

func (l *IO) close(L *lua.LState, f *file) int {
	if f.release == nil {
		L.Push(lua.LNil)
		interp.PushString(L, "cannot close standard file")
		return 2
	}
	return pushOutcome(L, l.files.close(f))
}

func fileType(L *lua.LState) int {
	switch f := toFile(Any(L, 1)); {
	case f == nil:
		L.Push(lua.LNil)
	case f.closed:
		interp.PushString(L, "closed file")
	default:
		interp.PushString(L, "file")
	}
	return 1
}

func describe(L *lua.LState) int {
	if f := checkHandle(L); f.closed {
		interp.PushString(L, "file (closed)")
	} else {
		interp.PushString(L, fmt.Sprintf("file (%p)", f))
	}
	return 1
}

// WorkingFolder returns the folder that a script has changed to, or "" while that is the process's own.
type WorkingFolder func() string

// Resolve returns the path to pass to the system. It is not cleaned, since ".." after a link is not the folder before
// it.
func (w WorkingFolder) Resolve(path string) string {
	if path == "" || pathname.IsRooted(path) {
		return path
	}
	if folder := w(); folder != "" {
		return folder + string(filepath.Separator) + path
	}
	return path
}

// openFiles tracks the files that a script has open. It keeps a file alive only if collecting it would lose
// data, so the garbage collector closes the others, as in Lua.
type openFiles struct {
	all       map[weak.Pointer[file]]*file // the value is nil unless the file must be closed explicitly
	unflushed map[*file]struct{}
	pruneAt   int
}

func (o *openFiles) add(f *file) {
	if o.all == nil {
		o.all, o.unflushed = map[weak.Pointer[file]]*file{}, map[*file]struct{}{}
	}
	if len(o.all) >= o.pruneAt {
		maps.DeleteFunc(o.all, func(key weak.Pointer[file], _ *file) bool { return key.Value() == nil })
		o.pruneAt = 2*len(o.all) + 64
	}
	var held *file
	if f.needsClose {
		held = f
	}
	o.all[weak.Make(f)] = held
}

// flush writes out every buffer. It runs before a file is opened or a command is started, so that those see all that
// the script has written.
func (o *openFiles) flush() {
	blocking.FlushOutput()
	// A failure stays in the file's buffer, and closing reports it.
	maps.DeleteFunc(o.unflushed, func(f *file, _ struct{}) bool { return f.flush() == nil })
}

func (o *openFiles) close(f *file) error {
	delete(o.all, weak.Make(f))
	delete(o.unflushed, f)
	return f.close()
}

func (o *openFiles) closeAll() error {
	var failures []error
	for key := range o.all {
		if f := key.Value(); f != nil {
			failures = append(failures, o.close(f))
		}
	}
	return errors.Join(failures...)
}
