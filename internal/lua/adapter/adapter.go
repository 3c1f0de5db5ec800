// Package adapter connects package bridge to gopher-lua: it turns declared modules into Lua tables and functions, and
// converts values both ways. Both luabind and luavm are built on it.
//
//   - adapter.go has [Binding], which builds modules and wraps their functions.
//   - frame.go reads Lua values for the bridge, and values.go makes them. table.go does both quickly for records.
//   - record.go has the rows whose fields are made when they are first read.
//   - loans.go has the arguments of a call, whose large fields are made in that way too.
//   - vector.go has vectors, object.go the handles of Go objects, and iterator.go the for loops over those.
//   - views.go passes the writes to a table on to the Go struct that it came from.
//   - integers.go remembers which strings stand for wide integers.
//   - json.go makes tables straight from JSON, and writes it straight from them.
//   - errors.go raises Go errors as Lua tables.
package adapter

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/lua/interp"
)

const rootName = "sennit"

var dialect = bridge.Dialect{Origin: 1, Nil: "nil", MethodCall: ":"}

// Binding joins modules and Go values to one Lua state. Its methods take the running thread,
// which is the state itself or one of its coroutines.
type Binding struct {
	// Protect calls a script's callback and catches its error. It is a plain
	// protected call unless the host replaces it.
	Protect func(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError)

	instance    *bridge.Instance
	modules     []*bridge.Module
	built       map[*bridge.Module]*lua.LTable
	classes     map[*bridge.Class]*lua.LTable
	handles     bridge.WeakValues[bridge.Identity, lua.LUserData]
	loops       []loop
	fieldValues []bridge.Value
	keyOrders   map[keyOrderHint][]*keyOrder
	lastOrder   *keyOrder
	// mapOrders has the keys of recent small maps, by their count.
	mapOrders [17]mapOrder
	// last is the frame of the thread that called most recently, which the next call is likely to reuse.
	last *frame
	// lazy is the metatable of lazy records, or nil if they are not enabled.
	lazy *lua.LTable

	// The metatable of vectors and the value of json.null are made on first use, to keep a new VM cheap.
	vectors *lua.LTable
	null    *lua.LUserData
}

// New binds the modules to L, and changes nothing in it.
func New(L *lua.LState, mods ...bindings.Module) (*Binding, error) {
	if err := interp.Check(); err != nil {
		return nil, err
	}
	modules, err := bridge.Unwrap(mods)
	if err != nil {
		return nil, err
	}
	b := &Binding{Protect: protectedCall, instance: bridge.NewInstance(&dialect), modules: modules}
	b.last = &frame{b, L}
	return b, nil
}

// Instance returns the modules' state.
func (b *Binding) Instance() *bindings.Instance { return (*bindings.Instance)(&b.instance.Public) }

// Names lists what Require knows.
func (b *Binding) Names() []string {
	names := []string{rootName}
	for _, module := range b.modules {
		names = append(names, rootName+"."+module.Name)
	}
	return names
}

// Require returns the table for "sennit" or "sennit.NAME", or nil for any other name.
func (b *Binding) Require(L *lua.LState, name string) lua.LValue {
	if name == rootName {
		root := interp.NewTable(L, 0, len(b.modules))
		for _, module := range b.modules {
			interp.SetField(L, root, module.Name, b.build(L, module))
		}
		return root
	}
	if short, ok := strings.CutPrefix(name, rootName+"."); ok {
		for _, module := range b.modules {
			if module.Name == short {
				return b.build(L, module)
			}
		}
	}
	return lua.LNil
}

// Loader returns the entry of package.preload for one of Names.
func (b *Binding) Loader(L *lua.LState, name string) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		L.Push(b.Require(L, name))
		return 1
	})
}

func (b *Binding) build(L *lua.LState, module *bridge.Module) *lua.LTable {
	if table := b.built[module]; table != nil {
		return table
	}
	table := interp.NewTable(L, 0, len(module.Functions)+len(module.Constants))
	for _, function := range module.Functions {
		interp.SetField(L, table, function.Name.Snake, b.function(L, function))
	}
	for _, constant := range module.Constants {
		value, err := constant.Make(b.frame(L))
		if err != nil {
			b.Raise(L, err)
		}
		interp.SetField(L, table, constant.Name.Snake, luaValue(value))
	}
	if b.built == nil {
		b.built = map[*bridge.Module]*lua.LTable{}
	}
	b.built[module] = table
	return table
}

// ToLua converts a Go value, as script.Config.Globals describes. A function's errors give its name.
func (b *Binding) ToLua(L *lua.LState, name string, x any) (lua.LValue, error) {
	value, err := hostvalue.WriteNamed(b.frame(L), name, x)
	return luaValue(value), bridge.Within(err, name)
}

// FromLua fills what target points to, as script.Call describes. Its errors call the value by name.
func (b *Binding) FromLua(L *lua.LState, name string, value lua.LValue, target any) error {
	return bridge.Within(hostvalue.Read(b.frame(L), value, target), name)
}

func (b *Binding) frame(L *lua.LState) *frame {
	if b.last.thread != L {
		b.last = &frame{b, L}
	}
	return b.last
}

// luaValue converts a bridge value. The bridge uses Go's nil for no result, which becomes Lua's nil.
func luaValue(v bridge.Value) lua.LValue {
	if v == nil {
		return lua.LNil
	}
	return v.(lua.LValue)
}

func protectedCall(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError) {
	if err := L.CallByParam(lua.P{Fn: function, NRet: 1, Protect: true}, args...); err != nil {
		return nil, err.(*lua.ApiError)
	}
	defer L.Pop(1)
	return L.Get(-1), nil
}

// function wraps a declared function, and turns its error or panic into a Lua error.
func (b *Binding) function(L *lua.LState, function *bridge.Function) *lua.LFunction {
	return L.NewFunction(func(L *lua.LState) int {
		returned := false
		defer func() {
			if !returned {
				b.raiseRecovered(L, recover())
			}
		}()
		result, err := function.Call(b.frame(L))
		returned = true
		if err != nil {
			b.Raise(L, err)
		}
		if result == nil {
			return 0
		}
		L.Push(result.(lua.LValue))
		return 1
	})
}
