package regexps

import (
	"errors"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// compiler is one of goja's three ways to compile a pattern: RegExp with new, RegExp without, and the method compile.
// It returns the RegExp.
type compiler func(source, flags goja.Value) goja.Value

func compilerOf(stock native, this goja.Value) compiler {
	return func(source, flags goja.Value) goja.Value {
		return stock(goja.FunctionCall{This: this, Arguments: []goja.Value{source, flags}})
	}
}

// isForGoja reports whether the arguments are plainly a pattern that goja can compile by itself, within the limits.
func (e *Engine) isForGoja(call goja.FunctionCall) bool {
	source, flags := call.Argument(0), call.Argument(1)
	if _, isObject := source.(*goja.Object); isObject {
		return goja.IsUndefined(flags) && private.RegExpOf(source) != nil // goja copies it, note and all
	}
	CheckSize(e.limits, source)
	letters, isText := flags.(goja.String)
	return goja.IsUndefined(flags) || isText && !HasAddedFlag(letters.String())
}

// newRegExp wraps new RegExp.
func (e *Engine) newRegExp(args []goja.Value, newTarget *goja.Object) *goja.Object {
	call := goja.FunctionCall{Arguments: args}
	if e.isForGoja(call) {
		return e.construct(args, newTarget)
	}
	return e.create(call, isRegExp(call.Argument(0)), func(source, flags goja.Value) goja.Value {
		return e.construct([]goja.Value{source, flags}, newTarget)
	}).(*goja.Object)
}

// callRegExp wraps RegExp without new.
func (e *Engine) callRegExp(stock native, call goja.FunctionCall) goja.Value {
	if e.isForGoja(call) {
		return stock(call)
	}
	source := call.Argument(0)
	like := isRegExp(source)
	if like && goja.IsUndefined(call.Argument(1)) && source.(*goja.Object).Get("constructor") == goja.Value(e.class) {
		return source
	}
	return e.create(call, like, compilerOf(stock, call.This))
}

// compile wraps the method of that name.
func (e *Engine) compile(stock native, call goja.FunctionCall) goja.Value {
	if private.RegExpOf(call.This) == nil || private.RegExpOf(call.Argument(0)) != nil || e.isForGoja(call) {
		return stock(call)
	}
	source := e.textOrEmpty(call.Argument(0))
	return e.initialize(source, e.textOrEmpty(call.Argument(1)).String(), compilerOf(stock, call.This))
}

// isRegExp is https://tc39.es/ecma262/#sec-isregexp.
func isRegExp(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	if !ok {
		return false
	}
	if matcher := realm.OrUndefined(object.GetSymbol(goja.SymMatch)); !goja.IsUndefined(matcher) {
		return matcher.ToBoolean()
	}
	return private.RegExpOf(object) != nil
}

func (e *Engine) textOrEmpty(value goja.Value) goja.String {
	if value == nil || goja.IsUndefined(value) {
		value = e.vm.ToValue("")
	}
	return e.text(value)
}

// create reads the arguments as https://tc39.es/ecma262/#sec-regexp-pattern-flags says. like is what isRegExp has said
// of the first.
func (e *Engine) create(call goja.FunctionCall, like bool, stock compiler) goja.Value {
	source, flags := call.Argument(0), call.Argument(1)
	if original := private.RegExpOf(source); original != nil {
		compiled, text := original.Pattern, original.Source
		if letters := e.text(flags).String(); letters != flagsOf(compiled) {
			return e.initialize(text, letters, stock)
		}
		// Each call of matchAll makes such a copy, so it is not compiled again.
		made := stock(goja.Undefined(), goja.Undefined())
		private.RegExpOf(made).Pattern, private.RegExpOf(made).Source = compiled, text
		return made
	}
	if like {
		object := source.(*goja.Object)
		if source = object.Get("source"); goja.IsUndefined(flags) {
			flags = object.Get("flags")
		}
	}
	text := e.textOrEmpty(source)
	return e.initialize(text, e.textOrEmpty(flags).String(), stock)
}

// initialize compiles a pattern with any flags.
func (e *Engine) initialize(source goja.String, flags string, stock compiler) goja.Value {
	CheckSize(e.limits, source)
	stockFlags, err := withoutAddedFlags(flags)
	pattern := goja.Value(source)
	if err == nil && strings.Contains(flags, "v") {
		var translated string
		translated, err = translate(decode(source, true).runes, flags)
		pattern = e.vm.ToValue(translated)
	}
	if _, tooLarge := errors.AsType[TooLarge](err); tooLarge {
		e.limits.Refuse("%s", err)
	} else if err != nil {
		panic(realm.Realm{VM: e.vm}.NewError("SyntaxError", err.Error()))
	}
	made := stock(pattern, e.vm.ToValue(stockFlags))
	if regExp := private.RegExpOf(made); HasAddedFlag(flags) {
		regExp.Source, regExp.Pattern.Src = source, note(flags, "")+regExp.Pattern.Src
	}
	return made
}
