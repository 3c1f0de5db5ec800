package jsvm

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// maxNesting bounds the depth of a syntax tree. goja's compiler recurses over it, in
// quadratic time, and its parser does not count chains such as x+x+x.
const maxNesting = 5000

// checkHook is the global through which source passes on its way to eval or Function.
const checkHook = "__sennitCheck"

var tooDeepMessage = fmt.Sprintf("the source is nested more than %d deep; split the expression into several statements",
	maxNesting)

func tooDeep(name string) *script.Error {
	return &script.Error{Code: fault.Limit, File: name, Message: tooDeepMessage}
}

type treeScan struct{ tooDeep, await bool }

// scanTree scans the syntax tree for its depth and for await, and routes the source given to eval and Function
// through checkHook. Replacing eval itself would lose the caller's scope.
func scanTree(tree *ast.Program, err error, text string) (found treeScan) {
	if list, ok := err.(parser.ErrorList); ok {
		for _, each := range list {
			found.tooDeep = found.tooDeep || strings.Contains(each.Message, "Maximum nesting depth")
		}
	}
	mentions := func(word string) bool { return strings.Contains(text, word) }
	if tree != nil && (len(text) > maxNesting || slices.ContainsFunc([]string{"await", "eval", "Function"}, mentions)) {
		found.walk(reflect.ValueOf(tree.Body), 0)
	}
	return found
}

var declarationList = reflect.TypeFor[[]*ast.VariableDeclaration]()

func (f *treeScan) walk(node reflect.Value, depth int) {
	f.tooDeep = f.tooDeep || depth > maxNesting
	if f.tooDeep {
		return
	}
	switch node.Kind() {
	case reflect.Interface:
		f.walk(node.Elem(), depth)
	case reflect.Pointer:
		if !node.IsNil() && node.CanInterface() {
			f.walk(node.Elem(), depth+1)
			f.visit(node.Interface())
		}
	case reflect.Struct:
		for i := range node.NumField() {
			f.walk(node.Field(i), depth)
		}
	case reflect.Slice:
		if node.Type() == declarationList { // it repeats nodes of the body
			return
		}
		for i := range node.Len() {
			f.walk(node.Index(i), depth)
		}
	}
}

func (f *treeScan) visit(node any) {
	switch node := node.(type) {
	case *ast.Identifier:
		f.await = f.await || node.Name == "await"
	case *ast.CallExpression:
		checkArgument(node.Callee, node.ArgumentList)
	case *ast.NewExpression:
		checkArgument(node.Callee, node.ArgumentList)
	}
}

func checkArgument(callee ast.Expression, args []ast.Expression) {
	name, ok := callee.(*ast.Identifier)
	if !ok || len(args) == 0 || name.Name != "eval" && name.Name != "Function" {
		return
	}
	last := &args[len(args)-1]
	if _, spread := (*last).(*ast.SpreadElement); !spread {
		*last = &ast.CallExpression{
			Callee: &ast.Identifier{Name: checkHook, Idx: name.Idx}, ArgumentList: []ast.Expression{*last},
			LeftParenthesis: name.Idx, RightParenthesis: name.Idx,
		}
	}
}

func (m *machine) checkSource(call goja.FunctionCall) goja.Value {
	if given, ok := call.Argument(0).(goja.String); ok && given.Length() > maxNesting {
		if given.Length() > m.engine.maxSource {
			m.binding.Throw(fault.New(fault.Limit, "the source to evaluate is past the limit of %d bytes", m.engine.maxSource))
		}
		text := plainStart + given.String() + wrapperEnd
		if tree, err := parse("", text); scanTree(tree, err, text).tooDeep {
			m.binding.Throw(fault.New(fault.Limit, "%s", tooDeepMessage))
		}
	}
	return call.Argument(0)
}
