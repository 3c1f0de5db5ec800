package resolve

import (
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// restoreScope joins the prologue and the body, and undoes esbuild's use of var for names that must not be read before
// their declaration (https://tc39.es/ecma262/#sec-let-and-const-declarations).
//
// For a top-level using, esbuild puts the statements in a try block and leaves the functions and exports outside it, so
// it turns every let and const into a var that they can see. Here the functions and exports move into the block.
func (s *splitter) restoreScope(prologue, body []ast.Statement) (all []ast.Statement, scope *ast.BlockStatement) {
	guard := s.disposingBlock(body)
	if guard == nil {
		for i, statement := range body {
			if name, _ := declared(statement); name != "" && name == s.module.Exports["default"].Name {
				body[i] = s.asWritten(statement)
			}
		}
		return append(prologue, body...), s.function.Body
	}
	for i, statement := range guard.List {
		guard.List[i] = s.asWritten(statement)
	}
	var inside []ast.Statement
	for _, statement := range slices.Concat(prologue, body) {
		_, isTry := statement.(*ast.TryStatement)
		if _, value := declared(statement); isTry || isHelper(statement) || isEmptyArray(value) {
			all = append(all, statement) // the finally block needs the helpers and the stack of resources
		} else {
			inside = append(inside, statement)
		}
	}
	guard.List = append(inside, guard.List...)
	return all, guard
}

func isEmptyArray(value ast.Expression) bool {
	array, ok := value.(*ast.ArrayLiteral)
	return ok && len(array.Value) == 0
}

// disposingBlock finds the try block that esbuild has written for a top-level using, or returns nil. Unlike one of the
// script's own, it has no "try" at its position in the source.
func (s *splitter) disposingBlock(body []ast.Statement) *ast.BlockStatement {
	for i, statement := range body {
		try, ok := statement.(*ast.TryStatement)
		if !ok || i == 0 || try.Finally == nil || len(try.Finally.List) == 0 {
			continue
		}
		_, stack := declared(body[i-1])
		_, last := declared(try.Finally.List[0])
		if last == nil {
			last = expressionOf(try.Finally.List[0])
		}
		call, ok := last.(*ast.CallExpression)
		if ok && isEmptyArray(stack) && isDisposer(nameOf(call.Callee)) && s.firstWords(try).next().text != "try" {
			return try.Body
		}
	}
	return nil
}

// isDisposer recognises the helper that disposes of resources. esbuild adds a number to its name if that is taken.
func isDisposer(name string) bool { return strings.TrimRight(name, "0123456789") == "__callDispose" }

// firstWords returns a scanner of the source at the start of a statement. The scanner is empty for a statement that
// esbuild has added.
func (s *splitter) firstWords(statement ast.Statement) *scanner {
	if offset, found := s.originOf(statement); found {
		return &scanner{text: s.source.Text, offset: offset}
	}
	return &scanner{}
}

// asWritten turns a var into the let or const that the source has there.
func (s *splitter) asWritten(statement ast.Statement) ast.Statement {
	variables, ok := statement.(*ast.VariableStatement)
	if !ok {
		return statement
	}
	words, kind := s.firstWords(statement), token.LET
	word := words.next().text
	if word == "export" {
		word = words.next().text
	}
	switch word {
	case "let", "class", "abstract", "default":
	case "const", "using", "await":
		kind = token.CONST
		if words.next().text == "enum" {
			return statement
		}
	default:
		return statement
	}
	for _, binding := range variables.List {
		if binding.Initializer == nil && kind == token.CONST { // one of the transform's own variables
			return statement
		}
	}
	s.lexical[variables.Var] = true
	return &ast.LexicalDeclaration{Idx: variables.Var, Token: kind, List: variables.List}
}
