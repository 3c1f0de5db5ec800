package repair

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
)

// KeepInBlocks stops the functions in body that have one of the names from being hoisted. A function is never hoisted
// over a parameter, and a CommonJS file's parameters belong to a wrapper around body, where the search misses them.
func (s *Scan) KeepInBlocks(body *ast.FunctionLiteral, names ...string) {
	for i := range s.blocks {
		if b := &s.blocks[i]; b.variables == &body.DeclarationList {
			b.functions = slices.DeleteFunc(b.functions, func(function *ast.FunctionDeclaration) bool {
				return slices.Contains(names, nameOf(function))
			})
		}
	}
}

// Hoist applies the repair to the tree. Changing the tree and not the text keeps the script's positions, and the source
// of its functions, as they were written.
func (s *Scan) Hoist() error {
	// The inner blocks come first, since the outer ones move the statements that hold them.
	for _, b := range slices.Backward(s.blocks) {
		if err := b.rewrite(); err != nil {
			return err
		}
	}
	return nil
}

func (b *block) rewrite() error {
	source := b.prelude()
	for _, function := range b.functions {
		source += assignment(function)
	}
	added, err := parser.ParseFile(nil, "", source, 0)
	if err != nil {
		return err
	}
	*b.variables = append(*b.variables, added.DeclarationList...)
	first := len(added.Body) - len(b.functions)
	follows := map[ast.Statement]ast.Statement{}
	for i, function := range b.functions {
		follows[function] = added.Body[first+i]
	}
	withAssignments := func(list []ast.Statement) (longer []ast.Statement) {
		for _, statement := range list {
			if longer = append(longer, statement); follows[statement] != nil {
				longer = append(longer, follows[statement])
			}
		}
		return longer
	}
	newBlock := func(list []ast.Statement) *ast.BlockStatement {
		return &ast.BlockStatement{LeftBrace: b.statement.Idx0(), RightBrace: b.statement.Idx1() - 1, List: list}
	}
	prelude := added.Body[:first:first]
	switch statement := b.statement.(type) {
	case *ast.BlockStatement:
		statement.List = append(prelude, newBlock(withAssignments(statement.List)))
	case *ast.SwitchStatement:
		for _, clause := range statement.Body {
			clause.Consequent = withAssignments(clause.Consequent)
		}
		*b.slot = newBlock(append(prelude, statement))
	default:
		*b.slot = newBlock(append(prelude, newBlock(withAssignments([]ast.Statement{statement}))))
	}
	return nil
}

// insertions is Hoist for source that goja will parse again. It yields each text with the position at which to insert
// it. Texts for the same position must be kept in order.
func (h *hoister) insertions(yield func(at file.Idx, text string) bool) {
	for _, b := range h.blocks {
		for _, function := range b.functions {
			if !yield(function.Idx1(), assignment(function)) {
				return
			}
		}
	}
	for _, b := range h.blocks {
		if !yield(b.statement.Idx1(), "}}") {
			return
		}
	}
	for _, b := range h.blocks {
		if !yield(b.statement.Idx0(), "{"+b.prelude()+"{") {
			return
		}
	}
}
