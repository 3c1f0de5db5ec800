package compile

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Assignment: https://www.lua.org/manual/5.1/manual.html#2.4.3

// assignThroughTemporaries evaluates the whole right side before it assigns anything. The compiler writes to a local
// while the right side is still being evaluated, which breaks a, b = b, a:
// https://github.com/yuin/gopher-lua/issues/440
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

// writesEarly reports whether that fault can affect a single assignment, as it does x = (y or z) and x. An "and" or
// "or" that is assigned straight to a local can also get a wrong jump: https://github.com/yuin/gopher-lua/issues/490
func writesEarly(target, value ast.Expr) bool {
	_, isVariable := target.(*ast.IdentExpr)
	switch value.(type) {
	case *ast.LogicalOpExpr, *ast.FuncCallExpr, *ast.Comma3Expr:
		return isVariable
	}
	return false
}

// scopeAfterFunction fixes local f = function() ... end. The compiler treats it as local function f, so that a wrapper
// calls itself and not the outer f. The two forms give the same tree, except that only the second has a last line. The
// compiler's special case needs exactly one value, so the repair adds a second, which is discarded.
func scopeAfterFunction(s *ast.LocalAssignStmt) *ast.LocalAssignStmt {
	if len(s.Names) == 1 && len(s.Exprs) == 1 && s.LastLine() == 0 {
		if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
			s.Exprs = append(s.Exprs, number(s, 0))
		}
	}
	return s
}

// isPlainKey reports whether a store under this key can be left to the engine. The key must be written in the source as
// a name or a string, and must not name a metamethod that shadow metatables copy.
func isPlainKey(key ast.Expr) bool {
	name, ok := key.(*ast.StringExpr)
	return ok && !interp.IsCopiedEvent(name.Value)
}

// mayBeConstant reports whether the compiler could reduce an expression to a number or a string. For a store into such
// a value, it writes the constant's index where a register belongs, and so stores into whatever that register holds:
// https://github.com/yuin/gopher-lua/issues/310
func mayBeConstant(object ast.Expr) bool {
	switch object.(type) {
	case *ast.IdentExpr, *ast.AttrGetExpr, *ast.FuncCallExpr:
		return false
	}
	return true
}

// storeByCall turns t[k] = v, with one target and one value, into a call of interp.Store. The engine's own store pads a
// table's array up to any integer key, and never frees a deleted key:
// https://github.com/yuin/gopher-lua/issues/251
// https://github.com/yuin/gopher-lua/issues/214
func storeByCall(s *ast.AssignStmt) ast.Stmt {
	switch target := s.Lhs[0].(type) {
	case *ast.AttrGetExpr:
		if !isPlainKey(target.Key) || mayBeConstant(target.Object) {
			return callStatement(s, storePlaceholder, single(target.Object), single(target.Key), single(s.Rhs[0]))
		}
	case *ast.IdentExpr:
		if interp.IsCopiedEvent(target.Value) { // the table of globals may be a metatable, whose shadow must follow
			return block(s, s, callStatement(s, refreshPlaceholder))
		}
	}
	return s
}

// readsLocalLate finds t[k] = f() where t or k is a local. Lua reads the local only after f has run, and f may have
// changed it. As an argument of interp.Store, it would be read too early.
func readsLocalLate(s *ast.AssignStmt, locals []string) bool {
	target, isField := s.Lhs[0].(*ast.AttrGetExpr)
	return isField && len(s.Lhs) == 1 && len(s.Rhs) == 1 && !isPlainKey(target.Key) &&
		(isLocal(target.Object, locals) || isLocal(target.Key, locals))
}

func isLocal(expr ast.Expr, locals []string) bool {
	name, ok := expr.(*ast.IdentExpr)
	return ok && slices.Contains(locals, name.Value)
}

// storeAfterValue repairs such an assignment, by first evaluating every other part of it into a temporary.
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

// defineByStore treats `function meta.__add` and `function meta:__add` as the assignments that they are, so that
// storeByCall sees them.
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

// refreshGlobals updates the shadow of the caller's table of globals, after a metamethod has been assigned as a global.
func refreshGlobals(L *lua.LState) int {
	if caller, ok := interp.Calling(L); ok {
		interp.Refresh(caller.Function.Env)
	}
	return 0
}
