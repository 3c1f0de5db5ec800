package jsvm

import (
	"cmp"
	"context"
	"io"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/codec"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

func (m *machine) newProcess() goja.Value {
	process := m.vm.NewObject()
	argv := []any{"sennit"}
	if m.config.Trusted && realm.InCommand { // scripts run it as they do process.execPath
		argv[0] = realm.ExecPath()
	}
	for _, arg := range m.config.Args {
		argv = append(argv, arg)
	}
	realm.Must(process.Set("argv", m.vm.NewArray(argv...)))
	realm.Must(process.Set("env", m.newEnvironment()))
	m.stdout, m.stderr = m.stream(m.output(m.config.Stdout)), m.stream(m.output(m.config.Stderr))
	realm.Must(process.Set("stdout", m.stdout.object))
	realm.Must(process.Set("stderr", m.stderr.object))
	realm.Must(process.Set("nextTick", m.binding.Native("nextTick", m.nextTick)))
	if m.config.Exit {
		realm.Must(process.Set("exit", m.binding.Native("exit", func(call goja.FunctionCall) goja.Value {
			if !goja.IsUndefined(call.Argument(0)) {
				m.setExitCode(call.Argument(0))
			}
			realm.Must(m.emitExit())
			m.abort(vmutil.Exited(m.exitCode))
			return goja.Undefined()
		})))
	}
	m.defineExitCode(process)
	getMain := m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if m.main == nil {
			return goja.Undefined()
		}
		return m.main
	})
	realm.Must(process.DefineAccessorProperty("mainModule", getMain, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return process
}

// defineExitCode leaves the code undefined until it is set, or "process.exitCode ??= 1" would end in success.
func (m *machine) defineExitCode(process *goja.Object) {
	isSetToZero := false
	get := m.vm.ToValue(func(goja.FunctionCall) goja.Value {
		if m.exitCode == 0 && !isSetToZero {
			return goja.Undefined()
		}
		return m.vm.ToValue(m.exitCode)
	})
	set := m.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		m.setExitCode(call.Argument(0))
		isSetToZero = m.exitCode == 0 && !goja.IsUndefined(call.Argument(0)) && !goja.IsNull(call.Argument(0))
		return goja.Undefined()
	})
	realm.Must(process.DefineAccessorProperty("exitCode", get, set, goja.FLAG_FALSE, goja.FLAG_TRUE))
}

// setExitCode refuses a value that is not zero but would convert to it, such as a message, since it would pass for
// success.
func (m *machine) setExitCode(status goja.Value) {
	if status.ToInteger() == 0 && !goja.IsUndefined(status) && status.ToFloat() != 0 {
		panic(m.vm.NewTypeError("the exit code must be an integer, not %s", fault.Quote(status.String())))
	}
	m.exitCode = int(max(min(status.ToInteger(), math.MaxInt32), math.MinInt32))
}

func (m *machine) output(to io.Writer) io.Writer { return blocking.Output(m.binding.Instance(), to) }

// standardStream is process.stdout or process.stderr, and the write that it began with.
type standardStream struct {
	object *goja.Object
	write  goja.Value
}

// consoleOutput goes through a write that the script has put in a standard stream, as Node's console does. Scripts do
// that to copy or silence all their output.
type consoleOutput struct {
	machine *machine
	stream  *standardStream
	direct  io.Writer
}

func (c consoleOutput) Write(data []byte) (int, error) {
	if c.stream.object != nil {
		if write := c.stream.object.Get("write"); !c.stream.write.SameAs(write) {
			vm := c.machine.vm
			realm.Realm{VM: vm}.Call(write, c.stream.object, vm.ToValue(string(data)))
			return len(data), nil
		}
	}
	return c.direct.Write(data)
}

func (c consoleOutput) At(level stdio.Level) io.Writer {
	c.direct = stdio.At(c.direct, level)
	return c
}

