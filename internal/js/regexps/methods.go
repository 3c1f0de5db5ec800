package regexps

import (
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

func (e *Engine) text(value goja.Value) goja.String { return private.Flatten(realm.Text(e.vm, value)) }

// operands returns a method's RegExp and its subject as a string. The RegExp is nil if it is not a standard one, and
// the caller must then pass call on to the stock method. The subject in call has been replaced by the string, so that
// it is not converted twice.
func (e *Engine) operands(call *goja.FunctionCall) (*private.RegExpObject, goja.String) {
	regExp := private.RegExpOf(call.This)
	if regExp == nil {
		return nil, nil
	}
	text := e.text(call.Argument(0))
	if !regExp.IsStandard() {
		call.Arguments = []goja.Value{text, call.Argument(1)}
		return nil, nil
	}
	return regExp, text
}

// toLength is the language's ToLength, limited to the size of an int.
func toLength(value goja.Value) int {
	return int(min(max(realm.OrUndefined(value).ToNumber().ToInteger(), 0), math.MaxInt))
}

// next is the part of RegExpBuiltinExec that matches and moves lastIndex. The bounds are empty if there is no match.
// They are valid only until script code runs, since the next match reuses their memory.
func (e *Engine) next(regExp *private.RegExpObject, text goja.String) (p *pattern, bounds []int) {
	position := toLength(regExp.LastIndex())
	p, sticky := e.patternOf(regExp), regExp.Pattern.Sticky
	moves := regExp.Pattern.Global || sticky
	if !moves {
		position = 0
	}
	if position <= text.Length() {
		bounds = e.find(p.bounds[:0], p, e.subjectFor(p, text), position, 1, sticky)
		p.bounds = bounds
		e.noteMatch(text, bounds)
	}
	if moves {
		end := 0
		if len(bounds) > 0 {
			end = bounds[1]
		}
		regExp.SetLastIndex(e.vm.ToValue(end))
	}
	return p, bounds
}

func (e *Engine) builtinExec(regExp *private.RegExpObject, text goja.String) goja.Value {
	p, bounds := e.next(regExp, text)
	if len(bounds) == 0 {
		return goja.Null()
	}
	captures := appendCaptures(make([]goja.Value, 0, 8), text, bounds)
	match := e.maker.MatchArray(captures, e.vm.ToValue(bounds[0]), text, namedGroups(e.vm, p.names, captures))
	if p.hasIndices {
		define(match, "indices", e.indices(p, bounds))
	}
	return match
}

// indices is https://tc39.es/ecma262/#sec-makematchindicesindexpairarray.
func (e *Engine) indices(p *pattern, bounds []int) *goja.Object {
	pairs := make([]goja.Value, p.groups)
	for i := range pairs {
		if pairs[i] = goja.Undefined(); bounds[2*i] >= 0 {
			pairs[i] = e.maker.ShortArray([]goja.Value{e.vm.ToValue(bounds[2*i]), e.vm.ToValue(bounds[2*i+1])})
		}
	}
	indices := e.maker.ShortArray(pairs)
	define(indices, "groups", namedGroups(e.vm, p.names, pairs))
	return indices
}

// define adds a property to a new object, without running a setter that it inherits.
func define(object *goja.Object, name string, value goja.Value) {
	realm.Must(object.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE))
}

func (e *Engine) execMethod(stock native, call goja.FunctionCall) goja.Value {
	if regExp := private.RegExpOf(call.This); regExp != nil {
		return e.builtinExec(regExp, e.text(call.Argument(0)))
	}
	return stock(call) // which refuses it
}

func (e *Engine) test(stock native, call goja.FunctionCall) goja.Value {
	regExp, text := e.operands(&call)
	if regExp == nil {
		return stock(call)
	}
	_, bounds := e.next(regExp, text)
	return e.vm.ToValue(len(bounds) > 0)
}

