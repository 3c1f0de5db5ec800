package regexps

import (
	"strconv"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
)

// lastMatch is the state behind RegExp.$1, RegExp.lastMatch and the like, which goja lacks. They are not in ECMA-262,
// but older packages use them: https://github.com/tc39/proposal-regexp-legacy-features
//
// A match only records its bounds, and a substring is made when a script reads one.
type lastMatch struct {
	text   goja.String
	bounds []int
	// input is text, unless the script has assigned it since.
	input   goja.String
	offered bool
}

func (e *Engine) noteMatch(text goja.String, bounds []int) {
	if len(bounds) == 0 {
		return
	}
	e.OfferLastMatch()
	e.last.text, e.last.input, e.last.bounds = text, text, append(e.last.bounds[:0], bounds...)
}

// OfferLastMatch adds those properties to RegExp, unless it has them. Adding them at once would slow the start of
// every VM, so it is called when a script first reads the global RegExp or makes a match.
func (e *Engine) OfferLastMatch() {
	if !e.last.offered {
		e.defineLastMatch()
	}
}

func (e *Engine) defineLastMatch() {
	last, empty := &e.last, e.vm.ToValue("").(goja.String)
	*last = lastMatch{text: empty, input: empty, bounds: []int{0, 0}, offered: true}
	ignore := e.function("", func(goja.FunctionCall) goja.Value { return goja.Undefined() })
	define := func(get func() goja.Value, set goja.Value, names ...string) {
		getter := e.function("get "+names[0], func(goja.FunctionCall) goja.Value { return get() })
		for _, name := range names {
			_ = e.class.DefineAccessorProperty(name, getter, set, goja.FLAG_TRUE, goja.FLAG_FALSE) // it may be frozen
		}
	}
	group := func(number int) goja.Value {
		if 2*number >= len(last.bounds) || last.bounds[2*number] < 0 {
			return empty
		}
		return last.text.Substring(last.bounds[2*number], last.bounds[2*number+1])
	}
	define(func() goja.Value { return last.input }, e.function("set input", func(call goja.FunctionCall) goja.Value {
		last.input = realm.Text(e.vm, call.Argument(0))
		return goja.Undefined()
	}), "input", "$_")
	define(func() goja.Value { return group(0) }, ignore, "lastMatch", "$&")
	define(func() goja.Value { return group(max(len(last.bounds)/2-1, 1)) }, ignore, "lastParen", "$+")
	define(func() goja.Value { return last.text.Substring(0, last.bounds[0]) }, ignore, "leftContext", "$`")
	define(func() goja.Value { return last.text.Substring(last.bounds[1], last.text.Length()) }, ignore,
		"rightContext", "$'")
	for number := 1; number <= 9; number++ {
		define(func() goja.Value { return group(number) }, ignore, "$"+strconv.Itoa(number))
	}
}
