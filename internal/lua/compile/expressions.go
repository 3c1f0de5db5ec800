package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/interp"
)

// expr returns the rewritten form of an expression. The compiler never sees a literal, which also keeps it from these
// faults: it reads 0010 as octal and 1e999 as NaN, has one constant for 0 and -0, folds % and ^ by Go's rules, and
// stores into a register where the object is a constant (https://github.com/yuin/gopher-lua/issues/310).
func (w *walker) expr(expr ast.Expr) ast.Expr {
	w.enter(expr)
	defer func() { w.depth-- }()
	site := interp.Site{Line: expr.Line()}
	switch e := expr.(type) {
	case *ast.NilExpr:
		return w.literal(site.Line, lua.LNil)
	case *ast.TrueExpr:
		return w.literal(site.Line, lua.LTrue)
	case *ast.FalseExpr:
		return w.literal(site.Line, lua.LFalse)
	case *ast.StringExpr:
		return w.literal(site.Line, lua.LString(e.Value))
	case *ast.NumberExpr:
		number, ok := interp.ParseNumber(e.Value)
		if !ok {
			refuse(site.Line, "malformed number near %s", fault.Quote(e.Value))
		}
		return w.literal(site.Line, lua.LNumber(number))
	case *ast.IdentExpr:
		if found := w.names[e.Value]; found == nil {
			site.Constant, e.Value = lua.LString(e.Value), anyGlobal
		} else if found.owner != w.function {
			site.Role, site.Upvalue, e.Value = interp.UpvalueUse, w.function.upvalue(found), anyGlobal
		}
	case *ast.Comma3Expr:
		w.function.NeedsArg = false
	case *ast.FunctionExpr:
		return w.closure(e)
	case *ast.TableExpr:
		return w.constructor(e)
	case *ast.FuncCallExpr:
		site.Constant, site.Line = w.call(e)
		return place(w, expr, site)
	case *ast.AttrGetExpr:
		e.Object, e.Key = w.expr(e.Object), w.operand(w.expr(e.Key))
	case *ast.ArithmeticOpExpr:
		e.Lhs, e.Rhs = w.operand(w.expr(e.Lhs)), w.operand(w.expr(e.Rhs))
		left, leftKnown := w.literalValue(e.Lhs).(lua.LNumber)
		if right, rightKnown := w.literalValue(e.Rhs).(lua.LNumber); leftKnown && rightKnown {
			return w.literal(site.Line, lua.LNumber(interp.Arithmetic(e.Operator, float64(left), float64(right))))
		}
	case *ast.UnaryMinusOpExpr:
		e.Expr = w.expr(e.Expr)
		if number, known := w.literalValue(e.Expr).(lua.LNumber); known {
			return w.literal(site.Line, -number)
		}
	case *ast.RelationalOpExpr:
		w.countLabels(labelsOfComparison)
		e.Lhs, e.Rhs = w.operand(w.expr(e.Lhs)), w.operand(w.expr(e.Rhs))
	case *ast.LogicalOpExpr:
		w.countLabels(labelsOfLogic)
		e.Lhs, e.Rhs = w.expr(e.Lhs), w.expr(e.Rhs)
	case *ast.StringConcatOpExpr:
		e.Lhs, e.Rhs = w.expr(e.Lhs), w.expr(e.Rhs)
	case *ast.UnaryNotOpExpr:
		e.Expr = w.expr(e.Expr)
	case *ast.UnaryLenOpExpr:
		e.Expr = w.expr(e.Expr)
	}
	site.Line = max(site.Line, w.line)
	return place(w, expr, site)
}

func (w *walker) condition(expr ast.Expr) ast.Expr { return w.operand(w.expr(expr)) }

// call walks a call. It returns the name of its function, or nil, and the line on which the function ends.
func (w *walker) call(e *ast.FuncCallExpr) (name lua.LValue, line int) {
	switch called := e.Func.(type) {
	case nil:
		name, e.Method = lua.LString(e.Method), anyGlobal
	case *ast.IdentExpr:
		name = lua.LString(called.Value)
	case *ast.AttrGetExpr:
		if key, ok := called.Key.(*ast.StringExpr); ok {
			name = lua.LString(key.Value)
		}
	}
	if e.Func != nil {
		e.Func = w.expr(e.Func)
	} else {
		e.Receiver = w.expr(e.Receiver)
	}
	line = w.line
	w.values(e.Args)
	return name, line
}
