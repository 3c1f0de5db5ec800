package bounds

import (
	"math"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/realm"
)

func (g *guard) boundStrings() {
	prototype := g.prototype("String")
	wrap := func(with wrapper, names ...string) {
		g.wrap(prototype, func(g *guard, stock native, call goja.FunctionCall) goja.Value {
			if isNullish(call.This) {
				return stock(call) // which refuses it
			}
			return with(g, stock, call)
		}, names...)
	}
	wrap((*guard).repeat, "repeat")
	wrap((*guard).pad, "padStart", "padEnd")
	wrap((*guard).concatStrings, "concat")
	wrap((*guard).replace, "replace", "replaceAll")
	wrap((*guard).split, "split")
	wrap((*guard).convertThis, "normalize", "toLowerCase", "toUpperCase", "toLocaleLowerCase", "toLocaleUpperCase")
	g.wrap(prototype, (*guard).checkResult, "anchor", "big", "blink", "bold", "fixed", "fontcolor", "fontsize",
		"italics", "link", "small", "strike", "sub", "sup")
	g.wrap(g.vm.GlobalObject(), (*guard).convertArgument, "encodeURI", "encodeURIComponent", "escape")
	g.wrap(g.global("String"), (*guard).raw, "raw")
}

const (
	// maxGrowth is how many characters one can become, which U+FDFA does when normalized.
	maxGrowth = 18
	// chunkLength is how many characters are converted at a time to measure a result.
	chunkLength = 1 << 16
	// chunkMargin is an upper bound on the characters that a cut between two chunks can add.
	chunkMargin = 8
)

// converted runs a conversion within the limit. A result that may be too large is first measured in chunks, so
// that it can be refused without being built.
func (g *guard) converted(subject goja.String, convert func(goja.String) goja.Value) goja.Value {
	length, size := subject.Length(), 0.0
	mayOverflow := length > chunkLength && !g.fits(float64(length)*maxGrowth)
	for start := 0; mayOverflow && start < length; {
		end := min(start+chunkLength, length)
		if isLeadSurrogate := subject.CharAt(end-1)&0xFC00 == 0xD800; isLeadSurrogate && end < length {
			end++
		}
		size += lengthOf(convert(subject.Substring(start, end))) - chunkMargin
		g.reserve(size)
		g.checkDeadline()
		start = end
	}
	return g.checked(convert(subject))
}

func (g *guard) convertThis(stock native, call goja.FunctionCall) goja.Value {
	return g.converted(g.text(call.This), func(text goja.String) goja.Value {
		return stock(goja.FunctionCall{This: text, Arguments: call.Arguments})
	})
}

func (g *guard) convertArgument(stock native, call goja.FunctionCall) goja.Value {
	return g.converted(g.text(call.Argument(0)), func(text goja.String) goja.Value {
		return stock(goja.FunctionCall{This: call.This, Arguments: []goja.Value{text}})
	})
}

// raw replaces the built-in String.raw, since a piece's size is known only once it has been converted to text.
func (g *guard) raw(_ native, call goja.FunctionCall) goja.Value {
	literals := realm.OrUndefined(call.Argument(0).ToObject(g.vm).Get("raw")).ToObject(g.vm)
	count := lengthOf(literals)
	g.checkScan(count)
	var out goja.StringBuilder
	size := 0.0
	write := func(value goja.Value) {
		piece := g.text(realm.OrUndefined(value))
		size += float64(piece.Length())
		g.reserve(size)
		out.WriteString(piece)
	}
	for i := range int(count) {
		g.poll()
		if i > 0 && i < len(call.Arguments) {
			write(call.Arguments[i])
		}
		write(literals.Get(strconv.Itoa(i)))
	}
	return out.String()
}

// text converts as the language does; goja's ToString leaves most primitives as they are.
func (g *guard) text(value goja.Value) goja.String {
	if text, ok := value.(goja.String); ok {
		return text
	}
	switch value := value.ToString().(type) {
	case goja.String:
		return value
	case *goja.Symbol:
		panic(g.vm.NewTypeError("Cannot convert a Symbol value to a string"))
	default:
		return g.vm.ToValue(value.String()).(goja.String)
	}
}

func (g *guard) repeat(stock native, call goja.FunctionCall) goja.Value {
	subject := g.text(call.This)
	call.This = subject
	if count := integer(&call, 0); !math.IsInf(count, 0) {
		g.reserve(count * float64(subject.Length()))
	}
	return stock(call)
}

