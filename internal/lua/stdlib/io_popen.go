package stdlib

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	lua "github.com/yuin/gopher-lua"
)

// execute is os.execute, with the shell that popen has. Its result is 0 for success, and otherwise 1.
// Without a command it reports whether there is a shell, by 1 or 0.
func (l *ioLibrary) execute(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		available := 0
		if shell("exit 0").Run() == nil {
			available = 1
		}
		L.Push(lua.LNumber(available))
		return 1
	}
	c := &command{Cmd: l.folder.shell(Text(L, 1))}
	c.Stdin, c.Stdout, c.Stderr = os.Stdin, os.Stdout, os.Stderr
	l.files.flush()
	status := 0
	if l.launch(c) != nil || l.wait(c) != nil {
		status = 1
	}
	L.Push(lua.LNumber(status))
	return 1
}

func (l *ioLibrary) popen(L *lua.LState) int {
	line, mode := Text(L, 1), L.OptString(2, "r")
	if mode != "r" && mode != "w" {
		return pushFailure(L, line+": ", syscall.EINVAL)
	}
	l.files.flush()
	f, err := l.start(l.folder.shell(line), mode == "w")
	if err != nil {
		return pushFailure(L, line+": ", err)
	}
	L.Push(l.handle(L, f))
	return 1
}

// start runs the command with a pipe to its input, or else from its output.
func (l *ioLibrary) start(shell *exec.Cmd, writing bool) (*file, error) {
	f := &file{needsClose: true, textMode: hasTextMode}
	c := &command{Cmd: shell, pipe: f}
	var pipe io.Closer
	var heldOutput, heldErrors bytes.Buffer
	c.Stderr = fileOr(l.stderr, &heldErrors)
	if writing {
		c.Stdout = fileOr(l.stdout, &heldOutput)
		sink, err := c.StdinPipe()
		if err != nil {
			return nil, err
		}
		f.sink, pipe = sink, sink
	} else {
		if stdin, ok := l.stdin.(*os.File); ok {
			c.Stdin = stdin
		}
		source, err := c.StdoutPipe()
		if err != nil {
			return nil, err
		}
		f.source, pipe = source, source
	}
	c.holdsOutput = c.Stdout == &heldOutput || c.Stderr == &heldErrors
	f.release = func() error {
		c.pipe = nil
		closeErr, waitErr := pipe.Close(), l.wait(c)
		if waitErr == errAbandoned { // the command may still be writing to the buffers
			return nil
		}
		if _, exited := errors.AsType[*exec.ExitError](waitErr); exited {
			waitErr = nil // Lua 5.1 does not report the status
		}
		_, outputErr := heldOutput.WriteTo(l.stdout)
		_, errorsErr := heldErrors.WriteTo(l.stderr)
		return errors.Join(closeErr, waitErr, outputErr, errorsErr)
	}
	if err := l.launch(c); err != nil {
		return nil, err
	}
	return f, nil
}

// fileOr lets a command write to a real file. What it has for another writer is
// held until it is closed, since the script may be using that writer meanwhile.
func fileOr(stream io.Writer, held *bytes.Buffer) io.Writer {
	if real, ok := stream.(*os.File); ok {
		return real
	}
	if stream == io.Discard {
		return nil // the null device, since a program in the background would keep a pipe open
	}
	return held
}
