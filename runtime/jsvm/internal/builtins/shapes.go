package builtins

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// shape is an object's text in parts: base opening items keys closing.
type shape struct {
	base             string
	opening, closing string
	items            func(level int) []string // nil if there are none
	keys             []goja.Value
	isList           bool
}

func (in *inspector) shapeOf(object *goja.Object, id identity) shape {
	s := shape{opening: "{", closing: "}", isList: id.kind == arrayKind || id.kind == typedArrayKind}
	s.keys = in.keysOf(object, s.isList || id.kind == boxKind && object.ClassName() == "String")
	switch id.kind {
	case arrayKind, typedArrayKind:
		in.shapeList(&s, object, id)
	case mapKind, setKind:
		in.shapeCollection(&s, object, id)
	case argumentsKind:
		s.opening = "[Arguments] {"
	case functionKind:
		s.base = in.functionText(object, id)
	case errorKind:
		in.shapeError(&s, object, id)
	case boxKind:
		s.base = in.boxText(object, id)
	case dateKind, regexpKind:
		if !id.is(kindNames[id.kind]) {
			s.base = id.prefix("")
		}
		s.base += in.dateOrPattern(object, id.kind)
	default:
		if !id.is("Object") {
			s.opening = id.prefix("") + "{"
		}
		s.items = in.internals(object, id.kind)
		if id.kind == plainKind && !id.endless && in.vm.InstanceOf(object, in.builtin("Error")) {
			s.opening = "{"
			in.shapeError(&s, object, id)
		}
	}
	return s
}

func (in *inspector) dateOrPattern(object *goja.Object, kind kind) string {
	if kind == regexpKind {
		prototype := in.builtin("RegExp", "prototype")
		return in.visible("/" + in.getter(prototype, "source", object).String() + "/" + in.getter(prototype, "flags", object).String())
	}
	if math.IsNaN(in.method("Date", "getTime", object).ToFloat()) {
		return "Invalid Date"
	}
	return in.method("Date", "toISOString", object).String()
}

// internals lists what an object holds other than as properties.
func (in *inspector) internals(object *goja.Object, kind kind) func(level int) []string {
	switch kind {
	case weakKind:
		return func(int) []string { return []string{"<items unknown>"} }
	case bufferKind:
		return func(int) []string {
			buffer := object.Export().(goja.ArrayBuffer)
			contents := "[Uint8Contents]: " + hexBytes(buffer.Bytes())
			if buffer.Detached() {
				contents = "(detached)"
			}
			return []string{contents, fmt.Sprint("byteLength: ", len(buffer.Bytes()))}
		}
	case dataViewKind:
		return func(level int) (entries []string) {
			for _, name := range []string{"byteLength", "byteOffset", "buffer"} {
				entries = append(entries, name+": "+in.nested(in.getter(in.builtin("DataView", "prototype"), name, object), level))
			}
			return entries
		}
	case promiseKind:
		return func(level int) []string {
			switch promise := object.Export().(*goja.Promise); promise.State() {
			case goja.PromiseStatePending:
				return []string{"<pending>"}
			case goja.PromiseStateRejected:
				return []string{"<rejected> " + in.nested(promise.Result(), level)}
			default:
				return []string{in.nested(promise.Result(), level)}
			}
		}
	}
	return nil
}

func (in *inspector) boxText(object *goja.Object, id identity) string {
	class := object.ClassName()
	if class == "Object" {
		class = "BigInt"
		if _, described := object.Export().(string); described {
			class = "Symbol"
		}
	}
	text := "[" + class
	if id.orphan {
		text += " (null prototype)"
	} else if id.class != class {
		text += " (" + id.class + ")"
	}
	return text + ": " + in.primitive(in.method(class, "valueOf", object)) + "]" + id.tagSuffix()
}

var functionClasses = []string{"AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction"}

func (in *inspector) functionText(function *goja.Object, id identity) string {
	name := in.visible(textOf(function.Get("name")))
	if implementation(function).Type().Name() == "classFuncObject" {
		if name == "" {
			name = "(anonymous)"
		}
		text := "[class " + name + id.tagSuffix()
		if id.orphan {
			text += " extends [null prototype]"
		} else if parent := textOf(function.Prototype().Get("name")); parent != "" {
			text += " extends " + in.visible(parent)
		}
		return text + "]"
	}
	class := "Function"
	if slices.Contains(functionClasses, id.tag) {
		class = id.tag
	}
	text := "[" + class
	if id.orphan {
		text += " (null prototype)"
	}
	if name == "" {
		text += " (anonymous)]"
	} else {
		text += ": " + name + "]"
	}
	if id.class != class {
		text += " " + id.class
	}
	return text + id.tagSuffix()
}

// frameLine matches a line of goja's stacks, which ends with an instruction's number.
var frameLine = regexp.MustCompile(`(?m)^\tat (.*?)(?:\(\d+\)(\)?))?$`)

// stackText writes goja's stack as V8 would.
func stackText(stack string) string {
	return frameLine.ReplaceAllString(strings.TrimSuffix(stack, "\n"), "    at $1$2")
}

func (in *inspector) shapeError(s *shape, object *goja.Object, id identity) {
	text := stackText(textOf(object.Get("stack")))
	if text == "" {
		text = in.method("Error", "toString", object).String()
	}
	s.keys = slices.DeleteFunc(s.keys, func(key goja.Value) bool {
		name := textOf(key)
		if in.hidden || name != "name" && name != "message" && name != "stack" {
			return false
		}
		value, ok := object.Get(name).(goja.String)
		return ok && strings.Contains(text, stackText(value.String()))
	})
	for _, name := range []string{"cause", "errors"} {
		key := in.vm.ToValue(name)
		if in.descriptor(object, key) != nil && !slices.ContainsFunc(s.keys, key.SameAs) {
			s.keys = append(s.keys, key)
		}
	}
	text = nameClass(text, textOf(object.Get("name")), id)
	if !strings.Contains(text, "\n    at ") {
		text = "[" + text + "]"
	}
	s.base = in.indented(in.visible(text))
}

// nameClass puts the class into the stack of an error that has only inherited its name.
func nameClass(stack, name string, id identity) string {
	rest, begins := strings.CutPrefix(stack, name)
	if !begins || !strings.HasSuffix(name, "Error") || rest != "" && rest[0] != ':' && rest[0] != '\n' {
		return stack
	}
	class := strings.TrimSuffix(id.prefix(""), " ")
	if strings.Contains(class, name) {
		return class + rest
	}
	return class + " [" + name + "]" + rest
}
