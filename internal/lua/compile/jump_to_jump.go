package compile

import "github.com/yuin/gopher-lua/ast"

// The compiler shortens a jump that lands on another, but misreads the second if it
// comes earlier in the code. So no loop may begin with a jump, which a test of a
// constant and a break both compile to.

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
