package stdlib

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// The io library: https://www.lua.org/manual/5.1/manual.html#5.7
//
// None of the stock library is kept. It cuts lines at 4,096 bytes, has no text mode on Windows, and can use only the
// standard streams of the process: https://github.com/yuin/gopher-lua/issues/349

// IO is the state of one VM's io library: its streams, its open files and the commands that it has started.
type IO struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	methods        *lua.LTable
	input, output  *lua.LUserData
	files          openFiles
	stop           blocking.Stop
	// commands holds the commands that the running call has started, oldest first. started counts every command that
	// the VM has ever started.
	commands []*command
	started  int
	// waits counts the goroutines that wait for a command.
	waits                 sync.WaitGroup
	closing, hasAbandoned bool
	folder                WorkingFolder
}

// Close flushes and closes the files that the script has left open, but never the three standard streams.
func (l *IO) Close() error {
	l.closing = true
	defer l.awaitAbandoned()
	return l.files.closeAll()
}

// OpenIO opens the io library, and adds os.remove, os.rename, os.execute and os.tmpname. The os library must be
// open. A nil input is empty, and a nil output discards.
func OpenIO(L *lua.LState, input *stdio.Input, stdout, stderr io.Writer, folder WorkingFolder) *IO {
	if input.Source == nil {
		input.Source = strings.NewReader("")
	}
	if stdout == nil {
		stdout = io.Discard
	}
	if stderr == nil {
		stderr = io.Discard
	}
	l := &IO{stdin: input.Source, stdout: stdout, stderr: stderr, stop: running{L}, folder: folder}
	l.methods = interp.NewTable(L, 0, 9)
	methods := library{L, l.methods}
	methods.set("close", func(L *lua.LState) int { return l.close(L, checkFile(L)) })
	methods.set("flush", func(L *lua.LState) int { return pushOutcome(L, checkFile(L).flush()) })
	methods.set("lines", func(L *lua.LState) int { return l.pushLines(L, checkFile(L), false) })
	methods.set("read", func(L *lua.LState) int { return read(L, checkFile(L), 2) })
	methods.set("write", func(L *lua.LState) int { return l.write(L, checkFile(L), 2) })
	methods.set("seek", seek)
	methods.set("setvbuf", setvbuf)
	methods.set("__tostring", describe)
	methods.setValue("__index", l.methods)

	module := newLibrary(L, lua.IoLibName, 14)
	module.set("close", l.closeGivenOrOutput)
	module.set("flush", func(L *lua.LState) int { return pushOutcome(L, current(L, l.output, "output").flush()) })
	module.set("input", func(L *lua.LState) int { return l.choose(L, &l.input, "r") })
	module.set("output", func(L *lua.LState) int { return l.choose(L, &l.output, "w") })
	module.set("read", func(L *lua.LState) int { return read(L, current(L, l.input, "input"), 1) })
	module.set("write", func(L *lua.LState) int { return l.write(L, current(L, l.output, "output"), 1) })
	module.set("lines", l.lines)
	module.set("open", l.open)
	module.set("popen", l.popen)
	module.set("tmpfile", l.tmpfile)
	module.set("type", fileType)
	shared := input.NewReader(l.standardInput(L))
	standard := &file{source: shared, seeker: shared.Seeker(), textMode: hasTextMode}
	shared.Unread = standard.giveBack
	l.input = l.handle(L, standard)
	l.output = l.handle(L, &file{sink: blocking.Output(l.stop, stdout), buffering: unbuffered, mustWrite: true})
	module.setValue("stdin", l.input)
	module.setValue("stdout", l.output)
	module.setValue("stderr", l.handle(L, &file{sink: blocking.Output(l.stop, stderr), buffering: unbuffered}))

	system := library{L, interp.Field(L.G.Global, lua.OsLibName).(*lua.LTable)}
	system.set("execute", l.execute)
	system.set("remove", l.remove)
	system.set("rename", l.rename)
	system.set("tmpname", tmpname)
	return l
}

// running is the blocking.Stop of a VM. It ends a wait for a pipe or a device once the script has been told to stop.
type running struct{ state *lua.LState }

func (r running) Err() error { return stopError(r.state) }

// standardInput returns a reader that can be stopped. For a terminal, it also leaves no read pending after a stop,
// since that read would take the keys meant for the next reader.
func (l *IO) standardInput(L *lua.LState) io.Reader {
	if _, isFile := l.stdin.(*os.File); isFile {
		if keys := blocking.Keyboard(l.stdin, L.Context); keys != l.stdin {
			return keys
		}
	}
	return blocking.NewReader(l.stdin).Until(l.stop)
}

// handle returns the script's value for a file. Unless the file is a standard stream, it also tracks it, and makes its
// reads and writes stoppable.
func (l *IO) handle(L *lua.LState, f *file) *lua.LUserData {
	if f.release != nil {
		if source, ok := f.source.(*os.File); ok {
			f.source = blocking.NewReader(source).Until(l.stop)
		}
		f.sink = blocking.Writer(l.stop, f.sink)
		l.files.add(f)
	}
	return &lua.LUserData{Value: f, Env: L.Env, Metatable: l.methods}
}

func toFile(value lua.LValue) *file {
	if handle, ok := value.(*lua.LUserData); ok {
		f, _ := handle.Value.(*file)
		return f
	}
	return nil
}

func checkHandle(L *lua.LState) *file {
	f := toFile(L.Get(1))
	if f == nil {
		WrongType(L, 1, "FILE*")
	}
	return f
}

func checkFile(L *lua.LState) *file {
	f := checkHandle(L)
	if f.closed {
		Raise(L, "attempt to use a closed file")
	}
	return f
}

// current returns the default input or output, which must be open.
func current(L *lua.LState, handle *lua.LUserData, role string) *file {
	f := toFile(handle)
	if f.closed {
		Raise(L, "standard %s file is closed", role)
	}
	return f
}

// checkOption reads an argument that must be one of options, and returns its index among them.
func checkOption(L *lua.LState, position int, fallback string, options ...string) int {
	given := TextOr(L, position, fallback)
	index := slices.Index(options, given)
	if index < 0 {
		Refuse(L, position, "invalid option "+fault.Quote(given)+"; use one of "+strings.Join(options, ", "))
	}
	return index
}

// explain returns C's wording and errno for an error of the system. A refusal for lack of a grant keeps its own words,
// which name the grant.
func explain(err error) (string, syscall.Errno) {
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Code == fault.Denied {
		return known.Error(), syscall.EACCES
	}
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return err.Error(), syscall.EIO
	}
	message := errno.Error()
	return strings.ToUpper(message[:1]) + message[1:], errno
}

// pushFailure returns Lua's three results of a failure: nil, a message and a number.
func pushFailure(L *lua.LState, prefix string, err error) int {
	if errors.Is(err, stdio.ErrTaken) { // a script would take nil for the end of its input
		Raise(L, "%s", stdio.ErrTaken.Message)
	}
	message, errno := explain(err)
	L.Push(lua.LNil)
	interp.PushString(L, prefix+message)
	interp.PushNumber(L, float64(errno))
	return 3
}

// pushOutcome returns true to the script, or the three results of a failure.
func pushOutcome(L *lua.LState, err error) int { return pushOutcomeFor(L, "", err) }

func pushOutcomeFor(L *lua.LState, prefix string, err error) int {
	if err != nil {
		return pushFailure(L, prefix, err)
	}
	L.Push(lua.LTrue)
	return 1
}
