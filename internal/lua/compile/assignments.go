package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Assignment: https://www.lua.org/manual/5.1/manual.html#2.4.3

// assign evaluates the whole right side into temporaries, where that matters, before it assigns anything. The compiler
// writes to a local while the right side is still being evaluated, which breaks a, b = b, a:
// https://github.com/yuin/gopher-lua/issues/440
func (w *walker) assign(s *ast.AssignStmt) ast.Stmt {
	line, outer := s.Line(), w.function.scope
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 && !w.writesEarly(s.Lhs[0], s.Rhs[0]) {
		target := w.expr(s.Lhs[0])
		return w.store(line, target, w.expr(s.Rhs[0]))
	}
	if len(s.Lhs) > maxLocals {
		refuse(line, "too many variables in one assignment: it can have %d; split it", maxLocals)
	}
	var stmts []ast.Stmt
	hold := func(part ast.Expr) ast.Expr {
		if w.isLocal(part) && !slices.ContainsFunc(s.Lhs, sameName(part)) {
			return w.expr(part)
		} else if part = w.expr(part); w.literalValue(part) != nil {
			return part
		}
		declaration, names := w.hide(line, 1, part)
		stmts = append(stmts, declaration)
		return w.use(line, names[0])
	}
	targets := make([]ast.Expr, len(s.Lhs))
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			targets[i] = place(w, &ast.AttrGetExpr{Object: hold(field.Object), Key: hold(field.Key)},
				interp.Site{Line: field.Line()})
		} else {
			targets[i] = w.expr(at(target.Line(), &ast.IdentExpr{Value: target.(*ast.IdentExpr).Value}))
		}
	}
	w.values(s.Rhs)
	line = w.line
	declaration, names := w.hide(line, len(targets), s.Rhs...)
	stmts = append(stmts, declaration)
	for i, target := range slices.Backward(targets) { // the order in which Lua assigns
		stmts = append(stmts, w.store(line, target, w.use(line, names[i])))
	}
	return w.enclose(line, outer, stmts...)
}

func sameName(variable ast.Expr) func(ast.Expr) bool {
	return func(target ast.Expr) bool {
		name, ok := target.(*ast.IdentExpr)
		return ok && name.Value == variable.(*ast.IdentExpr).Value
	}
}

// writesEarly reports whether that fault can affect a single assignment, as it does x = (y or z) and x. An "and" or
// "or" that is assigned straight to a local can also get a wrong jump: https://github.com/yuin/gopher-lua/issues/490
func (w *walker) writesEarly(target, v ast.Expr) bool {
	switch v.(type) {
	case *ast.LogicalOpExpr, *ast.FuncCallExpr, *ast.Comma3Expr:
		_, isVariable := target.(*ast.IdentExpr)
		return isVariable
	}
	return false
}

// store makes an assignment of one walked value to one walked target.
func (w *walker) store(line int, target, v ast.Expr) ast.Stmt {
	if field, ok := target.(*ast.AttrGetExpr); ok {
		w.lateOperand(field.Key)
	} else if !w.isLocal(target) {
		w.lateOperand(v)
	}
	w.siteOf(target).Line = w.line
	return place(w, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{v}}, interp.Site{Line: line})
}

// definition returns the assignment that `function a.b:c()` stands for.
func (w *walker) definition(s *ast.FuncDefStmt) *ast.AssignStmt {
	line, target := s.Line(), s.Name.Func
	if target == nil {
		key := at(line, &ast.StringExpr{Value: s.Name.Method})
		target = at(line, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: key})
		s.Func.ParList.Names, w.method = slices.Insert(s.Func.ParList.Names, 0, "self"), s.Func
	}
	return at(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{s.Func}})
}

// local declares a `local function` before its body, and any other local after its value. The two forms give the same
// tree, except that only the first has a last line.
func (w *walker) local(s *ast.LocalAssignStmt) ast.Stmt {
	line, later := s.Line(), s.Names
	if s.LastLine() != 0 {
		w.declare(line, s.Names[0])
		later = nil
	}
	w.values(s.Exprs)
	place(w, s, interp.Site{Line: line})
	for _, name := range later {
		w.declare(line, name)
	}
	return s
}
