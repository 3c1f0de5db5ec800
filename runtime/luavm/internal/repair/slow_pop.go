package repair

import (
	"reflect"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// shrinkAfterPop mends t[#t] = nil. The engine keeps the slot, and # walks back over
// all such slots, so emptying a stack takes quadratic time.
func shrinkAfterPop(s *ast.AssignStmt) ast.Stmt {
	var before, after []ast.Stmt
	for i, value := range s.Rhs[:min(len(s.Lhs), len(s.Rhs))] {
		_, isNil := value.(*ast.NilExpr)
		field, isField := s.Lhs[i].(*ast.AttrGetExpr)
		if !isNil || !isField {
			continue
		}
		if _, named := field.Key.(*ast.StringExpr); named {
			continue
		}
		if _, plain := field.Object.(*ast.IdentExpr); !plain {
			declaration, uses := temporaries(field.Object, "stack "+strconv.Itoa(i), 1, field.Object)
			before, field.Object = append(before, declaration), uses[0]
		}
		after = append(after, at(s, &ast.FuncCallStmt{Expr: callPlaceholder(s, shrinkPlaceholder, field.Object)}))
	}
	if after == nil {
		return assignThroughTemporaries(s)
	}
	return block(s, append(append(before, assignThroughTemporaries(s)), after...)...)
}

var arrayField, _ = reflect.TypeFor[lua.LTable]().FieldByName("array")

// shrink drops one slot at most, or a table with one far key would be padded anew each time that is set.
func shrink(L *lua.LState) int {
	if table, ok := L.Get(1).(*lua.LTable); ok {
		if slots := reflect.ValueOf(table).Elem().Field(arrayField.Index[0]).Len(); slots > 0 && table.RawGetInt(slots) == lua.LNil {
			table.Remove(slots)
		}
	}
	return 0
}
