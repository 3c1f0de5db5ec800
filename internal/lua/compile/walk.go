package compile

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"
)

// maxTreeDepth bounds the nesting of a source. The engine's compiler recurses without a limit, so deep source would
// overflow the Go stack and end the process. Its time is also quadratic in the depth.
const maxTreeDepth = 2000

// contents counts some kinds of node. The difference between the counts before and after a statement is what that
// statement contains.
type contents struct{ functions, breaks, calls int }

// walker visits the tree depth first, and replaces each node with its repaired form.
type walker struct {
	depth int
	seen  contents
	// locals names the variables of the current function that are in scope.
	locals []string
}

func (w *walker) enter(node ast.PositionHolder) {
	w.depth++
	if w.depth > maxTreeDepth {
		panic(&Error{node.Line(), fmt.Sprintf("the source is nested more than %d deep; split it into statements",
			maxTreeDepth), true})
	}
}

// block repairs the statements of a block. names are the variables that come into scope at its start, such as
// parameters.
func (w *walker) block(stmts []ast.Stmt, names ...string) []ast.Stmt {
	outer := len(w.locals)
	w.locals = append(w.locals, names...)
	defer func() { w.locals = w.locals[:outer] }()
	return markLabels(endScopeBeforeLastLabels(w.statements(stmts)))
}

func (w *walker) statements(stmts []ast.Stmt) []ast.Stmt {
	for i, stmt := range stmts {
		w.enter(stmt)
		before := w.seen
		w.stmtParts(stmt)
		inside := contents{w.seen.functions - before.functions, w.seen.breaks - before.breaks, w.seen.calls - before.calls}
		stmts[i] = repairStmt(stmt, inside, w.locals)
		w.depth--
	}
	return stmts
}

func (w *walker) stmtParts(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		w.values(s.Lhs)
		w.values(s.Rhs)
	case *ast.LocalAssignStmt:
		w.values(s.Exprs)
		w.locals = append(w.locals, s.Names...)
	case *ast.FuncCallStmt:
		w.expr(&s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = w.block(s.Stmts)
	case *ast.WhileStmt:
		w.expr(&s.Condition)
		s.Stmts = w.block(s.Stmts)
	case *ast.RepeatStmt:
		outer := len(w.locals)
		s.Stmts = markLabels(w.statements(s.Stmts)) // its locals last into the condition
		w.expr(&s.Condition)
		w.locals = w.locals[:outer]
	case *ast.IfStmt:
		w.expr(&s.Condition)
		s.Then = w.block(s.Then)
		s.Else = w.block(s.Else)
	case *ast.NumberForStmt:
		w.expr(&s.Init, &s.Limit, &s.Step)
		s.Stmts = w.block(s.Stmts, s.Name)
	case *ast.GenericForStmt:
		w.values(s.Exprs)
		s.Stmts = w.block(s.Stmts, s.Names...)
	case *ast.FuncDefStmt:
		w.expr(&s.Name.Func, &s.Name.Receiver)
		w.exprParts(s.Func)
	case *ast.ReturnStmt:
		w.values(s.Exprs)
	case *ast.BreakStmt:
		w.seen.breaks++
	}
}

func (w *walker) expr(slots ...*ast.Expr) {
	for _, slot := range slots {
		if *slot != nil {
			w.enter(*slot)
			w.exprParts(*slot)
			*slot = repairExpr(*slot)
			w.depth--
		}
	}
}

func (w *walker) values(exprs []ast.Expr) {
	for i := range exprs {
		w.expr(&exprs[i])
	}
}

func (w *walker) exprParts(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.AttrGetExpr:
		w.expr(&e.Object, &e.Key)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			w.expr(&field.Key)
			w.expr(&field.Value)
		}
	case *ast.FuncCallExpr:
		w.seen.calls++
		w.expr(&e.Func, &e.Receiver)
		w.values(e.Args)
	case *ast.LogicalOpExpr:
		w.expr(&e.Lhs, &e.Rhs)
	case *ast.RelationalOpExpr:
		w.expr(&e.Lhs, &e.Rhs)
	case *ast.StringConcatOpExpr:
		w.expr(&e.Lhs, &e.Rhs)
	case *ast.ArithmeticOpExpr:
		w.expr(&e.Lhs, &e.Rhs)
	case *ast.UnaryMinusOpExpr:
		w.expr(&e.Expr)
	case *ast.UnaryNotOpExpr:
		w.expr(&e.Expr)
	case *ast.UnaryLenOpExpr:
		w.expr(&e.Expr)
	case *ast.FunctionExpr:
		w.seen.functions++
		outer := w.locals
		w.locals = nil
		e.Stmts = w.block(e.Stmts, e.ParList.Names...)
		w.locals = outer
	}
}
