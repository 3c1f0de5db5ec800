package luavm

import (
	"context"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/runtime/script"
)

func (m *machine) Show(ctx context.Context, entry script.Entry) (shown string, err error) {
	var change rewrite
	if entry.Prompt {
		change = m.sharingLocals(entry.Source)
	}
	compiled, failure := m.engine.compileEntry(entry.Name, entry.Source, change)
	if failure != nil {
		return "", failure
	} else if entry.CheckOnly {
		return "", nil
	}
	function := m.load(compiled)
	if entry.Prompt {
		function = m.withLocals(compiled.proto)
	}
	L := m.state
	show := L.NewFunction(func(L *lua.LState) int {
		interp.Call(L, 0, lua.MultRet)
		texts := make([]string, L.GetTop())
		for i := range texts {
			if text, ok := L.Get(i + 1).(lua.LString); ok && !entry.Prompt {
				texts[i] = string(text)
			} else {
				texts[i] = (&inspector{thread: L, binding: m.binding, cut: entry.Prompt}).inspect(L.Get(i + 1))
			}
		}
		if entry.Prompt && len(texts) > 0 {
			interp.SetField(L, L.G.Global, "_", L.Get(1))
		}
		shown = strings.Join(texts, "\t")
		return 0
	})
	err = m.Guard(ctx, func(context.Context) error { return m.protect(show, function) })
	return shown, err
}

func (m *machine) Members(_ context.Context, path []string) (script.Members, error) {
	var value lua.LValue = m.state.G.Global
	for i, name := range path {
		owner := value
		value = lua.LNil
		for _, table := range slices.Backward(m.indexedTables(owner)) {
			if found := interp.Field(table, name); found != lua.LNil {
				value = found
			}
		}
		if local, ok := m.locals[name]; ok && i == 0 {
			value = local.Value()
		}
	}
	members := script.Members{Found: value != lua.LNil, Names: adapter.Members(value)}
	if members.Names != nil {
		members.Type = interp.MetaField(m.state, value, "__metatable").String() // a sealed metatable gives its type's name
	}
	for _, table := range m.indexedTables(value) {
		members.Names = append(members.Names, stringKeys(table)...)
	}
	if len(path) == 0 {
		members.Names = slices.AppendSeq(members.Names, maps.Keys(m.locals))
	}
	slices.Sort(members.Names)
	members.Names = slices.Compact(members.Names)
	return members, nil
}

// indexedTables lists the tables that a read of value[key] would search, in order, up to the first __index that is a
// function.
func (m *machine) indexedTables(value lua.LValue) (tables []*lua.LTable) {
	for {
		m.binding.Fill(m.state, value)
		if table, ok := value.(*lua.LTable); ok {
			if slices.Contains(tables, table) {
				return tables
			}
			tables = append(tables, table)
		}
		value = interp.MetaField(m.state, value, "__index")
		if value.Type() != lua.LTTable {
			return tables
		}
	}
}

// At a prompt, a local must outlive the entry that declared it. So each entry is compiled as a function inside another,
// which declares the locals of the earlier entries. They become the entry's upvalues, and so still behave as locals: a
// closure shares them, and declaring one again makes a new variable.

// keepUpvalue names a hidden upvalue, which holds keepLocals. After each declaration of locals, the entry calls it with
// a closure over them, from which it takes their upvalues.
const keepUpvalue = "(keep)"

// sharingLocals returns the rewrite that wraps an entry in that way.
func (m *machine) sharingLocals(source string) rewrite {
	outer := &ast.LocalAssignStmt{Names: []string{keepUpvalue}}
	for name := range m.locals {
		if strings.Contains(source, name) { // the locals of one function are limited, so declare only those that may be used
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
func (m *machine) withLocals(outer *interp.Proto) *lua.LFunction {
	entry := interp.NewFunction(outer.FirstChild(), m.state.Env)
	for i, name := range entry.Proto.DbgUpvalues {
		if name == keepUpvalue {
			interp.NewVariable(m.state.NewFunction(m.keepLocals)).ShareWith(entry, i)
		} else {
			m.locals[name].ShareWith(entry, i)
		}
	}
	return entry
}

func (m *machine) keepLocals(L *lua.LState) int {
	if m.locals == nil {
		m.locals = map[string]interp.Variable{}
	}
	closure := L.CheckFunction(1)
	for i, name := range closure.Proto.DbgUpvalues {
		m.locals[name] = interp.VariableOf(closure, i)
	}
	return 0
}
