package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// In code that is not strict, a function that is declared in a block is also visible after the block:
// https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics
//
// goja keeps the function inside the block. The repair wraps the block in another, which declares a variable of the
// same name and a setter for it. The setter is needed because the function hides the variable in the inner block:
//
//	{ var f; const set = value => f = value; { function f() {} const {} = set(f) ?? 0 } }

// hoister collects the blocks to change from the nodes of a tree.
type hoister struct {
	blocks []block
}

// block is a statement with the functions that are hoisted from it.
type block struct {
	statement ast.Statement
	// slot is where the tree holds the statement. It is nil for a block, which can be changed in place.
	slot      *ast.Statement
	functions []*ast.FunctionDeclaration
	// inherited names the functions for which an enclosing block has already made setters.
	inherited []string
	// variables is the list of var declarations of the enclosing function or script.
	variables *[]*ast.VariableDeclaration
}

// visit must be called for each node of the tree, children first.
func (h *hoister) visit(node any) {
	switch node := node.(type) {
	case *ast.FunctionLiteral:
		h.visitFunction(node, node.ParameterList, node.Body, &node.DeclarationList)
	case *ast.ArrowFunctionLiteral:
		if body, ok := node.Body.(*ast.BlockStatement); ok {
			h.visitFunction(node, node.ParameterList, body, &node.DeclarationList)
		}
	case *ast.ClassLiteral:
		h.dropInside(node)
	case *ast.Program:
		h.visitBody(node, node.Body, nil, &node.DeclarationList)
	}
}

// dropInside forgets the blocks in strict code that has just been visited.
func (h *hoister) dropInside(strict ast.Node) {
	for last := len(h.blocks) - 1; last >= 0; last-- {
		if at := h.blocks[last].statement.Idx0(); at < strict.Idx0() || at >= strict.Idx1() {
			break
		}
		h.blocks = h.blocks[:last]
	}
}

func (h *hoister) visitFunction(
	function ast.Node, parameters *ast.ParameterList, body *ast.BlockStatement, variables *[]*ast.VariableDeclaration,
) {
	taken := AppendBound([]string{"arguments"}, parameters.Rest)
	for _, parameter := range parameters.List {
		taken = AppendBound(taken, parameter.Target)
	}
	h.visitBody(function, body.List, taken, variables)
}

func (h *hoister) visitBody(
	owner ast.Node, body []ast.Statement, taken []string, variables *[]*ast.VariableDeclaration,
) {
	if IsStrict(body) {
		h.dropInside(owner)
		return
	}
	s := search{hoister: h, variables: variables, taken: map[string]int{}}
	s.within(lexicalNames(taken, body), func() {
		for i := range body {
			s.statement(&body[i])
		}
	})
}

// lexicalNames appends what let, const and class declare.
func lexicalNames(names []string, statements []ast.Statement) []string {
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.ClassDeclaration:
			names = AppendBound(names, statement.Class.Name)
		case *ast.LexicalDeclaration:
			for _, binding := range statement.List {
				names = AppendBound(names, binding.Target)
			}
		}
	}
	return names
}

// search goes through the statements of one function.
type search struct {
	*hoister
	variables *[]*ast.VariableDeclaration
	// taken counts the scopes around the current statement that declare a name. A function is not hoisted past one.
	taken map[string]int
	// hoisted names the functions that are hoisted from those scopes. As in V8, they do not stop an inner function of
	// the same name from being hoisted too.
	hoisted []string
}

func (s *search) within(names []string, visit func()) {
	for _, name := range names {
		s.taken[name]++
	}
	visit()
	for _, name := range names {
		s.taken[name]--
	}
}

