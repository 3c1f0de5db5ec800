package builtins

import (
	"strings"

	"github.com/dop251/goja"
)

// appendFormatted appends the arguments of console.log, of which the first may hold specifiers.
func (e engine) appendFormatted(line []byte, args []goja.Value) []byte {
	if len(args) == 0 {
		return line
	}
	pattern, rest := e.plain(args[0]), args[1:]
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
				line, rest = append(line, e.specified(letter, rest[0])...), rest[1:]
			default:
				line = append(line, '%', letter)
			}
			pattern = pattern[at+2:]
		}
	}
	line = append(line, pattern...)
	for _, value := range rest {
		line = append(append(line, ' '), e.plain(value)...)
	}
	return line
}

func (e engine) plain(value goja.Value) string {
	if goja.IsString(value) {
		return value.String()
	}
	if goja.IsNumber(value) {
		return scalarText(value)
	}
	return Inspect(e.vm, value, Style{})
}

func (e engine) specified(letter byte, value goja.Value) string {
	switch letter {
	case 's':
		object, ok := value.(*goja.Object)
		if !ok {
			return e.plain(value)
		}
		if kindOf(object) == functionKind || e.describesItself(object) {
			return object.String()
		}
		return newInspector(e.vm, 0).value(value, 0)
	case 'd', 'i', 'f':
		return scalarText(e.number(letter, value))
	case 'j':
		return e.json(value)
	case 'o':
		in := newInspector(e.vm, 4)
		in.hidden = true
		return in.value(value, 0)
	case 'O':
		return Inspect(e.vm, value, Style{Quote: true})
	}
	return "" // %c styles a browser's console
}

// describesItself reports whether a script has given the object its own conversion to text.
func (e engine) describesItself(object *goja.Object) bool {
	for _, method := range []goja.Value{object.Get("toString"), object.GetSymbol(goja.SymToPrimitive)} {
		if function, ok := method.(*goja.Object); ok && kindOf(function) == functionKind &&
			!strings.HasSuffix(e.method("Function", "toString", function).String(), "[native code] }") {
			return true
		}
	}
	return false
}

func (e engine) number(letter byte, value goja.Value) goja.Value {
	switch _, isSymbol := value.(*goja.Symbol); {
	case isSymbol:
		return goja.NaN()
	case letter == 'f':
		return e.call(e.builtin("parseFloat"), goja.Undefined(), value)
	case goja.IsBigInt(value):
		return value
	case letter == 'i':
		return e.call(e.builtin("parseInt"), goja.Undefined(), value)
	}
	return value.ToNumber()
}

func (e engine) json(value goja.Value) (text string) {
	thrown := e.vm.Try(func() { text = e.call(e.builtin("JSON", "stringify"), goja.Undefined(), value).String() })
	if thrown == nil {
		return text
	}
	if failure, ok := thrown.Value().(*goja.Object); ok && strings.Contains(textOf(failure.Get("message")), "circular structure") {
		return "[Circular]"
	}
	panic(thrown)
}
