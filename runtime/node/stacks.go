package node

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/realm"
)

const defaultStackTraceLimit = 10

// extendError adds V8's Error.captureStackTrace and stackTraceLimit. Packages test for them without requiring anything,
// so they are there from the start.
func (l *library) extendError() {
	class := l.VM.Get("Error").(*goja.Object)
	capture := l.Binding.Native("captureStackTrace", func(call goja.FunctionCall) goja.Value {
		l.captureStackTrace(class, call.Argument(0), call.Argument(1))
		return goja.Undefined()
	})
	realm.Must(class.DefineDataProperty("captureStackTrace", capture, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	realm.Must(class.Set("stackTraceLimit", defaultStackTraceLimit))
}

// captureStackTrace sets the stack of value. If above is a function, the trace begins at its caller.
func (l *library) captureStackTrace(class *goja.Object, value, above goja.Value) {
	target, ok := value.(*goja.Object)
	if !ok {
		panic(l.VM.NewTypeError("Invalid argument %s", inspect.Plain(l.VM, value)))
	}
	frames := l.VM.CaptureCallStack(0, nil)
	frames = frames[min(1, len(frames)):] // the first is this function's own
	if function, ok := above.(*goja.Object); ok {
		// A frame knows its function only by name.
		name := realm.TextOf(function.Get("name"))
		frames = frames[1+slices.IndexFunc(frames, func(frame goja.StackFrame) bool { return frame.FuncName() == name }):]
	}
	limit := realm.OrUndefined(class.Get("stackTraceLimit")).ToInteger()
	frames = frames[:max(0, min(limit, int64(len(frames))))]

	builtins := realm.Realm{VM: l.VM}
	var stack goja.Value
	if prepare, ok := class.Get("prepareStackTrace").(*goja.Object); ok {
		sites := make([]any, len(frames))
		for i, frame := range frames {
			sites[i] = l.callSite(frame)
		}
		stack = builtins.Call(prepare, class, target, l.VM.NewArray(sites...))
	} else {
		stack = l.VM.ToValue(builtins.Method("Error", "toString", target).String() + framesText(frames...))
	}
	realm.Must(target.DefineDataProperty("stack", stack, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// isCalledByPackage reports whether the nearest code on the stack that is not ours lies in node_modules.
func (l *library) isCalledByPackage() bool {
	for _, frame := range l.VM.CaptureCallStack(0, nil) {
		if name := frame.SrcName(); name != "<native>" && !strings.HasPrefix(name, "node:") {
			return slices.Contains(strings.Split(filepath.ToSlash(name), "/"), "node_modules")
		}
	}
	return false
}

func framesText(frames ...goja.StackFrame) string {
	var text bytes.Buffer
	for _, frame := range frames {
		text.WriteString("\n\tat ")
		frame.Write(&text)
	}
	return inspect.StackText(text.String())
}

// callSite has those methods of V8's CallSite that a frame of this engine can answer.
func (l *library) callSite(frame goja.StackFrame) *goja.Object {
	var function any
	if name := frame.FuncName(); name != "<anonymous>" {
		function = name
	}
	position, site := frame.Position(), l.VM.NewObject()
	for method, answer := range map[string]any{
		"getFileName": position.Filename, "getLineNumber": position.Line, "getColumnNumber": position.Column,
		"getFunctionName": function, "isNative": frame.SrcName() == "<native>", "isEval": frame.SrcName() == "<eval>",
		"getThis": goja.Undefined(), "getFunction": goja.Undefined(), // as V8 answers in strict code
		"toString": framesText(frame)[len("\n    at "):],
	} {
		realm.Must(site.Set(method, func(goja.FunctionCall) goja.Value { return l.VM.ToValue(answer) }))
	}
	return site
}
