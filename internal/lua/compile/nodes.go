package compile

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// anyGlobal is the one name under which all globals, upvalues, literals and closures are compiled. No local can have
// it.
const anyGlobal = "(global)"

// newSite returns the number of a new site in the current scope.
func (w *walker) newSite(site interp.Site) int {
	site.Scope, w.line = w.function.scope, max(w.line, site.Line)
	if len(w.spare) == 0 { // sites are allocated in blocks, which need not be copied as a slice of them would
		w.spare = make([]interp.Site, min(len(w.function.sites)+8, 1024))
	}
	w.spare[0] = site
	w.function.sites, w.spare = append(w.function.sites, &w.spare[0]), w.spare[1:]
	return len(w.function.sites) - 1
}

// place gives a node a site in place of its line.
func place[N ast.PositionHolder](w *walker, node N, site interp.Site) N {
	node.SetLine(w.newSite(site))
	node.SetLastLine(0)
	return node
}

// siteOf takes a node that has been placed.
func (w *walker) siteOf(node ast.PositionHolder) *interp.Site { return w.function.sites[node.Line()] }

// at gives a node of the source's kind, which has yet to be walked, its line.
func at[N ast.PositionHolder](line int, node N) N {
	node.SetLine(line)
	return node
}

func (w *walker) literal(line int, v lua.LValue) ast.Expr {
	return place(w, &ast.IdentExpr{Value: anyGlobal}, interp.Site{Line: line, Role: interp.Literal, Constant: v})
}

// literalValue returns nil unless a walked expression is a literal.
func (w *walker) literalValue(expr ast.Expr) lua.LValue {
	if site := w.siteOf(expr); site.Role == interp.Literal {
		return site.Constant
	}
	return nil
}

// operand marks a walked literal as one that its instruction can hold, and returns it. The compiler does the like for
// most locals.
func (w *walker) operand(expr ast.Expr) ast.Expr {
	if w.literalValue(expr) != nil {
		w.siteOf(expr).Operand = true
	}
	return expr
}

// lateOperand also marks a local, which is then read when it is used, as in Lua.
func (w *walker) lateOperand(expr ast.Expr) ast.Expr {
	if _, isName := expr.(*ast.IdentExpr); isName {
		w.siteOf(expr).Operand = true
	}
	return expr
}

// hide declares count locals that no script can name, with values that have been walked. It returns their names.
func (w *walker) hide(line, count int, values ...ast.Expr) (ast.Stmt, []string) {
	declaration := place(w, &ast.LocalAssignStmt{Exprs: values}, interp.Site{Line: line})
	for range count {
		name := "(temporary " + strconv.Itoa(w.function.registers()) + ")"
		declaration.Names = append(declaration.Names, name)
		w.declare(line, name).Hidden = true
	}
	return declaration, declaration.Names
}

func (w *walker) use(line int, name string) ast.Expr {
	return place(w, &ast.IdentExpr{Value: name}, interp.Site{Line: line})
}

// enclose makes a block of statements, and ends the scope of the hidden locals that they have declared.
func (w *walker) enclose(line int, outer *interp.Local, stmts ...ast.Stmt) ast.Stmt {
	w.endScope(outer)
	return place(w, &ast.DoBlockStmt{Stmts: stmts}, interp.Site{Line: line})
}

// isOpen reports whether expr gives any number of values at the end of a list.
func isOpen(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		return !expr.AdjustRet
	case *ast.Comma3Expr:
		return !expr.AdjustRet
	}
	return false
}
