package repair

import (
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"

	"github.com/sennit/sennit/internal/js/regexps"
)

// MaxNesting bounds the depth of a syntax tree. goja's compiler recurses over it, in
// quadratic time, and its parser does not count chains such as x+x+x.
const MaxNesting = 5000

var tooDeepMessage = fmt.Sprintf("the source is nested more than %d deep; split the expression into several statements",
	MaxNesting)

// Scan is what ScanTree has found in a syntax tree.
type Scan struct {
	// ExceededLimit is a message that says which limit the source is past, or "" if it is safe to compile.
	ExceededLimit string
	// Invalid is the error of a regular expression with a flag that goja lacks, and so cannot check.
	Invalid *goja.CompilerSyntaxError
	// Await says that the source uses await as a name. goja reads a top-level await (x) as a call of a function.
	Await bool
	// unfolded holds the literals that unfold has hidden from goja's constant folding.
	unfolded []*ast.NumberLiteral
	// lowered holds the regular expressions that have been rewritten without such a flag.
	lowered []edit
	hoister
}

// edit replaces some bytes of a source, or none, with a text.
type edit struct {
	at      file.Idx
	removed int
	text    string
}

// NeedsScan is a quick test that is true of every source in which ScanTree would find something.
func NeedsScan(text string) bool {
	return len(text) > MaxNesting || strings.Contains(text, "await") || strings.Contains(text, "function") ||
		strings.Contains(text, "**") || strings.Contains(text, "<<") || strings.Contains(text, ">>") ||
		regexps.MayHaveAddedFlag(text)
}

// ScanTree takes the results of parsing text, and looks for await, for functions in blocks, and for anything whose
// compilation could not be stopped. It changes the tree so that goja folds no dangerous or inexact constants,
// and meets no flag of a regular expression that it lacks.
func ScanTree(tree *ast.Program, err error, text string) (found Scan) {
	if list, ok := err.(parser.ErrorList); ok {
		for _, each := range list {
			if strings.Contains(each.Message, "Maximum nesting depth") {
				found.ExceededLimit = tooDeepMessage
			}
		}
	}
	if tree != nil && NeedsScan(text) {
		if found.walk(reflect.ValueOf(tree.Body), 0); found.ExceededLimit == "" {
			found.hoister.visit(tree)
		}
		if found.Invalid != nil {
			found.Invalid.File = tree.File
			found.Invalid.Offset -= tree.File.Base()
		}
	}
	return found
}

var declarationList = reflect.TypeFor[[]*ast.VariableDeclaration]()

// walk visits every node by reflection, since goja's package ast has no walker.
func (s *Scan) walk(node reflect.Value, depth int) {
	if depth > MaxNesting {
		s.ExceededLimit = tooDeepMessage
	}
	if s.ExceededLimit != "" {
		return
	}
	switch node.Kind() {
	case reflect.Interface:
		s.walk(node.Elem(), depth)
	case reflect.Pointer:
		if !node.IsNil() && node.CanInterface() {
			s.walk(node.Elem(), depth+1)
			s.visit(node.Interface())
		}
	case reflect.Struct:
		for i := range node.NumField() {
			s.walk(node.Field(i), depth)
		}
	case reflect.Slice:
		if node.Type() == declarationList { // it repeats nodes of the body
			return
		}
		for i := range node.Len() {
			s.walk(node.Index(i), depth)
		}
	}
}

func (s *Scan) visit(node any) {
	if s.ExceededLimit == "" {
		s.hoister.visit(node)
	}
	switch node := node.(type) {
	case *ast.Identifier:
		s.Await = s.Await || node.Name == "await"
	case *ast.RegExpLiteral:
		if s.ExceededLimit == "" {
			s.ExceededLimit = regexps.ExceededLimit(node.Pattern)
		}
		if s.ExceededLimit == "" && s.Invalid == nil && regexps.HasAddedFlag(node.Flags) {
			s.lower(node)
		}
	case *ast.BinaryExpression:
		grows := node.Operator == token.EXPONENT || node.Operator == token.SHIFT_LEFT || node.Operator == token.SHIFT_RIGHT
		if grows && s.ExceededLimit == "" && (!isSmallBigInt(node.Left) || !isSmallBigInt(node.Right)) {
			s.unfold(&node.Right, node.Operator == token.EXPONENT && !isExactPower(node))
		}
	}
}

