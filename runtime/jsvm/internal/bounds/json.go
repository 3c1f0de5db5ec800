package bounds

import "github.com/dop251/goja"

// stringify watches the walk through a replacer. A list of keys leaves no room for one.
func (g *guard) stringify(stock native, call goja.FunctionCall) goja.Value {
	_, isObject := call.Argument(0).(*goja.Object)
	if _, listsKeys := asArray(call.Argument(1)); listsKeys || !isObject && isNullish(call.Argument(1)) {
		return stock(call)
	}
	replacer, size, indent := asNative(call.Argument(1)), 0, 0
	if text, ok := call.Argument(2).(goja.String); ok {
		indent = min(text.Length(), 10)
	} else if goja.IsNumber(call.Argument(2)) {
		indent = int(min(max(whole(call.Argument(2)), 0), 10))
	}
	var open []goja.Value
	call.Arguments = replaced(call.Arguments, 1, g.vm.ToValue(func(entry goja.FunctionCall) goja.Value {
		g.poll()
		value := entry.Argument(1)
		if replacer != nil {
			value = replacer(entry)
		}
		for len(open) > 0 && open[len(open)-1] != entry.This {
			open = open[:len(open)-1]
		}
		if _, inArray := asArray(entry.This); !inArray {
			if goja.IsUndefined(value) {
				return value
			}
			size += g.text(entry.Argument(0)).Length()
		}
		size += 2 + indent*len(open) // the least that a value and its comma take
		switch value := value.(type) {
		case goja.String:
			size += value.Length()
		case *goja.Object:
			open = append(open, value)
			g.checkDepth(len(open))
		}
		g.reserve(float64(size))
		return value
	}))
	return stock(call)
}

func (g *guard) parse(stock native, call goja.FunctionCall) goja.Value {
	source := g.text(call.Argument(0))
	if source.Length() > g.maxDepth {
		g.checkDepth(nesting(source.String()))
	}
	call.Arguments = replaced(call.Arguments, 0, source)
	return stock(call)
}

func nesting(text string) (most int) {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
			most = max(most, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return most
}