func (s *search) statement(slot *ast.Statement) {
	switch statement := (*slot).(type) {
	case *ast.BlockStatement:
		s.scope(statement, nil, statement.List)
	case *ast.SwitchStatement:
		lists := make([][]ast.Statement, len(statement.Body))
		for i, clause := range statement.Body {
			lists[i] = clause.Consequent
		}
		s.scope(statement, slot, lists...)
	case *ast.IfStatement:
		for _, branch := range []*ast.Statement{&statement.Consequent, &statement.Alternate} {
			if function, ok := (*branch).(*ast.FunctionDeclaration); ok { // it counts as a block of its own
				s.scope(function, branch, []ast.Statement{function})
			}
			s.statement(branch)
		}
	case *ast.TryStatement:
		s.try(statement)
	case *ast.ForStatement:
		var names []string
		if first, ok := statement.Initializer.(*ast.ForLoopInitializerLexicalDecl); ok {
			names = lexicalNames(nil, []ast.Statement{&first.LexicalDeclaration})
		}
		s.within(names, func() { s.statement(&statement.Body) })
	case *ast.ForInStatement:
		s.loop(statement.Into, &statement.Body)
	case *ast.ForOfStatement:
		s.loop(statement.Into, &statement.Body)
	case *ast.WhileStatement:
		s.statement(&statement.Body)
	case *ast.DoWhileStatement:
		s.statement(&statement.Body)
	case *ast.WithStatement:
		s.statement(&statement.Body)
	case *ast.LabelledStatement:
		s.statement(&statement.Statement)
	}
}

func (s *search) loop(into ast.ForInto, body *ast.Statement) {
	var names []string
	if declaration, ok := into.(*ast.ForDeclaration); ok {
		names = AppendBound(nil, declaration.Target)
	}
	s.within(names, func() { s.statement(body) })
}

func (s *search) try(statement *ast.TryStatement) {
	s.scope(statement.Body, nil, statement.Body.List)
	if catch := statement.Catch; catch != nil {
		s.within(AppendBound(nil, catch.Parameter), func() { s.scope(catch.Body, nil, catch.Body.List) })
	}
	if statement.Finally != nil {
		s.scope(statement.Finally, nil, statement.Finally.List)
	}
}

// scope notes the functions that one block or switch declares, and then searches its statements.
func (s *search) scope(statement ast.Statement, slot *ast.Statement, lists ...[]ast.Statement) {
	found := block{statement: statement, slot: slot, variables: s.variables, inherited: s.hoisted}
	var names []string
	for _, list := range lists {
		names = lexicalNames(names, list)
		for _, each := range list {
			declaration, ok := each.(*ast.FunctionDeclaration)
			switch {
			case !ok:
			case declaration.Function.Async || declaration.Function.Generator:
				names = append(names, nameOf(declaration))
			case s.taken[nameOf(declaration)] == 0:
				found.functions = append(found.functions, declaration)
			}
		}
	}
	if found.functions != nil {
		s.blocks, s.hoisted = append(s.blocks, found), slices.Concat(found.inherited, found.names())
		defer func() { s.hoisted = found.inherited }()
	}
	s.within(names, func() {
		for _, list := range lists {
			for i := range list {
				s.statement(&list[i])
			}
		}
	})
}

func nameOf(declaration *ast.FunctionDeclaration) string {
	return declaration.Function.Name.Name.String()
}

const setterPrefix = "__sennitHoist_"

// names lists the variables that the block needs, and that no block around it has.
func (b *block) names() (names []string) {
	for _, function := range b.functions {
		if name := nameOf(function); !slices.Contains(b.inherited, name) {
			names = append(names, name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// prelude is the source that goes before the block.
func (b *block) prelude() string {
	var source strings.Builder
	for _, name := range b.names() {
		fmt.Fprintf(&source, "var %[1]s;const %[2]s%[1]s=%[2]s=>%[1]s=%[2]s;", name, setterPrefix)
	}
	return source.String()
}

// assignment is the source that follows a function, and copies it to the variable. It is written as a declaration, so
// that it does not become the result of eval.
func assignment(function *ast.FunctionDeclaration) string {
	return fmt.Sprintf("const{}=%[2]s%[1]s(%[1]s)??0;", nameOf(function), setterPrefix)
}