func (e *Engine) search(stock native, call goja.FunctionCall) goja.Value {
	regExp, text := e.operands(&call)
	if regExp == nil {
		return stock(call)
	}
	p := e.patternOf(regExp)
	if p.bounds = e.find(p.bounds[:0], p, e.subjectFor(p, text), 0, 1, regExp.Pattern.Sticky); len(p.bounds) == 0 {
		return e.vm.ToValue(-1)
	}
	e.noteMatch(text, p.bounds)
	return e.vm.ToValue(p.bounds[0])
}

// add appends to a list, within the limit on its size.
func (e *Engine) add(items []goja.Value, item goja.Value) []goja.Value {
	e.limits.Check(float64(len(items)+1) * slotSize)
	return append(items, item)
}

func (e *Engine) match(stock native, call goja.FunctionCall) goja.Value {
	regExp, text := e.operands(&call)
	if regExp == nil {
		call.This = e.forGeneralCode(call.This)
		result := stock(call)
		e.limits.Check(float64(len(private.Elements(result))) * slotSize)
		return result
	}
	if !regExp.Pattern.Global {
		return e.builtinExec(regExp, text)
	}
	regExp.SetLastIndex(e.vm.ToValue(0))
	var items []goja.Value
	e.eachMatch(e.patternOf(regExp), text, regExp.Pattern.Sticky, func(bounds []int) bool {
		items = e.add(items, text.Substring(bounds[0], bounds[1]))
		return true
	})
	if items == nil {
		return goja.Null()
	}
	return e.maker.ShortArray(items)
}

// matchAll is goja's, whose iterator steps over a whole code point only under the flag u.
func (e *Engine) matchAll(stock native, call goja.FunctionCall) goja.Value {
	iterator := stock(call).(*goja.Object)
	if regExp := private.RegExpOf(call.This); regExp != nil && hasNoted(regExp.Pattern, "v") {
		private.StepByCodePoint(iterator)
	}
	return iterator
}

func (e *Engine) replace(stock native, call goja.FunctionCall) goja.Value {
	regExp, text := e.operands(&call)
	var r replacer
	if regExp != nil {
		r = newReplacer(e.vm, e.limits, text, call.Argument(1))
		if r.function == nil && !regExp.IsStandard() { // converting the replacement has changed it
			regExp, call.Arguments = nil, []goja.Value{text, r.template}
		}
	}
	if regExp == nil {
		call.This = e.forGeneralCode(call.This)
		result := stock(call)
		e.limits.Check(float64(result.(goja.String).Length()))
		return result
	}
	if regExp.Pattern.Global {
		regExp.SetLastIndex(e.vm.ToValue(0))
		p := e.patternOf(regExp)
		e.eachMatch(p, text, regExp.Pattern.Sticky, func(bounds []int) bool {
			r.replace(bounds, p.names)
			return true
		})
	} else if p, bounds := e.next(regExp, text); len(bounds) > 0 {
		r.replace(bounds, p.names)
	}
	return r.result()
}

func (e *Engine) split(stock native, call goja.FunctionCall) goja.Value {
	splitter, ok := call.This.(*goja.Object)
	if !ok {
		return stock(call) // which refuses it
	}
	text, byCodePoint := e.text(call.Argument(0)), false
	regExp := private.RegExpOf(splitter)
	if species := e.speciesOf(splitter); species != e.class || regExp == nil || !regExp.IsStandard() {
		flags := e.text(realm.OrUndefined(splitter.Get("flags"))).String()
		byCodePoint = strings.ContainsAny(flags, "uv")
		if !strings.Contains(flags, "y") {
			flags += "y"
		}
		var err error
		splitter, err = e.vm.New(species, splitter, e.vm.ToValue(flags))
		realm.Must(err)
		regExp = private.RegExpOf(splitter)
	}
	var p *pattern
	if regExp != nil && regExp.IsStandard() {
		p = e.patternOf(regExp) // before the limit is converted, which may compile another
	}
	s := splitting{engine: e, text: text, wanted: toCount(call.Argument(1))}
	switch {
	case s.wanted == 0:
	case p != nil:
		s.bySearch(p)
	default:
		s.byExec(splitter, byCodePoint)
	}
	return e.maker.ShortArray(s.items)
}

