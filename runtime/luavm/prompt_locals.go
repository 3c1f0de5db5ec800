package luavm

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// At a prompt, each entry is compiled as a function inside one that declares the
// earlier entries' locals, so they are its upvalues, and real locals still: a closure
// shares them, and declaring one again makes a new variable.

// keepUpvalue is the upvalue that an entry calls with a closure over each new local.
const keepUpvalue = "(keep)"

func (m *machine) sharingLocals(source string) rewrite {
	outer := &ast.LocalAssignStmt{Names: []string{keepUpvalue}}
	for name := range m.locals {
		if strings.Contains(source, name) { // a function can have only so many
			outer.Names = append(outer.Names, name)
		}
	}
	return func(chunk []ast.Stmt) []ast.Stmt {
		var body []ast.Stmt
		for _, stmt := range chunk {
			body = append(body, stmt)
			if declaration, ok := stmt.(*ast.LocalAssignStmt); ok {
				body = append(body, keep(declaration.Names))
			}
		}
		return []ast.Stmt{outer, &ast.ReturnStmt{Exprs: []ast.Expr{&ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: body}}}}
	}
}

func keep(names []string) ast.Stmt {
	uses := new(ast.ReturnStmt)
	for _, name := range names {
		uses.Exprs = append(uses.Exprs, &ast.IdentExpr{Value: name})
	}
	closure := &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{uses}}
	return &ast.FuncCallStmt{Expr: &ast.FuncCallExpr{Func: &ast.IdentExpr{Value: keepUpvalue}, Args: []ast.Expr{closure}}}
}

// withLocals returns the inner function of an entry that sharingLocals has rewritten.
func (m *machine) withLocals(outer *lua.FunctionProto) *lua.LFunction {
	entry := m.state.NewFunctionFromProto(outer.FunctionPrototypes[0])
	for i, name := range entry.Proto.DbgUpvalues {
		entry.Upvalues[i] = m.locals[name]
		if name == keepUpvalue {
			entry.Upvalues[i] = new(lua.Upvalue)
			entry.Upvalues[i].SetValue(m.state.NewFunction(m.keepLocals))
		}
	}
	return entry
}

func (m *machine) keepLocals(L *lua.LState) int {
	if m.locals == nil {
		m.locals = map[string]*lua.Upvalue{}
	}
	closure := L.CheckFunction(1)
	for i, name := range closure.Proto.DbgUpvalues {
		m.locals[name] = closure.Upvalues[i]
	}
	return 0
}
