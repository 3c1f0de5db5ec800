package compile

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/rounded"
)

// at gives a new node the lines of the one that it replaces, so that errors point at the right line.
func at[N ast.PositionHolder](origin ast.PositionHolder, node N) N {
	node.SetLine(origin.Line())
	node.SetLastLine(max(origin.LastLine(), origin.Line()))
	return node
}

func block(origin ast.PositionHolder, stmts ...ast.Stmt) ast.Stmt {
	return at(origin, &ast.DoBlockStmt{Stmts: stmts})
}

func number(origin ast.PositionHolder, value float64) ast.Expr {
	return at(origin, &ast.NumberExpr{Value: strconv.FormatFloat(value, 'g', -1, 64)})
}

// temporaries declares count locals that no script can name, and returns their uses.
func temporaries(origin ast.PositionHolder, role string, count int, values ...ast.Expr) (ast.Stmt, []ast.Expr) {
	declaration := at(origin, &ast.LocalAssignStmt{Exprs: values})
	uses := make([]ast.Expr, count)
	for i := range uses {
		name := "(" + role + " " + strconv.Itoa(i+1) + ")"
		declaration.Names = append(declaration.Names, name)
		uses[i] = at(origin, &ast.IdentExpr{Value: name})
	}
	return declaration, uses
}

// isOpen reports whether expr gives any number of values at the end of a list.
func isOpen(expr ast.Expr) bool {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		return !expr.AdjustRet
	case *ast.Comma3Expr:
		return !expr.AdjustRet
	}
	return false
}

// single limits a call or ... to one value, as parentheses do.
func single(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.FuncCallExpr:
		expr.AdjustRet = true
	case *ast.Comma3Expr:
		expr.AdjustRet = true
	}
	return expr
}

// A syntax tree cannot hold a Go function. So rewritten code has a placeholder, a string that compiles as a constant,
// and fillPlaceholders then swaps the constant for the function. A script that spells out such a string can reach only
// what the operators do anyway.
const (
	labelPlaceholder     = "\x00\xff(label)"
	concatPlaceholder    = "\x00\xff(concat)"
	moduloPlaceholder    = "\x00\xff(modulo)"
	powerPlaceholder     = "\x00\xff(power)"
	boundPlaceholder     = "\x00\xff(bound)"
	storePlaceholder     = "\x00\xff(store)"
	refreshPlaceholder   = "\x00\xff(refresh)"
	finishPlaceholder    = "\x00\xff(finish)"
	itemPlaceholder      = "\x00\xff(item)"
	minusZeroPlaceholder = "\x00\xff(negative zero)"
	joinPlaceholder      = "\x00\xff(constructor)"
)

// The functions hold no state and scripts cannot change them, so all VMs share them.
var placeholders = map[lua.LString]lua.LValue{
	concatPlaceholder:    &lua.LFunction{IsG: true, GFunction: concat},
	moduloPlaceholder:    &lua.LFunction{IsG: true, GFunction: arithmetic("__mod", interp.Modulo)},
	powerPlaceholder:     &lua.LFunction{IsG: true, GFunction: arithmetic("__pow", rounded.Pow)},
	boundPlaceholder:     &lua.LFunction{IsG: true, GFunction: convertBound},
	storePlaceholder:     &lua.LFunction{IsG: true, GFunction: interp.Store},
	refreshPlaceholder:   &lua.LFunction{IsG: true, GFunction: refreshGlobals},
	finishPlaceholder:    &lua.LFunction{IsG: true, GFunction: finishTable},
	itemPlaceholder:      listItem,
	minusZeroPlaceholder: &lua.LFunction{IsG: true, GFunction: pushNegativeZero},
	joinPlaceholder:      &lua.LFunction{IsG: true, GFunction: joinParts},
}

func placeholder(origin ast.PositionHolder, name string) ast.Expr {
	return at(origin, &ast.StringExpr{Value: name})
}

func isPlaceholder(expr ast.Expr, name string) bool {
	text, ok := expr.(*ast.StringExpr)
	return ok && text.Value == name
}

func callPlaceholder(origin ast.PositionHolder, name string, args ...ast.Expr) ast.Expr {
	return at(origin, &ast.FuncCallExpr{Func: placeholder(origin, name), Args: args, AdjustRet: true})
}

func fillPlaceholders(proto *lua.FunctionProto) {
	for i, constant := range proto.Constants {
		if name, ok := constant.(lua.LString); ok && placeholders[name] != nil {
			proto.Constants[i] = placeholders[name]
		}
	}
}

func callStatement(origin ast.PositionHolder, name string, args ...ast.Expr) ast.Stmt {
	return at(origin, &ast.FuncCallStmt{Expr: callPlaceholder(origin, name, args...)})
}