func (g *guard) pad(stock native, call goja.FunctionCall) goja.Value {
	call.This = g.text(call.This)
	length := integer(&call, 0)
	if filler, ok := call.Argument(1).(goja.String); !ok || filler.Length() > 0 {
		g.reserve(length)
	}
	return stock(call)
}

func (g *guard) concatStrings(stock native, call goja.FunctionCall) goja.Value {
	subject := g.text(call.This)
	size, pieces := subject.Length(), make([]goja.Value, len(call.Arguments))
	for i, argument := range call.Arguments {
		piece := g.text(argument)
		size, pieces[i] = size+piece.Length(), piece
	}
	g.reserve(float64(size))
	return stock(goja.FunctionCall{This: subject, Arguments: pieces})
}

func (g *guard) split(stock native, call goja.FunctionCall) goja.Value {
	subject, isText := call.This.(goja.String)
	separator, isPlain := call.Argument(0).(goja.String)
	if isText && isPlain && !g.fits(float64(subject.Length())*slotSize) {
		pieces := float64(strings.Count(subject.String(), separator.String()))
		if maxCount := integer(&call, 1); maxCount >= 0 && !goja.IsUndefined(call.Argument(1)) {
			pieces = min(pieces, maxCount)
		}
		g.reserve(pieces * slotSize)
	}
	if _, isObject := call.Argument(0).(*goja.Object); isObject && !isRegExp(call.Argument(0)) {
		return stock(call) // it may have a Symbol.split, whose result is the script's own
	}
	return g.checked(stock(call))
}

func (g *guard) replace(stock native, call goja.FunctionCall) goja.Value {
	pattern, isObject := call.Argument(0).(*goja.Object)
	if isObject && pattern.ClassName() != "RegExp" {
		return stock(call) // it may have a Symbol.replace, which must see the arguments as given
	}
	subject := g.text(call.This)
	call.This = subject
	length := float64(subject.Length())
	if replacer := asNative(call.Argument(1)); replacer != nil {
		call.Arguments = replaced(call.Arguments, 1,
			g.sizingReplacer(length, func(match goja.FunctionCall) (goja.Value, float64) {
				piece := g.text(replacer(match))
				return piece, float64(piece.Length())
			}))
		return stock(call)
	}
	template, ok := call.Argument(1).(goja.String)
	if !ok {
		template = g.text(call.Argument(1))
		call.Arguments = replaced(call.Arguments, 1, template)
	}
	size, spelled := float64(template.Length()), template.String()
	references := float64(strings.Count(spelled, "$"))
	sides := float64(strings.Count(spelled, "$`") + strings.Count(spelled, "$'"))
	if g.fits((length + 1) * (1 + size + references + sides*length)) {
		return stock(call)
	}
	// The worst case does not fit, so a dry run measures the real one.
	var lastIndex goja.Value
	if isObject {
		lastIndex = pattern.Get("lastIndex")
	}
	empty := g.vm.ToValue("")
	measure := g.sizingReplacer(length, func(match goja.FunctionCall) (goja.Value, float64) {
		return empty, size + references*float64(g.text(match.Argument(0)).Length()) + sides*length
	})
	stock(goja.FunctionCall{This: subject, Arguments: replaced(call.Arguments, 1, measure)})
	if isObject {
		_ = pattern.Set("lastIndex", lastIndex) // a frozen pattern has not moved
	}
	return stock(call)
}

// sizingReplacer makes a replacer that follows the size of the result, starting from the subject's.
func (g *guard) sizingReplacer(size float64, replace func(goja.FunctionCall) (goja.Value, float64)) goja.Value {
	return g.vm.ToValue(func(match goja.FunctionCall) goja.Value {
		g.poll()
		piece, added := replace(match)
		added -= float64(g.text(match.Argument(0)).Length())
		if added > 0 {
			g.reserve(size + added)
		}
		size += added
		return piece
	})
}

// asNative is nil unless value can be called.
func asNative(value goja.Value) native {
	function, ok := goja.AssertFunction(value)
	if !ok {
		return nil
	}
	return func(call goja.FunctionCall) goja.Value {
		result, err := function(call.This, call.Arguments...)
		realm.Must(err)
		return result
	}
}
