package node

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/private"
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

	// Packages find their caller by setting prepareStackTrace, and reading the stack of a new Error.
	body, construct := private.BodyOf(class), private.ConstructOf(class)
	stockBody, stockConstruct := *body, *construct
	*body = func(call goja.FunctionCall) goja.Value {
		made := stockBody(call)
		if l.stackPreparer(class) != nil {
			l.captureStackTrace(class, made, nil)
		}
		return made
	}
	*construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
		made := stockConstruct(args, newTarget)
		if l.stackPreparer(class) != nil {
			l.captureStackTrace(class, made, cmp.Or(newTarget, class))
		}
		return made
	}
}

// stackPreparer returns Error.prepareStackTrace, or nil. As in V8, that is not called for an error that it makes itself.
func (l *library) stackPreparer(class *goja.Object) goja.Value {
	prepare := class.Get("prepareStackTrace")
	if _, ok := goja.AssertFunction(prepare); !ok || l.isPreparingStack {
		return nil
	}
	return prepare
}

// captureStackTrace sets the stack of value. If above is a function, the trace begins at its caller.
func (l *library) captureStackTrace(class *goja.Object, value, above goja.Value) {
	target, ok := value.(*goja.Object)
	if !ok {
		panic(l.VM.NewTypeError("Invalid argument %s", inspect.Plain(l.VM, value)))
	}
	frames := l.VM.CaptureCallStack(0, nil)
	if len(frames) > 0 && frames[0].SrcName() == "<native>" { // a call has a frame of its own, and new has none
		frames = frames[1:]
	}
	if function, ok := above.(*goja.Object); ok {
		frames = frames[1+slices.IndexFunc(frames, func(frame goja.StackFrame) bool { return private.IsRunning(frame, function) }):]
	}
	limit := realm.OrUndefined(class.Get("stackTraceLimit")).ToInteger()
	frames = frames[:max(0, min(limit, int64(len(frames))))]

	builtins := realm.Realm{VM: l.VM}
	var stack goja.Value
	if prepare := l.stackPreparer(class); prepare != nil {
		l.isPreparingStack = true
		defer func() { l.isPreparingStack = false }()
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

// callSite has the methods of V8's CallSite. A frame of this engine does not know its receiver, so each is described as
// a plain call in strict code. The methods are on a prototype, from where source-map-support copies them.
func (l *library) callSite(frame goja.StackFrame) *goja.Object {
	var function, file any
	if name := frame.FuncName(); name != "<anonymous>" {
		function = name
	}
	position, methods := frame.Position(), l.VM.NewObject()
	if position.Filename != "" {
		file = l.Filename(position.Filename)
	}
	for method, answer := range map[string]any{
		"getFileName": file, "getScriptNameOrSourceURL": file, "getLineNumber": position.Line, "getColumnNumber": position.Column,
		"getFunctionName": function, "isNative": frame.SrcName() == "<native>", "isEval": frame.SrcName() == "<eval>",
		"getThis": goja.Undefined(), "getFunction": goja.Undefined(), "getEvalOrigin": goja.Undefined(),
		"getTypeName": nil, "getMethodName": nil, "isToplevel": true, "isConstructor": false, "isAsync": false,
		"toString": framesText(frame)[len("\n    at "):],
	} {
		realm.Must(methods.Set(method, func(goja.FunctionCall) goja.Value { return l.VM.ToValue(answer) }))
	}
	return l.VM.CreateObject(methods)
}
