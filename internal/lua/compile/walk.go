package compile

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// maxTreeDepth bounds the nesting of a source. The engine's compiler recurses without a limit, so deep source would
// overflow the Go stack and end the process. Its time is also quadratic in the depth.
const maxTreeDepth = 2000

// walker visits the tree in the order of the source, and replaces each node with its rewritten form.
type walker struct {
	sites    []interp.Site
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

// newWalker keeps site 0 for line 0, which is where the main function is defined.
func newWalker() *walker {
	return &walker{sites: make([]interp.Site, 1, 64), function: new(function), names: map[string]*binding{}}
}

func (w *walker) enter(node ast.PositionHolder) {
	w.depth++
	if w.depth > maxTreeDepth {
		panic(&Error{node.Line(), fmt.Sprintf("the source is nested more than %d deep; split it into statements",
			maxTreeDepth), true})
	}
}

func lastLine(node ast.PositionHolder) int { return max(node.Line(), node.LastLine()) }

// chunk walks the main function, whose last line the compiler takes to be one past that of its last statement.
func (w *walker) chunk(stmts []ast.Stmt) []ast.Stmt {
	if len(stmts) == 0 {
		return nil
	}
	stmts = w.block(stmts)
	last := stmts[len(stmts)-1]
	w.sites = append(w.sites, w.sites[max(last.Line(), last.LastLine())], interp.Site{Line: w.line})
	last.SetLastLine(len(w.sites) - 2)
	return stmts
}

func (w *walker) block(stmts []ast.Stmt) []ast.Stmt {
	w.beginBlock()
	stmts = w.statements(stmts, true)
	w.endBlock()
	return stmts
}

// statements walks those of a block. endsScope is false if a condition follows that can see their locals.
func (w *walker) statements(stmts []ast.Stmt, endsScope bool) []ast.Stmt {
	firstOfLastLabels := len(stmts)
	for endsScope && firstOfLastLabels > 0 && isLabel(stmts[firstOfLastLabels-1]) {
		firstOfLastLabels--
	}
	for i, stmt := range stmts {
		w.enter(stmt)
		if label, ok := stmt.(*ast.LabelStmt); ok {
			w.label(label, i >= firstOfLastLabels)
		}
		stmts[i] = w.statement(stmt)
		w.depth--
	}
	return stmts
}

func isLabel(stmt ast.Stmt) bool {
	_, is := stmt.(*ast.LabelStmt)
	return is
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
		w.loop(func() { s.Stmts = w.statements(s.Stmts, true) })
		end = w.line // the jump back is no line of its own
	case *ast.RepeatStmt:
		w.loop(func() {
			s.Stmts = w.statements(s.Stmts, false)
			s.Condition = w.condition(s.Condition)
		})
		end = w.line
	case *ast.BreakStmt:
		if w.function.afterLoop == nil {
			refuse(line, "no loop to break")
		}
		return w.jump(s, w.function.afterLoop)
	case *ast.GotoStmt:
		destination := new(interp.Site)
		w.function.block.follow(s.Label, jump{line, w.function.scope, destination})
		return w.jump(s, destination)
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

func (w *walker) functionExpr(e *ast.FunctionExpr) ast.Expr {
	line, end := e.Line(), lastLine(e)
	site := interp.Site{Line: line, ImpliesSelf: e == w.method}
	if line > 0 { // a prompt adds functions of its own, which have none
		w.functions++
		site.Number = w.functions
	}
	w.function = &function{outer: w.function, line: line}
	w.beginBlock()
	for _, name := range e.ParList.Names {
		w.declare(line, name)
	}
	if e.ParList.HasVargs && lua.CompatVarArg {
		w.declare(line, "arg")
	}
	e.Stmts = w.statements(e.Stmts, true)
	last := w.newSite(interp.Site{Line: end})
	w.endBlock()
	w.function = w.function.outer
	place(w, e, site).SetLastLine(last)
	return e
}
