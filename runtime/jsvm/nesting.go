package jsvm

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/regexps"
	"github.com/sennit/sennit/internal/js/repair"
	"github.com/sennit/sennit/runtime/script"
)

// maxNesting bounds the depth of a syntax tree. goja's compiler recurses over it, in
// quadratic time, and its parser does not count chains such as x+x+x.
const maxNesting = 5000

var tooDeepMessage = fmt.Sprintf("the source is nested more than %d deep; split the expression into several statements",
	maxNesting)

type treeScan struct {
	// excess says which limit the source is past, if any.
	excess string
	await  bool
	// unfolded holds the numbers that are no longer constants.
	unfolded []*ast.NumberLiteral
	blocks   repair.Hoister
}

func (f *treeScan) refusal(name string) *script.Error {
	return &script.Error{Code: fault.Limit, File: name, Message: f.excess}
}

// needsScan is a quick test that is true of every source in which scanTree would find something.
func needsScan(text string) bool {
	return len(text) > maxNesting || strings.Contains(text, "await") || strings.Contains(text, "function") ||
		strings.Contains(text, "**") || strings.Contains(text, "<<") || strings.Contains(text, ">>")
}

// scanTree looks for await, for functions in blocks, and for what goja could not be stopped from compiling.
func scanTree(tree *ast.Program, err error, text string) (found treeScan) {
	if list, ok := err.(parser.ErrorList); ok {
		for _, each := range list {
			if strings.Contains(each.Message, "Maximum nesting depth") {
				found.excess = tooDeepMessage
			}
		}
	}
	if tree != nil && needsScan(text) {
		found.blocks.Bound = appendBound
		if found.walk(reflect.ValueOf(tree.Body), 0); found.excess == "" {
			found.blocks.Visit(tree)
		}
	}
	return found
}

var declarationList = reflect.TypeFor[[]*ast.VariableDeclaration]()

func (f *treeScan) walk(node reflect.Value, depth int) {
	if depth > maxNesting {
		f.excess = tooDeepMessage
	}
	if f.excess != "" {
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
	if f.excess == "" {
		f.blocks.Visit(node)
	}
	switch node := node.(type) {
	case *ast.Identifier:
		f.await = f.await || node.Name == "await"
	case *ast.RegExpLiteral:
		if f.excess == "" {
			f.excess = regexps.Excess(node.Pattern)
		}
	case *ast.BinaryExpression:
		grows := node.Operator == token.EXPONENT || node.Operator == token.SHIFT_LEFT || node.Operator == token.SHIFT_RIGHT
		if grows && f.excess == "" && (!isSmallBigInt(node.Left) || !isSmallBigInt(node.Right)) {
			f.unfold(&node.Right, node.Operator == token.EXPONENT && !isExactPower(node))
		}
	}
}

// isSmallBigInt is true of a literal that is safe on both sides of a power.
func isSmallBigInt(expression ast.Expression) bool {
	const maxBits = 12
	number := bigIntIn(expression)
	return number != nil && number.BitLen() <= maxBits
}

func bigIntIn(expression ast.Expression) *big.Int {
	literal, ok := expression.(*ast.NumberLiteral)
	if !ok {
		return nil
	}
	number, _ := literal.Value.(*big.Int)
	return number
}

// unfold turns each BigInt in an operand into (0, n). goja works out an expression of constants as it compiles,
// where no limit applies. With numbers it does so for those too, whose power goja would get wrong there.
func (f *treeScan) unfold(operand *ast.Expression, numbers bool) {
	switch node := (*operand).(type) {
	case *ast.UnaryExpression:
		f.unfold(&node.Operand, numbers)
	case *ast.BinaryExpression:
		f.unfold(&node.Left, numbers)
		f.unfold(&node.Right, numbers)
	case *ast.NumberLiteral:
		if numbers || bigIntIn(node) != nil {
			zero := &ast.NumberLiteral{Idx: node.Idx, Literal: "0", Value: int64(0)}
			*operand = &ast.SequenceExpression{Sequence: []ast.Expression{zero, node}}
			f.unfolded = append(f.unfolded, node)
		}
	}
}
