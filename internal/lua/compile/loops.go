package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Loops and the conditions in them: https://www.lua.org/manual/5.1/manual.html#2.4.4 and
// https://www.lua.org/manual/5.1/manual.html#2.4.5

// threeLoopValues evaluates the list of a generic for into exactly three temporaries. The compiler fits the list to the
// number of loop variables and not to three, so that for k, v in next, t starts from a stale key:
// https://github.com/yuin/gopher-lua/issues/514
// It also overwrites the result of an inner call, as in for x in m().each(y).
func threeLoopValues(s *ast.GenericForStmt) ast.Stmt {
	declaration, values := temporaries(s, "loop", 3, s.Exprs...)
	s.Exprs = values
	return block(s, declaration, s)
}

// convertBounds converts the bounds of a numeric for that may be strings, as in for i = 1, arg[1]. The engine refuses
// them.
func convertBounds(s *ast.NumberForStmt) ast.Stmt {
	for _, bound := range []*ast.Expr{&s.Init, &s.Limit, &s.Step} {
		switch (*bound).(type) {
		case nil, *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr, *ast.UnaryLenOpExpr:
		default:
			*bound = callPlaceholder(*bound, boundPlaceholder, single(*bound))
		}
	}
	return s
}

// convertBound returns a numeric string as a number, and any other value unchanged.
func convertBound(L *lua.LState) int {
	if text, ok := L.Get(1).(lua.LString); ok {
		if number, ok := interp.ParseNumber(string(text)); ok {
			L.Push(lua.LNumber(number))
		}
	}
	return 1
}

// closeAfterBreak follows a loop with a goto, which closes upvalues. The compiler's break leaves the captured locals of
// inner blocks open, so that closures later see whatever reuses their registers.
func closeAfterBreak(loop ast.Stmt, inside contents) ast.Stmt {
	if inside.functions == 0 || inside.breaks == 0 {
		return loop
	}
	const label = "(after loop)"
	closing := markLabels([]ast.Stmt{at(loop, &ast.GotoStmt{Label: label}), at(loop, &ast.LabelStmt{Name: label})})
	return block(loop, loop, block(loop, closing...))
}

// When a jump lands on another jump, the compiler sends the first straight to the target of the second. It misreads
// that target if the second jump comes earlier in the code, as one at the start of a loop does:
// https://github.com/yuin/gopher-lua/issues/540
//
// A test of a constant and a break both compile to a bare jump. So the functions below remove the tests of constants,
// and give a loop that would still begin with a jump another first instruction.

func constantTruth(expr ast.Expr) (truth, known bool) {
	switch expr.(type) {
	case *ast.NilExpr, *ast.FalseExpr:
		return false, true
	case *ast.TrueExpr, *ast.NumberExpr, *ast.StringExpr:
		return true, true
	}
	return false, false
}

func foldConstantTest(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.UnaryNotOpExpr:
		if truth, known := constantTruth(e.Expr); known && truth {
			return at(e, &ast.FalseExpr{})
		} else if known {
			return at(e, &ast.TrueExpr{})
		}
	case *ast.LogicalOpExpr:
		if truth, known := constantTruth(e.Lhs); known && truth == (e.Operator == "or") {
			return e.Lhs
		} else if known {
			return single(e.Rhs)
		}
	}
	return expr
}

func dropDeadBranch(s *ast.IfStmt) ast.Stmt {
	switch truth, known := constantTruth(s.Condition); {
	case !known:
		return s
	case truth:
		return block(s, s.Then...)
	}
	return block(s, s.Else...)
}

func startWithoutJump(loop ast.Stmt, body []ast.Stmt) []ast.Stmt {
	switch firstWithCode(body).(type) {
	case nil, *ast.BreakStmt:
		filler, _ := temporaries(loop, "filler", 1)
		return append([]ast.Stmt{block(loop, filler)}, body...)
	}
	return body
}

func firstWithCode(stmts []ast.Stmt) ast.Stmt {
	for _, stmt := range stmts {
		switch stmt := stmt.(type) {
		case *ast.LabelStmt:
		case *ast.DoBlockStmt:
			if first := firstWithCode(stmt.Stmts); first != nil {
				return first
			}
		default:
			return stmt
		}
	}
	return nil
}
