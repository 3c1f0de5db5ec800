package jsvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/sennit/sennit/internal/js/repair"
)

// scopeHook names the global function through which a run hands over its top-level names. Each run has a scope of its
// own, so that two may declare the same constant. It starts by passing the hook a getter and a setter for each name,
// and when the run is over those become globals.
const scopeHook = "__sennitScope"

// scopeFunction adds the call of scopeHook to a wrapped script. If returnsValue is set, it also makes the function
// return the value of its last statement.
func (c *code) scopeFunction(function *ast.FunctionLiteral, returnsValue bool) {
	statements := function.Body.List
	if last := len(statements) - 1; returnsValue && last >= 0 {
		if last > 0 && c.lowered && isHelper(statements[last]) {
			last--
		}
		if value, ok := statements[last].(*ast.ExpressionStatement); ok && last >= repair.CountDirectives(statements) {
			statements[last] = returning(value, statements[last+1:])
			statements = statements[:last+1]
		} else if ok && (!c.lowered || value.Expression.(*ast.StringLiteral).Value != "use strict") {
			// A lone string is a directive, and a value too unless the transform has added it.
			statements = append(statements, returning(value, nil))
		}
	}
	c.scoped = append(lexicalNames(statements), varNames(function.DeclarationList)...)
	if c.lowered {
		c.scoped = slices.DeleteFunc(c.scoped, isHelperName)
	}
	function.Body.List = slices.Insert(statements, repair.CountDirectives(statements), handOver(c.scoped, nil)...)
}

// isHelper reports whether a statement declares a variable that the transform has added.
func isHelper(statement ast.Statement) bool {
	declaration, ok := statement.(*ast.VariableStatement)
	return ok && slices.ContainsFunc(repair.AppendBound(nil, declaration.List[0].Target), isHelperName)
}

func isHelperName(name string) bool { return strings.HasPrefix(name, "__") }

// returning makes a block that runs the statements in first, and then returns the value.
func returning(value *ast.ExpressionStatement, first []ast.Statement) ast.Statement {
	result := &ast.ReturnStatement{Return: value.Idx0(), Argument: value.Expression}
	return &ast.BlockStatement{LeftBrace: value.Idx0(), RightBrace: value.Idx0(),
		List: append(slices.Clone(first), result)}
}

// scopeSnippet gives a snippet its own scope. It uses a block, which unlike a function has the value of its last
// statement.
func (c *code) scopeSnippet(tree *ast.Program) {
	c.scoped, c.vars = lexicalNames(tree.Body), varNames(tree.DeclarationList)
	if c.scoped != nil {
		start := repair.CountDirectives(tree.Body)
		functions := map[string]bool{}
		for _, statement := range tree.Body {
			if declaration, ok := statement.(*ast.FunctionDeclaration); ok {
				functions[declaration.Function.Name.Name.String()] = true
			}
		}
		block := &ast.BlockStatement{LeftBrace: 1, RightBrace: 1,
			List: append(handOver(c.scoped, functions), tree.Body[start:]...)}
		tree.Body = append(tree.Body[:start:start], block)
	}
}

// handOver returns the statement that calls scopeHook. The names in early become globals at once, and not at the end of
// the run. A snippet's functions need that, so that code made by Function can call them.
func handOver(names []string, early map[string]bool) []ast.Statement {
	if len(names) == 0 {
		return nil
	}
	var accessors, earlyNames strings.Builder
	for i, name := range names {
		if early[name] {
			fmt.Fprintf(&earlyNames, `,"%s",%d`, name, i)
		}
	}
	for _, name := range names {
		fmt.Fprintf(&accessors, "() => %[1]s, function %[2]s(%[2]s) { %[1]s = %[2]s },", name, scopeHook)
	}
	// The call is written as a declaration, so that it does not become the block's value.
	tree, err := parse("", "const {} = "+scopeHook+"(["+accessors.String()+"]"+earlyNames.String()+")")
	if err != nil {
		return nil
	}
	return tree.Body
}

func lexicalNames(statements []ast.Statement) (names []string) {
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.FunctionDeclaration:
			names = repair.AppendBound(names, statement.Function.Name)
		case *ast.ClassDeclaration:
			names = repair.AppendBound(names, statement.Class.Name)
		case *ast.LexicalDeclaration:
			for _, binding := range statement.List {
				names = repair.AppendBound(names, binding.Target)
			}
		}
	}
	return names
}

func varNames(declarations []*ast.VariableDeclaration) (names []string) {
	for _, declaration := range declarations {
		for _, binding := range declaration.List {
			names = repair.AppendBound(names, binding.Target)
		}
	}
	return names
}

// takeScope is the function behind scopeHook. It takes the list of accessors, and then each early name with its index.
func (m *machine) takeScope(call goja.FunctionCall) goja.Value {
	m.scope, _ = call.Argument(0).(*goja.Object)
	for i := 1; m.scope != nil && i+1 < len(call.Arguments); i += 2 {
		m.publishName(m.scope, call.Arguments[i].String(), call.Arguments[i+1].ToInteger())
	}
	return call.Argument(0)
}

// declareVars declares a snippet's vars beforehand, since the language's own declaration would forbid a later
// const of the same name.
func (m *machine) declareVars(c *code) {
	for _, name := range c.vars {
		value := m.vm.Get(name)
		if value == nil {
			value = goja.Undefined()
		}
		// This fails only for a global that is fixed, such as NaN, where var does nothing either.
		_ = m.vm.GlobalObject().DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
	}
}

// publish makes globals of the names whose declarations the run has reached.
func (m *machine) publish(c *code) {
	scope := m.scope
	m.scope = nil
	if scope == nil {
		return
	}
	for i, name := range c.scoped {
		m.publishName(scope, name, int64(i))
	}
}

func (m *machine) publishName(scope *goja.Object, name string, index int64) {
	getter, setter := scope.GetIdx(2*index), scope.GetIdx(2*index+1)
	if get, ok := goja.AssertFunction(getter); ok {
		if _, err := get(nil); err == nil {
			m.published[name] = getter
			// This fails only for a global that is fixed, such as NaN.
			_ = m.vm.GlobalObject().DefineAccessorProperty(name, getter, setter, goja.FLAG_TRUE, goja.FLAG_TRUE)
		}
	}
}