func (m *machine) stream(out io.Writer) standardStream {
	stream := m.vm.NewObject()
	realm.Must(stream.Set("write", m.binding.Native("write", func(call goja.FunctionCall) goja.Value {
		var data []byte
		if chunk := call.Argument(0); goja.IsString(chunk) {
			data = m.encode(chunk.(goja.String), call.Argument(1))
		} else if goja.IsUndefined(chunk) || goja.IsNull(chunk) {
			panic(m.vm.NewTypeError("the data to write must be a string or bytes, not %s", chunk))
		} else if err := m.binding.FromJS("the data to write", chunk, &data); err != nil {
			m.binding.Throw(err)
		}
		if _, err := out.Write(data); err != nil {
			m.binding.Throw(stdio.CannotPrint(err))
		}
		last := call.Arguments[len(call.Arguments)-1:]
		if _, ok := goja.AssertFunction(last[0]); ok {
			m.nextTick(goja.FunctionCall{Arguments: last})
		}
		return m.vm.ToValue(true)
	})))
	return standardStream{stream, stream.Get("write")}
}

// encode converts a string to bytes in one of Node's encodings. If encoding is not a string it uses UTF-8, since that
// argument of write may be the callback.
func (m *machine) encode(text goja.String, encoding goja.Value) []byte {
	if !goja.IsString(encoding) {
		return []byte(text.String())
	}
	switch name := strings.ToLower(encoding.String()); name {
	case "", "utf8", "utf-8":
		return []byte(text.String())
	case "hex", "base64", "base64url":
		return codec.Encode(text, name)
	case "latin1", "binary", "ascii":
		return codec.Encode(text, "latin1")
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return codec.Encode(text, "utf16le")
	}
	panic(m.vm.NewTypeError("there is no encoding %s; use utf8, utf16le, latin1, ascii, hex, base64 or base64url",
		fault.Quote(encoding.String())))
}

// emit calls the listeners of one of process's events, and reports whether there were any.
func (m *machine) emit(event string, args ...goja.Value) (heard bool, err error) {
	if m.library == nil {
		return false, nil
	}
	return m.library.Emit(event, args...)
}

func (m *machine) emitExit() error {
	_, err := m.emit("exit", m.vm.ToValue(m.exitCode))
	return err
}

// exitAfter emits the event exit after an uncaught error, as Node does, so that a script can clean up. A listener
// may choose another status, but the script has failed whatever it does.
func (m *machine) exitAfter(ctx context.Context, failure *script.Error) *script.Error {
	if !m.wholeScript || !m.config.Exit || m.intrinsics["process"] == nil || failure.Code == script.Exit ||
		ctx.Err() != nil {
		return failure
	}
	chosen := *failure
	if m.listenerHasThrown { // Node emits no exit then
		chosen.Status = statusListenerThrew
		return &chosen
	}
	m.exitCode = 1
	m.vm.ClearInterrupt()
	err := m.try(func() error { return m.turn(m.emitExit) })
	second := cmp.Or(m.aborted, err)
	m.dropWork()
	if second != nil && ctx.Err() == nil {
		if also := m.failure(ctx, second); also.Code != script.Exit {
			m.config.OnError(also)
		}
	}
	if m.exitCode > 1 || m.exitCode < 0 {
		chosen.Status = m.exitCode
		return &chosen
	}
	return failure
}

// emitRejection runs in a turn of its own, since rejections are judged between turns.
func (m *machine) emitRejection(r rejection) (heard bool, err error) {
	if m.library == nil || m.intrinsics["process"] == nil {
		return false, nil
	}
	err = m.turn(func() (err error) {
		defer m.swapAsyncContext(m.swapAsyncContext(r.asyncContext))
		heard, err = m.emit("unhandledRejection", r.promise.Result(), m.vm.ToValue(r.promise))
		heard = heard || err != nil
		return m.offerException(err)
	})
	if m.aborted != nil {
		return false, m.aborted
	}
	return heard, err
}

// runToExit runs the event loop until it is empty. For a script that may exit, it then raises beforeExit, and goes on
// if a listener has started more work.
func (m *machine) runToExit(ctx context.Context) error {
	for {
		if err := m.runToIdle(ctx, m.config.Exit); err != nil {
			return err
		}
		if err := m.runToEnd(ctx); err != nil || !m.config.Exit || m.intrinsics["process"] == nil {
			return err
		}
		if m.onIdle != nil { // a timer has set it
			continue
		}
		heard := false
		err := m.turn(func() (err error) {
			heard, err = m.emit("beforeExit", m.vm.ToValue(m.exitCode))
			heard = heard || err != nil
			return m.offerException(err)
		})
		if err = cmp.Or(m.aborted, err); err != nil || !heard {
			return err
		}
		if m.config.Background || !m.hasOwnWork() {
			return m.pendingFailure()
		}
	}
}