// toCount converts the limit of split. It is the language's ToUint32, except that undefined means no limit.
func toCount(limit goja.Value) uint32 {
	if goja.IsUndefined(limit) {
		return math.MaxUint32
	}
	if count := math.Mod(limit.ToNumber().ToFloat(), 1<<32); !math.IsNaN(count) {
		return uint32(int64(count))
	}
	return 0
}

// speciesOf is the language's SpeciesConstructor, with RegExp as the default.
func (e *Engine) speciesOf(object *goja.Object) *goja.Object {
	class := realm.OrUndefined(object.Get("constructor"))
	if goja.IsUndefined(class) {
		return e.class
	}
	if owner, ok := class.(*goja.Object); ok {
		species := realm.OrUndefined(owner.GetSymbol(goja.SymSpecies))
		if species == e.class || goja.IsUndefined(species) || goja.IsNull(species) {
			return e.class
		}
		if _, ok := goja.AssertConstructor(species); ok {
			return species.(*goja.Object)
		}
	}
	panic(e.vm.NewTypeError("Value is not a constructor"))
}

// splitting is the state of one split.
type splitting struct {
	engine *Engine
	text   goja.String
	items  []goja.Value
	// wanted is how many more items the limit allows, and start is where the next piece begins.
	wanted uint32
	start  int
}

func (s *splitting) add(item goja.Value) {
	if s.wanted > 0 {
		s.items = s.engine.add(s.items, item)
		s.wanted--
	}
}

// bySearch splits at the matches of a standard pattern, which it finds with one search.
func (s *splitting) bySearch(p *pattern) {
	length, matchesEmptyText := s.text.Length(), false
	s.engine.eachMatch(p, s.text, false, func(bounds []int) bool {
		matchesEmptyText = length == 0
		if bounds[1] != s.start && bounds[0] < length {
			s.add(s.text.Substring(s.start, bounds[0]))
			for _, capture := range appendCaptures(make([]goja.Value, 0, 8), s.text, bounds[2:]) {
				s.add(capture)
			}
			s.start = bounds[1]
		}
		return s.wanted > 0
	})
	if !matchesEmptyText {
		s.add(s.text.Substring(s.start, length))
	}
}

// byExec splits as the specification describes, with a call of exec at each position, for a script that has replaced
// it.
func (s *splitting) byExec(splitter *goja.Object, byCodePoint bool) {
	e, length := s.engine, s.text.Length()
	if length == 0 && e.regExpExec(splitter, s.text) != nil {
		return
	}
	for position := 0; position < length && s.wanted > 0; {
		e.limits.Poll()
		realm.Must(splitter.Set("lastIndex", position))
		match, end := e.regExpExec(splitter, s.text), s.start
		if match != nil {
			end = min(toLength(splitter.Get("lastIndex")), length)
		}
		if end == s.start {
			position = advance(s.text, position, byCodePoint)
			continue
		}
		if s.add(s.text.Substring(s.start, position)); s.wanted == 0 {
			return
		}
		for i, count := 1, toLength(match.Get("length")); i < count && s.wanted > 0; i++ {
			s.add(realm.OrUndefined(match.GetIdx(int64(i))))
		}
		s.start, position = end, end
	}
	s.add(s.text.Substring(s.start, length))
}

// regExpExec calls the object's own exec, and returns nil for null.
func (e *Engine) regExpExec(regExp *goja.Object, text goja.String) *goja.Object {
	exec := realm.AsNative(regExp.Get("exec"))
	if exec == nil {
		exec = e.exec
	}
	result := exec(goja.FunctionCall{This: regExp, Arguments: []goja.Value{text}})
	match, ok := result.(*goja.Object)
	if !ok && !goja.IsNull(result) {
		panic(e.vm.NewTypeError("RegExp exec method returned something other than an Object or null"))
	}
	return match
}
