package jsvm

import (
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/repair"
)

// goja compiles the source given to eval and Function by itself. That source is checked on its way in, and its
// code is rewritten before it runs, as a file's is.

// rewriteHook names a global function that evaluated code calls first. goja compiles and runs such code in one step, so
// this is the earliest moment at which its instructions can be rewritten.
const rewriteHook = "__sennitRewrite"

// rewriteCall is put in front of the source. It is a declaration, so that it does not become the result of eval. It
// tests the hook's type, since inside a with statement an object may hide the name.
const rewriteCall = "var{}=typeof " + rewriteHook + `=="function"&&` + rewriteHook + "();"

// checkOnly is a private signal to our wrapper of eval. Passed as this, it makes the wrapper return the checked source
// instead of running it. That lets an instruction, which all VMs share, reach the machine that runs it. No script can
// get this symbol.
var checkOnly = goja.NewSymbol("check only")

// directEval wraps the instruction for a direct call of eval. goja runs such a call without calling the function, so
// our wrapper of the function would not see the source.
type directEval struct {
	stock     private.Instruction
	arguments int
	strict    bool
}

func (d *directEval) Exec(m *private.Machine) {
	if eval := private.EvalOf(m.Runtime()); d.arguments > 0 && *m.Operand(d.arguments) == goja.Value(eval) {
		source := *m.Operand(d.arguments - 1)
		args := []goja.Value{source, m.Runtime().ToValue(d.strict)}
		source = (*private.BodyOf(eval))(goja.FunctionCall{This: checkOnly, Arguments: args})
		*m.Operand(d.arguments - 1) = source
	}
	d.stock.Exec(m)
}

// coroutineSamples makes a generator function and an async one, which is the only way to reach their classes.
var coroutineSamples = goja.MustCompile("", "[function* () {}, async function () {}]", false)

// watchCoroutines wraps the constructors of those two classes, which compile source as Function does, and limits how
// deeply generators nest.
func (m *machine) watchCoroutines() {
	samples, err := m.vm.RunProgram(coroutineSamples)
	realm.Must(err)
	for i, keywords := range []string{"function*", "async function"} {
		prototype := samples.(*goja.Object).GetIdx(int64(i)).(*goja.Object).Prototype()
		m.watchConstructor(prototype.Get("constructor").(*goja.Object), keywords)
		if generators, ok := prototype.Get("prototype").(*goja.Object); ok && keywords == "function*" {
			m.guard.BoundGenerators(generators)
		}
	}
}

// watchEvals wraps eval and Function.
func (m *machine) watchEvals() {
	body := private.BodyOf(m.vm.GlobalObject().Get("eval").(*goja.Object))
	stock := *body
	*body = func(call goja.FunctionCall) goja.Value {
		source := call.Argument(0)
		if text, ok := source.(goja.String); ok {
			source = m.checkEval(text, call.This == goja.Value(checkOnly) && call.Argument(1).ToBoolean())
		}
		if call.This == goja.Value(checkOnly) {
			return source
		}
		return stock(goja.FunctionCall{Arguments: []goja.Value{source}})
	}
	m.watchConstructor(m.vm.GlobalObject().Get("Function").(*goja.Object), "function")
}

// watchConstructor wraps a class that compiles functions. keywords is how their source begins.
func (m *machine) watchConstructor(class *goja.Object, keywords string) {
	body, construct := private.BodyOf(class), private.ConstructOf(class)
	stockBody, stockConstruct := *body, *construct
	*body = func(call goja.FunctionCall) goja.Value {
		call.Arguments = m.checkFunction(keywords, call.Arguments)
		return rewritten(stockBody(call).(*goja.Object))
	}
	*construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object {
		return rewritten(stockConstruct(m.checkFunction(keywords, args), newTarget))
	}
}

func rewritten(function *goja.Object) *goja.Object {
	if program := private.ProgramOf(function); program != nil {
		rewriteCode(program)
	}
	return function
}

// checkFunction takes the parameters and the body of a new function, and returns them as strings, repaired.
func (m *machine) checkFunction(keywords string, args []goja.Value) []goja.Value {
	if len(args) == 0 {
		return args
	}
	args = slices.Clone(args)
	texts := make([]string, len(args))
	for i, arg := range args {
		args[i] = realm.Text(m.vm, arg)
		texts[i] = m.checkedText(args[i].(goja.String))
	}
	const opening, closing = "\n){", "\n})"
	start, last := "("+keywords+"(", len(args)-1
	parameters := strings.Join(texts[:last], ",")
	if !repair.NeedsScan(parameters + opening + texts[last]) {
		return args
	}
	head := start + parameters + opening
	text := head + texts[last] + closing
	found, tree := m.checkSource(text)
	if tree == nil {
		return args // which goja refuses in its own words
	}
	if body, changed := found.Edit(tree, text, len(head), len(text)-len(closing), false); changed {
		args[last] = m.vm.ToValue(body)
	}
	if edited, changed := found.Edit(tree, text, len(start), len(start)+len(parameters), false); changed {
		return []goja.Value{m.vm.ToValue(edited), args[last]}
	}
	return args
}

// checkEval returns the source that eval should run. strict says that the calling code makes it strict.
func (m *machine) checkEval(source goja.String, strict bool) goja.String {
	// A source with none of these has no instruction that needs replacing.
	text := m.checkedText(source)
	if !strings.ContainsAny(text, "+-*<>`") && !strings.Contains(text, "...") && !strings.Contains(text, "eval") &&
		!strings.Contains(text, "async") && !repair.NeedsScan(text) {
		return source
	}
	found, tree := m.checkSource(text)
	if tree == nil {
		return source // which goja refuses in its own words
	}
	if edited, changed := found.Edit(tree, text, 0, len(text), strict); changed {
		source = m.vm.ToValue(edited).(goja.String)
	}
	start := rewriteCall
	if strings.HasPrefix(text, "#!") {
		start += "//"
	}
	if repair.IsStrict(tree.Body) {
		start = `"use strict";` + start
	}
	return m.vm.ToValue(start).(goja.String).Concat(source)
}

// checkedText refuses a source that is too long. It returns the text that goja would parse, in which a lone surrogate
// is an escape.
func (m *machine) checkedText(source goja.String) string {
	if source.Length() > max(m.engine.MaxSource, repair.MaxNesting) {
		m.guard.Refuse("the source to evaluate is past the limit of %d bytes", m.engine.MaxSource)
	}
	return realm.EscapeLoneSurrogates(source, `\u%04x`).String()
}

// checkSource parses a source, and refuses it if it is past a limit. The tree is nil if there is a syntax error.
func (m *machine) checkSource(text string) (*repair.Scan, *ast.Program) {
	tree, err := parse("", text)
	found := repair.ScanTree(tree, err, text)
	if found.ExceededLimit != "" {
		m.guard.Refuse("%s", found.ExceededLimit)
	}
	if err != nil {
		return nil, nil
	}
	if found.Invalid != nil {
		panic(realm.Realm{VM: m.vm}.NewError("SyntaxError", found.Invalid.Message))
	}
	return &found, tree
}

// rewriteCaller is the function behind rewriteHook.
func (m *machine) rewriteCaller(goja.FunctionCall) goja.Value {
	// Other code has been rewritten already, and other VMs may be running it.
	if program := private.CallingProgram(m.vm); program != nil && private.SourceOf(program).Name() == "<eval>" {
		rewriteCode(program)
	}
	return m.vm.ToValue(true)
}
