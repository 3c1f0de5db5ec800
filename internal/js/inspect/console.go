package inspect

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/stdio"
)

const (
	groupIndent = "  "
	// maxKeptBuffer stops one huge line from holding its memory permanently.
	maxKeptBuffer = 64 << 10
)

type console struct {
	realm.Realm
	binding        *adapter.Binding
	stdout, stderr io.Writer
	buffer         []byte
	indent         string
	counts         map[string]int
	timers         map[string]time.Time
}

// NewConsole makes the console object. Each call of its methods writes at most once.
func NewConsole(vm *goja.Runtime, b *adapter.Binding, stdout, stderr io.Writer) *goja.Object {
	c := &console{
		Realm: realm.Realm{VM: vm}, binding: b, stdout: stdout, stderr: stderr,
		counts: map[string]int{}, timers: map[string]time.Time{},
	}
	object := vm.NewObject()
	add := func(method func(goja.FunctionCall), names ...string) {
		for _, name := range names {
			realm.Must(object.Set(name, b.Native(name, func(call goja.FunctionCall) goja.Value {
				method(call)
				return goja.Undefined()
			})))
		}
	}
	add(func(call goja.FunctionCall) { c.print(stdout, "", call.Arguments) }, "log", "info", "dirxml")
	add(func(call goja.FunctionCall) { c.print(stdio.At(stdout, stdio.Debug), "", call.Arguments) }, "debug")
	add(func(call goja.FunctionCall) { c.print(stdio.At(stderr, stdio.Warn), "", call.Arguments) }, "warn")
	add(func(call goja.FunctionCall) { c.print(stderr, "", call.Arguments) }, "error")
	add(c.dir, "dir")
	add(c.table, "table")
	add(c.trace, "trace")
	add(c.assert, "assert")
	add(c.group, "group", "groupCollapsed")
	add(func(goja.FunctionCall) { c.indent = strings.TrimSuffix(c.indent, groupIndent) }, "groupEnd")
	add(c.count, "count")
	add(func(call goja.FunctionCall) { delete(c.counts, labelOf(call)) }, "countReset")
	add(c.time, "time")
	add(c.timeLog, "timeLog")
	add(c.timeEnd, "timeEnd")
	add(func(goja.FunctionCall) {}, "clear") // output is a stream, with no screen to clear
	realm.SetTag(vm, object, "console")
	return object
}

func (c *console) print(to io.Writer, head string, args []goja.Value) {
	// Showing a value may run script code that logs too, so the shared buffer is taken out of reach meanwhile.
	line := append(append(c.buffer[:0], c.indent...), head...)
	c.buffer = nil
	line = appendFormatted(c.VM, line, args)
	if c.indent != "" {
		line = bytes.ReplaceAll(line, []byte("\n"), []byte("\n"+c.indent))
	}
	line = append(line, '\n')
	if _, err := to.Write(line); err != nil {
		c.binding.Throw(stdio.CannotPrint(err))
	}
	if cap(line) <= maxKeptBuffer {
		c.buffer = line
	}
}

// dir is console.dir. It does not call an object's custom method unless the options ask for that.
func (c *console) dir(call goja.FunctionCall) {
	options := c.VM.NewObject()
	realm.Must(options.Set("customInspect", false))
	if given, ok := call.Argument(1).(*goja.Object); ok {
		for _, name := range given.Keys() {
			realm.Must(options.Set(name, given.Get(name)))
		}
	}
	c.print(c.stdout, WithOptions(c.VM, call.Argument(0), options), nil)
}

func (c *console) table(call goja.FunctionCall) {
	wanted, _ := call.Argument(1).(*goja.Object)
	if !goja.IsUndefined(call.Argument(1)) && (wanted == nil || wanted.ClassName() != "Array") {
		c.Throw("TypeError", "ERR_INVALID_ARG_TYPE", "console.table takes an array of column names as its second argument")
	}
	data, ok := call.Argument(0).(*goja.Object)
	if !ok {
		c.print(c.stdout, "", []goja.Value{call.Argument(0)})
		return
	}
	c.print(c.stdout, tableText(c.VM, data, wanted), nil)
}

func (c *console) trace(call goja.FunctionCall) {
	text := "Trace"
	if message := appendFormatted(c.VM, nil, call.Arguments); len(message) > 0 {
		text += ": " + string(message)
	}
	const ownFrames, shownFrames = 1, 10
	var stack bytes.Buffer
	for i, frame := range c.VM.CaptureCallStack(ownFrames+shownFrames, nil) {
		if i >= ownFrames {
			stack.WriteString("\n\tat ")
			frame.Write(&stack)
		}
	}
	c.print(c.stderr, text+StackText(stack.String()), nil)
}

func (c *console) assert(call goja.FunctionCall) {
	switch {
	case call.Argument(0).ToBoolean():
	case len(call.Arguments) <= 1:
		c.print(c.stderr, "Assertion failed", nil)
	default:
		c.print(c.stderr, "Assertion failed: ", call.Arguments[1:])
	}
}

func (c *console) group(call goja.FunctionCall) {
	if len(call.Arguments) > 0 {
		c.print(c.stdout, "", call.Arguments)
	}
	c.indent += groupIndent
}

func labelOf(call goja.FunctionCall) string {
	if goja.IsUndefined(call.Argument(0)) {
		return "default"
	}
	return call.Argument(0).ToString().String()
}

func (c *console) count(call goja.FunctionCall) {
	label := labelOf(call)
	c.counts[label]++
	c.print(c.stdout, fmt.Sprintf("%s: %d", label, c.counts[label]), nil)
}

func (c *console) time(call goja.FunctionCall) {
	label := labelOf(call)
	if _, running := c.timers[label]; running {
		c.print(c.stderr, "Warning: the timer "+fault.Quote(label)+" is already running", nil)
		return
	}
	c.timers[label] = time.Now()
}

func (c *console) timeLog(call goja.FunctionCall) {
	c.printTimer(labelOf(call), call.Arguments[min(1, len(call.Arguments)):])
}

func (c *console) timeEnd(call goja.FunctionCall) {
	label := labelOf(call)
	c.printTimer(label, nil)
	delete(c.timers, label)
}

func (c *console) printTimer(label string, extras []goja.Value) {
	start, running := c.timers[label]
	if !running {
		c.print(c.stderr, "Warning: there is no timer "+fault.Quote(label)+"; start it with console.time", nil)
		return
	}
	text := label + ": " + durationText(time.Since(start))
	for _, extra := range extras {
		text += " " + Plain(c.VM, extra)
	}
	c.print(c.stdout, text, nil)
}

func durationText(d time.Duration) string {
	seconds := (d % time.Minute).Truncate(time.Millisecond).Seconds()
	switch {
	case d >= time.Hour:
		return fmt.Sprintf("%d:%02d:%06.3f (h:mm:ss.mmm)", d/time.Hour, d%time.Hour/time.Minute, seconds)
	case d >= time.Minute:
		return fmt.Sprintf("%d:%06.3f (m:ss.mmm)", d/time.Minute, seconds)
	case d >= time.Second:
		return fmt.Sprintf("%.3fs", seconds)
	}
	return fmt.Sprintf("%gms", float64(d.Microseconds())/1000)
}
