package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Loops, and jumps out of them: https://www.lua.org/manual/5.1/manual.html#2.4.4

// loop has body walk a block that a break leaves.
func (w *walker) loop(body func()) {
	f, outer := w.function, w.function.afterLoop
	f.afterLoop = &interp.Site{Scope: f.scope}
	w.beginBlock()
	body()
	w.endBlock()
	f.afterLoop = outer
}

// repeatBody closes the upvalues of the body after the condition, which can see its locals.
func (w *walker) repeatBody(s *ast.RepeatStmt) {
	s.Stmts = w.statements(s.Stmts, false)
	s.Condition = w.expr(s.Condition)
	if !w.function.hasCaptured() {
		w.operand(s.Condition)
		return
	}
	declaration, names := w.hide(w.line, 1, s.Condition)
	s.Stmts = append(s.Stmts, declaration, w.closing(w.line, w.function.afterLoop))
	s.Condition = w.use(w.line, names[0])
}

// forBody walks the body of a for loop, and places the loop.
func (w *walker) forBody(s ast.Stmt, body *[]ast.Stmt, names ...string) {
	line := s.Line()
	w.loop(func() {
		for i, name := range names {
			if i == 3 {
				place(w, s, interp.Site{Line: line})
			}
			w.declare(line, name)
		}
		*body = w.closed(*body)
		s.SetLastLine(w.newSite(interp.Site{Line: w.line}))
	})
}

func (w *walker) numberFor(s *ast.NumberForStmt) ast.Stmt {
	s.Init, s.Limit = w.expr(s.Init), w.expr(s.Limit)
	if s.Step == nil {
		s.Step = w.literal(s.Line(), lua.LNumber(1))
	} else {
		s.Step = w.expr(s.Step)
	}
	w.forBody(s, &s.Stmts, "(for index)", "(for limit)", "(for step)", s.Name)
	return s
}

// genericFor evaluates the list of the loop into exactly three temporaries. The compiler fits the list to the number of
// loop variables and not to three, so that for k, v in next, t starts from a stale key:
// https://github.com/yuin/gopher-lua/issues/514
// It also overwrites the result of an inner call, as in for x in m().each(y).
func (w *walker) genericFor(s *ast.GenericForStmt) ast.Stmt {
	w.values(s.Exprs)
	line, outer := w.line, w.function.scope
	s.SetLine(line)
	declaration, names := w.hide(line, 3, s.Exprs...)
	s.Exprs = []ast.Expr{w.use(line, names[0]), w.use(line, names[1]), w.use(line, names[2])}
	w.forBody(s, &s.Stmts, append([]string{"(for generator)", "(for state)", "(for control)"}, s.Names...)...)
	return w.enclose(line, outer, declaration, s)
}

// jump closes the upvalues that a break or goto leaves. That statement also keeps any other jump from landing on this
// one. The compiler sends such a jump straight on, and misreads the target if that is earlier in the code:
// https://github.com/yuin/gopher-lua/issues/540
func (w *walker) jump(s ast.Stmt, destination *interp.Site) ast.Stmt {
	line := s.Line()
	return w.enclose(line, w.function.scope, w.closing(line, destination),
		place(w, s, interp.Site{Line: line, Role: interp.Jump}))
}
