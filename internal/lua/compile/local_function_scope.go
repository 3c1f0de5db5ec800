package compile

import "github.com/yuin/gopher-lua/ast"

// scopeAfterFunction fixes local f = function() ... end, which compiles as if it
// were local function f, so that a wrapper calls itself and not the outer f. The
// parser gives only the second form a last line. A spare value avoids the special case.
func scopeAfterFunction(s *ast.LocalAssignStmt) *ast.LocalAssignStmt {
	if len(s.Names) == 1 && len(s.Exprs) == 1 && s.LastLine() == 0 {
		if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
			s.Exprs = append(s.Exprs, number(s, 0))
		}
	}
	return s
}
