package jsvm

import (
	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/jslayout"
	"github.com/sennit/sennit/runtime/jsvm/internal/surrogates"
)

// maxRewrites bounds the memory of the rewritten patterns that a VM keeps.
const maxRewrites = 256

// regExpRepairs fixes a regular expression as it is used, which covers every way of making one.
type regExpRepairs struct {
	vm *goja.Runtime
	// rewrites caches compiled patterns, since a literal is a new object each time it is evaluated.
	rewrites map[patternKey]*regexp2.Regexp
}

type patternKey struct {
	source  string
	options regexp2.RegexOptions
}

func repairRegExps(vm *goja.Runtime, constructor *goja.Object) {
	repairs := &regExpRepairs{vm: vm}
	prototype := constructor.Get("prototype").(*goja.Object)
	for _, method := range []goja.Value{
		prototype.Get("exec"), prototype.Get("test"), prototype.GetSymbol(goja.SymMatch),
		prototype.GetSymbol(goja.SymReplace), prototype.GetSymbol(goja.SymSearch), prototype.GetSymbol(goja.SymSplit),
	} {
		body := jslayout.BodyOf(method.(*goja.Object))
		stock := *body
		*body = func(call goja.FunctionCall) goja.Value {
			repairs.prepare(call.This)
			return stock(call)
		}
	}
	// split may construct a copy and match with it directly.
	construct := jslayout.ConstructOf(constructor)
	stock := *construct
	*construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
		made := stock(args, newTarget)
		repairs.prepare(made)
		return made
	}
}

func (r *regExpRepairs) prepare(value goja.Value) {
	pattern := jslayout.PatternOf(value)
	if pattern == nil {
		return
	}
	pattern.CompareSubjectByAddress()
	source := pattern.TakeSource()
	if !surrogates.MayOccur(source) {
		return
	}
	key := patternKey{source, pattern.Options()}
	compiled, known := r.rewrites[key]
	if !known {
		if rewritten := surrogates.Rewrite(source, key.options&regexp2.Unicode != 0); rewritten != source {
			var err error
			compiled, err = regexp2.Compile(rewritten, key.options)
			if err != nil {
				panic(r.vm.NewTypeError("cannot match the surrogates in this regular expression: %v", err))
			}
		}
		if r.rewrites == nil || len(r.rewrites) >= maxRewrites {
			r.rewrites = map[patternKey]*regexp2.Regexp{}
		}
		r.rewrites[key] = compiled
	}
	if compiled != nil {
		pattern.SetMatcher(compiled)
	}
}
