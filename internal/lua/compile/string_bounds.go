package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// convertBounds fixes a numeric for that refuses strings, as in for i = 1, arg[1].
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

func convertBound(L *lua.LState) int {
	if text, ok := L.Get(1).(lua.LString); ok {
		if number, ok := interp.ParseNumber(string(text)); ok {
			L.Push(lua.LNumber(number))
		}
	}
	return 1
}
