package compile

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The engine's own store pads an array up to any integer key, and never frees a deleted
// key. Only a key that is written in the source as a name or a string is left to it.

// isPlainKey reports whether the engine can be left to store under a key.
func isPlainKey(key ast.Expr) bool {
	name, ok := key.(*ast.StringExpr)
	return ok && !interp.IsCopiedEvent(name.Value)
}

// mayBeConstant reports whether the compiler could reduce an expression to a number or a string. As the object of a
// store, it would write that constant's position where a register belongs, and so change whatever is there.
func mayBeConstant(object ast.Expr) bool {
	switch object.(type) {
	case *ast.IdentExpr, *ast.AttrGetExpr, *ast.FuncCallExpr:
		return false
	}
	return true
}

// storeByCall takes an assignment of one value to one target.
func storeByCall(s *ast.AssignStmt) ast.Stmt {
	switch target := s.Lhs[0].(type) {
	case *ast.AttrGetExpr:
		if !isPlainKey(target.Key) || mayBeConstant(target.Object) {
			return callStatement(s, storePlaceholder, single(target.Object), single(target.Key), single(s.Rhs[0]))
		}
	case *ast.IdentExpr:
		if interp.IsCopiedEvent(target.Value) { // a module's own globals can be a metatable
			return block(s, s, callStatement(s, refreshPlaceholder))
		}
	}
	return s
}

// readsLocalLate finds t[k] = f() where t or k is a local. Lua reads that only after the call, which may have changed
// it.
func readsLocalLate(s *ast.AssignStmt, locals []string) bool {
	target, isField := s.Lhs[0].(*ast.AttrGetExpr)
	return isField && len(s.Lhs) == 1 && len(s.Rhs) == 1 && !isPlainKey(target.Key) &&
		(isLocal(target.Object, locals) || isLocal(target.Key, locals))
}

func isLocal(expr ast.Expr, locals []string) bool {
	name, ok := expr.(*ast.IdentExpr)
	return ok && slices.Contains(locals, name.Value)
}

func storeAfterValue(s *ast.AssignStmt, locals []string) ast.Stmt {
	target := s.Lhs[0].(*ast.AttrGetExpr)
	var stmts []ast.Stmt
	for i, part := range []*ast.Expr{&target.Object, &target.Key, &s.Rhs[0]} {
		if _, constant := (*part).(ast.ConstExpr); !constant && !isLocal(*part, locals) {
			declaration, uses := temporaries(*part, "operand "+strconv.Itoa(i), 1, *part)
			stmts, *part = append(stmts, declaration), uses[0]
		}
	}
	return block(s, append(stmts, storeByCall(s))...)
}

// defineByStore serves `function meta.__add` and `function meta:__add`.
func defineByStore(s *ast.FuncDefStmt) ast.Stmt {
	target := s.Name.Func
	if target == nil {
		target = at(s, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: at(s, &ast.StringExpr{Value: s.Name.Method})})
	}
	assignment := at(s, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{s.Func}})
	repaired := storeByCall(assignment)
	if repaired == ast.Stmt(assignment) {
		return s
	}
	if s.Name.Func == nil {
		s.Func.ParList.Names = append([]string{"self"}, s.Func.ParList.Names...)
	}
	return repaired
}

func callStatement(origin ast.PositionHolder, name string, args ...ast.Expr) ast.Stmt {
	return at(origin, &ast.FuncCallStmt{Expr: callPlaceholder(origin, name, args...)})
}

func refreshGlobals(L *lua.LState) int {
	if caller, ok := interp.Calling(L); ok {
		interp.Refresh(caller.Function.Env)
	}
	return 0
}

// constructByCall turns the fields of a constructor, from the first whose key is not a string, into a list
// of keys and values for finishTable. That keeps the order in which they are worked out.
func constructByCall(e *ast.TableExpr) ast.Expr {
	items, first := 0, len(e.Fields)
	for i, field := range e.Fields {
		if _, named := field.Key.(*ast.StringExpr); field.Key == nil {
			items++
		} else if !named {
			first = i
			break
		}
	}
	if first == len(e.Fields) {
		return splitConstructor(e)
	}
	for _, field := range e.Fields[:first] {
		single(field.Value)
	}
	rest, pairs := at(e, &ast.TableExpr{}), 0
	for i, field := range e.Fields[first:] {
		switch {
		case field.Key != nil:
			rest.Fields = append(rest.Fields, &ast.Field{Value: single(field.Key)}, &ast.Field{Value: single(field.Value)})
		case first+i == len(e.Fields)-1 && isOpen(field.Value):
			rest.Fields = append(rest.Fields, field)
			continue
		default:
			rest.Fields = append(rest.Fields, &ast.Field{Value: placeholder(e, itemPlaceholder)},
				&ast.Field{Value: single(field.Value)})
		}
		pairs++
	}
	numberFields(rest, pairs)
	start := splitConstructor(at(e, &ast.TableExpr{Fields: e.Fields[:first]}))
	return callPlaceholder(e, finishPlaceholder, start, number(e, float64(items)), splitConstructor(rest),
		number(e, float64(pairs)))
}

// numberFields gives the keys and values their positions as keys. List items wait in registers, 50 at a time,
// so nested constructors would run out of them. A long list stays one, since each position is a constant.
func numberFields(rest *ast.TableExpr, pairs int) {
	const fewPairs, mostPairs = 3, 1000
	if len(rest.Fields) != 2*pairs || pairs <= fewPairs || pairs > mostPairs {
		return
	}
	for i, field := range rest.Fields {
		field.Key = number(rest, float64(i+1))
	}
}

// listItem stands in the place of a key, for a field that has none.
var listItem = &lua.LUserData{Metatable: lua.LNil}

// finishTable stores the list items first, nils too, as the engine does. Lua stores them 50 at
// a time, so an item replaces a keyed field of the same index unless its batch was stored before.
func finishTable(L *lua.LState) int {
	table, before, rest, pairs := L.CheckTable(1), L.CheckInt(2), L.CheckTable(3), L.CheckInt(4)
	items := before
	for i := 1; i <= max(2*pairs, rest.Len()); i++ {
		if i > 2*pairs || i%2 == 0 && rest.RawGetInt(i-1) == listItem {
			items++
			table.RawSetInt(items, rest.RawGetInt(i))
		}
	}
	for i := 1; i < 2*pairs; i += 2 {
		key := rest.RawGetInt(i)
		index, isNumber := key.(lua.LNumber)
		stored := before - before%lua.FieldsPerFlush
		switch {
		case key == listItem:
			before++
		case !isNumber || index <= lua.LNumber(stored) || index > lua.LNumber(items) || index != lua.LNumber(int(index)):
			interp.Set(L, table, key, rest.RawGetInt(i+1))
		}
	}
	L.Push(table)
	return 1
}
