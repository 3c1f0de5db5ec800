package compile

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// assignThroughTemporaries fixes a compiler that writes to a local while the right
// side is still being worked out, as in a, b = b, a or x = (y or z) and x.
func assignThroughTemporaries(s *ast.AssignStmt) ast.Stmt {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && !writesEarly(s.Lhs[0], s.Rhs[0]) {
		return storeByCall(s)
	}
	var stmts []ast.Stmt
	hold := func(part *ast.Expr) {
		if _, constant := (*part).(ast.ConstExpr); !constant {
			declaration, uses := temporaries(*part, "target "+strconv.Itoa(len(stmts)), 1, *part)
			stmts, *part = append(stmts, declaration), uses[0]
		}
	}
	for _, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			hold(&field.Object)
			hold(&field.Key)
		}
	}
	declaration, values := temporaries(s, "value", len(s.Lhs), s.Rhs...)
	stmts = append(stmts, declaration)
	for i, target := range slices.Backward(s.Lhs) { // the order in which Lua assigns
		stmts = append(stmts, storeByCall(at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: values[i : i+1]})))
	}
	return block(s, stmts...)
}

func writesEarly(target, value ast.Expr) bool {
	_, isVariable := target.(*ast.IdentExpr)
	switch value.(type) {
	case *ast.LogicalOpExpr, *ast.FuncCallExpr, *ast.Comma3Expr:
		return isVariable
	}
	return false
}