func (s *Scan) lower(literal *ast.RegExpLiteral) {
	pattern, flags, err := regexps.LowerLiteral(literal.Pattern, literal.Flags)
	if _, tooLarge := errors.AsType[regexps.TooLarge](err); tooLarge {
		s.ExceededLimit = err.Error()
	} else if err != nil {
		s.Invalid = &goja.CompilerSyntaxError{CompilerError: goja.CompilerError{Message: err.Error(), Offset: int(literal.Idx)}}
	} else {
		length := len("//") + len(literal.Pattern) + len(literal.Flags)
		s.lowered = append(s.lowered, edit{literal.Idx, length, "/" + pattern + "/" + flags})
		literal.Pattern, literal.Flags = pattern, flags
	}
}

// isSmallBigInt reports whether an expression is a BigInt literal that is safe on either side of ** or a shift.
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

// unfold turns each BigInt literal n in an operand into (0, n), which is not a constant to goja. goja works out an
// expression of constants as it compiles, where no limit or deadline applies. If numbers is set, other number literals
// are changed too, since the compiler would use the inexact math.Pow on them.
func (s *Scan) unfold(operand *ast.Expression, numbers bool) {
	switch node := (*operand).(type) {
	case *ast.UnaryExpression:
		s.unfold(&node.Operand, numbers)
	case *ast.BinaryExpression:
		s.unfold(&node.Left, numbers)
		s.unfold(&node.Right, numbers)
	case *ast.NumberLiteral:
		if numbers || bigIntIn(node) != nil {
			zero := &ast.NumberLiteral{Idx: node.Idx, Literal: "0", Value: int64(0)}
			*operand = &ast.SequenceExpression{Sequence: []ast.Expression{zero, node}}
			s.unfolded = append(s.unfolded, node)
		}
	}
}

// AppendBound appends the names that the target of a declaration binds. The target may be a destructuring pattern.
func AppendBound(names []string, target ast.Node) []string {
	switch target := target.(type) {
	case *ast.Identifier:
		return append(names, target.Name.String())
	case *ast.PropertyShort:
		return AppendBound(names, &target.Name)
	case *ast.PropertyKeyed:
		return AppendBound(names, target.Value)
	case *ast.AssignExpression:
		return AppendBound(names, target.Left)
	case *ast.ArrayPattern:
		for _, element := range target.Elements {
			names = AppendBound(names, element)
		}
		return AppendBound(names, target.Rest)
	case *ast.ObjectPattern:
		for _, property := range target.Properties {
			names = AppendBound(names, property)
		}
		return AppendBound(names, target.Rest)
	}
	return names
}

// Edit applies the repairs to text[start:end], for source that goja will parse again by itself.
func (s *Scan) Edit(tree *ast.Program, text string, start, end int, strict bool) (edited string, changed bool) {
	var edits []edit
	for _, literal := range s.unfolded {
		edits = append(edits, edit{literal.Idx, 0, "(0,"}, edit{literal.Idx1(), 0, ")"})
	}
	if !strict {
		for at, text := range s.insertions {
			edits = append(edits, edit{at, 0, text})
		}
	}
	base := tree.File.Base()
	edits = slices.DeleteFunc(append(edits, s.lowered...), func(e edit) bool {
		return int(e.at)-base < start || int(e.at)-base > end
	})
	if len(edits) == 0 {
		return "", false
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.at - b.at) })
	var out strings.Builder
	copied := start
	for _, each := range edits {
		at := int(each.at) - base
		out.WriteString(text[copied:at] + each.text)
		copied = at + each.removed
	}
	out.WriteString(text[copied:end])
	return out.String(), true
}

// CountDirectives counts the directives, such as "use strict", with which a function's or a script's statements begin.
func CountDirectives(body []ast.Statement) int {
	for i, statement := range body {
		if directiveOf(statement) == "" {
			return i
		}
	}
	return len(body)
}

// IsStrict reports whether "use strict" is among those directives.
func IsStrict(body []ast.Statement) bool {
	return slices.ContainsFunc(body[:CountDirectives(body)], func(statement ast.Statement) bool {
		return directiveOf(statement) == `"use strict"` || directiveOf(statement) == `'use strict'`
	})
}

// directiveOf returns the source, with its quotes, of a statement that is only a string. It returns "" for any other.
func directiveOf(statement ast.Statement) string {
	if expression, ok := statement.(*ast.ExpressionStatement); ok {
		if directive, ok := expression.Expression.(*ast.StringLiteral); ok {
			return directive.Literal
		}
	}
	return ""
}
