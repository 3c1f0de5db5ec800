package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

type formatter struct {
	realm.Realm
	options goja.Value // of util.formatWithOptions, or nil
}

// appendFormatted appends the arguments of console.log, of which the first may hold specifiers.
func appendFormatted(vm *goja.Runtime, line []byte, args []goja.Value) []byte {
	return formatter{Realm: realm.Realm{VM: vm}}.appendAll(line, args)
}

// Format is util.formatWithOptions.
func Format(vm *goja.Runtime, options goja.Value, args []goja.Value) string {
	return string(formatter{realm.Realm{VM: vm}, options}.appendAll(nil, args))
}

func (f formatter) inspector() *inspector {
	in := newInspector(f.VM)
	in.applyOptions(f.options)
	return in
}

func (f formatter) plain(value goja.Value) string {
	if _, styled := f.options.(*goja.Object); styled && !goja.IsString(value) {
		return f.inspector().value(value, 0)
	}
	return Plain(f.VM, value)
}

func (f formatter) appendAll(line []byte, args []goja.Value) []byte {
	if len(args) == 0 {
		return line
	}
	pattern, rest := f.plain(args[0]), args[1:]
	if len(rest) > 0 && goja.IsString(args[0]) {
		for {
			at := strings.IndexByte(pattern, '%')
			if at < 0 || at == len(pattern)-1 {
				break
			}
			line = append(line, pattern[:at]...)
			switch letter := pattern[at+1]; {
			case letter == '%':
				line = append(line, '%')
			case len(rest) > 0 && strings.IndexByte("sdifjoOc", letter) >= 0:
				line, rest = append(line, f.specified(letter, rest[0])...), rest[1:]
			default:
				line = append(line, '%', letter)
			}
			pattern = pattern[at+2:]
		}
	}
	line = append(line, pattern...)
	for _, value := range rest {
		line = append(append(line, ' '), f.plain(value)...)
	}
	return line
}

// Plain shows a value as console.log does, with no quotes around a string.
func Plain(vm *goja.Runtime, value goja.Value) string {
	if goja.IsString(value) {
		return value.String()
	}
	if goja.IsNumber(value) {
		return scalarText(value)
	}
	return Value(vm, value, Style{})
}

func (f formatter) specified(letter byte, value goja.Value) string {
	switch letter {
	case 's':
		object, ok := value.(*goja.Object)
		if goja.IsNumber(value) || goja.IsBigInt(value) {
			return f.numberText(value)
		} else if !ok {
			return Plain(f.VM, value)
		}
		if private.KindOf(object) == private.Function || f.describesItself(object) {
			return object.String()
		}
		in := f.inspector()
		in.depth, in.colors = 0, false
		return in.value(value, 0)
	case 'd', 'i', 'f':
		return f.numberText(f.number(letter, value))
	case 'j':
		return f.json(value)
	case 'o':
		in := f.inspector()
		in.depth, in.hidden, in.showProxy = 4, true, true
		return in.value(value, 0)
	case 'O':
		return f.inspector().value(value, 0)
	}
	return "" // %c styles a browser's console
}

// numberText obeys numericSeparator, and is never coloured.
func (f formatter) numberText(value goja.Value) string {
	if _, styled := f.options.(*goja.Object); !styled && f.VM.GlobalObject().GetSymbol(defaultsKey) == nil {
		return scalarText(value)
	}
	return f.inspector().numberText(value)
}

// describesItself reports whether a script has given the object its own conversion to text.
func (f formatter) describesItself(object *goja.Object) bool {
	for _, method := range []goja.Value{object.Get("toString"), object.GetSymbol(goja.SymToPrimitive)} {
		if function, ok := method.(*goja.Object); ok && private.KindOf(function) == private.Function &&
			!isNative(f.Realm, function) {
			return true
		}
	}
	return false
}

func (f formatter) number(letter byte, value goja.Value) goja.Value {
	switch _, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return goja.NaN()
	case letter == 'f':
		return f.Call(f.Builtin("parseFloat"), goja.Undefined(), value)
	case goja.IsBigInt(value):
		return value
	case letter == 'i':
		return f.Call(f.Builtin("parseInt"), goja.Undefined(), value)
	}
	return value.ToNumber()
}

func (f formatter) json(value goja.Value) (text string) {
	thrown := f.VM.Try(func() { text = f.Call(f.Builtin("JSON", "stringify"), goja.Undefined(), value).String() })
	if thrown == nil {
		return text
	}
	failure, ok := thrown.Value().(*goja.Object)
	if ok && strings.Contains(realm.TextOf(failure.Get("message")), "circular structure") {
		return "[Circular]"
	}
	panic(thrown)
}
