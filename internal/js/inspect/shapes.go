package inspect

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// shape is an object's text in parts. They are shown in the order base, opening, items, keys, closing.
type shape struct {
	base             string
	style            string // of a base that stands alone
	opening, closing string
	items            func(level int) []string // nil if there are none
	keys             []goja.Value
	isList           bool
}

func (in *inspector) shapeOf(object *goja.Object, id identity) shape {
	s := shape{opening: "{", closing: "}", isList: id.kind == private.Array || id.kind == private.TypedArray}
	s.keys = in.keysOf(object, s.isList || id.kind == private.Box && object.ClassName() == "String")
	switch id.kind {
	case private.Array, private.TypedArray:
		in.shapeList(&s, object, id)
	case private.Map, private.Set:
		in.shapeCollection(&s, object, id)
	case private.Arguments:
		s.opening = "[Arguments] {"
	case private.Function:
		s.base, s.style = in.functionText(object, id), "special"
	case private.Error:
		in.shapeError(&s, object, id)
	case private.Box:
		s.base, s.style = in.boxText(object, id), strings.ToLower(object.ClassName())
	case private.Date, private.RegExp:
		if !id.is(kindNames[id.kind]) {
			s.base = id.prefix("")
		}
		s.style = strings.ToLower(kindNames[id.kind])
		s.base += in.dateOrPattern(object, id.kind)
	default:
		if !id.is("Object") {
			s.opening = id.prefix("") + "{"
		}
		s.items = in.internals(object, id.kind)
		if remaining := private.RemainingIn(object); remaining != nil {
			in.shapeIterator(&s, remaining, id)
		}
		if id.kind == private.Plain && !id.endless && in.VM.InstanceOf(object, in.Builtin("Error")) {
			s.opening = "{"
			in.shapeError(&s, object, id)
		}
	}
	return s
}

func (in *inspector) dateOrPattern(object *goja.Object, kind private.Kind) string {
	if kind == private.RegExp {
		prototype := in.Builtin("RegExp", "prototype")
		source, flags := in.Getter(prototype, "source", object), in.Getter(prototype, "flags", object)
		return in.visible("/" + source.String() + "/" + flags.String())
	}
	if math.IsNaN(in.Method("Date", "getTime", object).ToFloat()) {
		return "Invalid Date"
	}
	return in.Method("Date", "toISOString", object).String()
}

// internals lists what an object holds other than as properties.
func (in *inspector) internals(object *goja.Object, kind private.Kind) func(level int) []string {
	switch kind {
	case private.Weak:
		return func(int) []string { return []string{in.paint("special", "<items unknown>")} }
	case private.Buffer:
		return func(int) []string {
			buffer := object.Export().(goja.ArrayBuffer)
			contents := "[Uint8Contents]: " + hexBytes(buffer.Bytes(), in.maxItems)
			if buffer.Detached() {
				contents = "(detached)"
			}
			return []string{contents, fmt.Sprint("byteLength: ", len(buffer.Bytes()))}
		}
	case private.DataView:
		return func(level int) (entries []string) {
			for _, name := range []string{"byteLength", "byteOffset", "buffer"} {
				entries = append(entries, name+": "+in.nested(in.Getter(in.Builtin("DataView", "prototype"), name, object), level))
			}
			return entries
		}
	case private.Promise:
		return func(level int) []string {
			switch promise := object.Export().(*goja.Promise); promise.State() {
			case goja.PromiseStatePending:
				return []string{in.paint("special", "<pending>")}
			case goja.PromiseStateRejected:
				return []string{in.paint("special", "<rejected>") + " " + in.nested(promise.Result(), level)}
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
	return text + ": " + in.unpainted(in.primitive(in.Method(class, "valueOf", object))) + "]" + id.tagSuffix()
}

var functionClasses = []string{"AsyncFunction", "GeneratorFunction", "AsyncGeneratorFunction"}

func (in *inspector) functionText(function *goja.Object, id identity) string {
	name := in.visible(realm.TextOf(function.Get("name")))
	if private.IsClass(function) {
		if name == "" {
			name = "(anonymous)"
		}
		text := "[class " + name + id.tagSuffix()
		if id.orphan {
			text += " extends [null prototype]"
		} else if parent := realm.TextOf(function.Prototype().Get("name")); parent != "" {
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

// StackText rewrites a stack trace from goja's format to V8's.
func StackText(stack string) string {
	return frameLine.ReplaceAllString(strings.TrimSuffix(stack, "\n"), "    at $1$2")
}

func (in *inspector) shapeError(s *shape, object *goja.Object, id identity) {
	text := StackText(realm.TextOf(object.Get("stack")))
	if text == "" {
		text = in.Method("Error", "toString", object).String()
	}
	s.keys = slices.DeleteFunc(s.keys, func(key goja.Value) bool {
		name := realm.TextOf(key)
		if in.hidden || name != "name" && name != "message" && name != "stack" {
			return false
		}
		value, ok := object.Get(name).(goja.String)
		return ok && strings.Contains(text, StackText(value.String()))
	})
	for _, name := range []string{"cause", "errors"} {
		key := in.VM.ToValue(name)
		if in.Descriptor(object, key) != nil && !slices.ContainsFunc(s.keys, key.SameAs) {
			s.keys = append(s.keys, key)
		}
	}
	text = nameClass(text, realm.TextOf(object.Get("name")), id)
	if !strings.Contains(text, "\n    at ") {
		text = "[" + text + "]"
	}
	s.base = in.indented(in.visible(text))
}

// nameClass puts the name of an error's class at the start of its stack, if the error has only inherited its name.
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
