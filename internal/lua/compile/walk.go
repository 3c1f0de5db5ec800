package compile

import (
	"fmt"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// maxTreeDepth bounds the nesting of a source. The engine's compiler recurses without a limit, so deep source would
// overflow the Go stack and end the process. Its time is also quadratic in the depth.
const maxTreeDepth = 2000

// walker visits the tree in the order of the source, and replaces each node with its rewritten form.
type walker struct {
	source *interp.Source
	// spare is the rest of the block from which sites are taken.
	spare    []interp.Site
	function *function
	names    map[string]*binding
	depth    int
	// line is the greatest so far. Lua gives an instruction the line of the last token that it has read, and coverage
	// tools expect that.
	line int
	// functions counts those of the source so far, and method is the latest that was defined with a colon.
	functions int
	method    *ast.FunctionExpr
}

func (w *walker) enter(node ast.PositionHolder) {
	w.depth++
	if w.depth > maxTreeDepth {
		panic(&Error{node.Line(), fmt.Sprintf("the source is nested more than %d deep; split it into statements",
			maxTreeDepth), true})
	}
}

func lastLine(node ast.PositionHolder) int { return max(node.Line(), node.LastLine()) }

func (w *walker) block(stmts []ast.Stmt) []ast.Stmt {
	w.beginBlock()
	stmts = w.closed(stmts)
	w.endBlock()
	return stmts
}

// statements walks those of a block. endsScope is false if a condition follows that can see their locals.
func (w *walker) statements(stmts []ast.Stmt, endsScope bool) []ast.Stmt {
	lastLabels := firstOfLastLabels(stmts)
	for i, stmt := range stmts {
		w.enter(stmt)
		if label, ok := stmt.(*ast.LabelStmt); ok {
			w.label(label, endsScope && i >= lastLabels)
		}
		f := w.function
		line, first := stmt.Line(), len(f.sites)
		stmts[i] = w.statement(stmt)
		switch stmt.(type) {
		case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
			f.spans = append(f.spans, span{line, first, len(f.sites)})
			w.countLabels(labelsOfStatement)
		case *ast.IfStmt, *ast.LabelStmt:
			w.countLabels(labelsOfStatement)
		}
		w.depth--
	}
	return stmts
}

func firstOfLastLabels(stmts []ast.Stmt) int {
	for end := len(stmts); end > 0; end-- {
		if _, isLabel := stmts[end-1].(*ast.LabelStmt); !isLabel {
			return end
		}
	}
	return 0
}

func (w *walker) statement(stmt ast.Stmt) ast.Stmt {
	line, end := stmt.Line(), lastLine(stmt)
	w.line = max(w.line, line)
	defer func(last int) { w.line = max(w.line, last) }(end)
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		return w.assign(s)
	case *ast.FuncDefStmt:
		defined := w.assign(w.definition(s)).(*ast.AssignStmt)
		w.siteOf(defined.Lhs[0]).Line = line
		return defined
	case *ast.LocalAssignStmt:
		return w.local(s)
	case *ast.GenericForStmt:
		return w.genericFor(s)
	case *ast.NumberForStmt:
		return w.numberFor(s)
	case *ast.WhileStmt:
		s.Condition = w.condition(s.Condition)
		w.loop(func() { s.Stmts = w.closed(s.Stmts) })
		end = w.line // the jump back is no line of its own
	case *ast.RepeatStmt:
		w.loop(func() { w.repeatBody(s) })
		end = w.line
	case *ast.BreakStmt:
		if w.function.afterLoop == nil {
			refuse(line, "no loop to break")
		}
		return w.jump(s, w.function.afterLoop)
	case *ast.GotoStmt:
		f, destination := w.function, new(interp.Site)
		closed := w.jump(s, destination)
		f.follow(s.Label, jump{line, len(f.sites), f.scope, destination})
		return closed
	case *ast.FuncCallStmt:
		s.Expr = w.expr(s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = w.block(s.Stmts)
		end = w.line
	case *ast.IfStmt:
		s.Condition = w.condition(s.Condition)
		s.Then = w.block(s.Then)
		line = w.line // that of the jump past the other branch
		s.Else = w.block(s.Else)
		end = w.line
	case *ast.ReturnStmt:
		w.values(s.Exprs)
		line = w.line
	}
	place(w, stmt, interp.Site{Line: line})
	if end > line {
		stmt.SetLastLine(w.newSite(interp.Site{Line: end}))
	}
	return stmt
}

func (w *walker) values(exprs []ast.Expr) {
	for i := range exprs {
		exprs[i] = w.expr(exprs[i])
	}
}
