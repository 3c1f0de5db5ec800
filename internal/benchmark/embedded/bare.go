package main

import (
	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"
)

// This file is the glue that a host would write by hand on the stock engines. Each plugin has a VM of its own, as in
// Sennit, but there is no deadline, no lock and no check of what a script returns.

type luaPlugin struct {
	state    *lua.LState
	function lua.LValue
}

func (p luaPlugin) call(args ...lua.LValue) (lua.LValue, error) {
	if err := p.state.CallByParam(lua.P{Fn: p.function, NRet: 1, Protect: true}, args...); err != nil {
		return nil, err
	}
	result := p.state.Get(-1)
	p.state.Pop(1)
	return result, nil
}

func (p pipeline) inBareLua() error {
	var all []luaPlugin
	for _, body := range p.bodies {
		state := lua.NewState()
		if err := state.DoString("function f(r) " + body + " end"); err != nil {
			return err
		}
		all = append(all, luaPlugin{state, state.GetGlobal("f")})
	}
	switch p.shape {
	case "map":
		return send(p, luaChain(all, newMap, mapToLua, mapFromLua))
	case "struct":
		return send(p, luaChain(all, newStruct, structToLua, structFromLua))
	case "bytes":
		return send(p, luaChain(all, newBytes, func(_ *lua.LState, b []byte) lua.LValue { return lua.LString(b) },
			func(v lua.LValue) []byte { return []byte(v.(lua.LString)) }))
	}
	return send(p, func(int) (int, bool, error) {
		result, err := all[0].call()
		return int(lua.LVAsNumber(result)), true, err
	})
}

// luaChain copies the record in and out at each plugin, so that no two share a table.
func luaChain[T any](all []luaPlugin, create func(int) T, to func(*lua.LState, T) lua.LValue,
	from func(lua.LValue) T) func(int) (T, bool, error) {
	return func(i int) (T, bool, error) {
		value := create(i)
		for _, plugin := range all {
			result, err := plugin.call(to(plugin.state, value))
			if err != nil || result == lua.LFalse {
				return value, false, err
			}
			value = from(result)
		}
		return value, true, nil
	}
}

func mapToLua(state *lua.LState, fields map[string]any) lua.LValue {
	table := state.CreateTable(0, len(fields)+2)
	for key, value := range fields {
		switch value := value.(type) {
		case string:
			table.RawSetString(key, lua.LString(value))
		case int:
			table.RawSetString(key, lua.LNumber(value))
		case float64:
			table.RawSetString(key, lua.LNumber(value))
		case bool:
			table.RawSetString(key, lua.LBool(value))
		}
	}
	return table
}

func mapFromLua(table lua.LValue) map[string]any {
	fields := map[string]any{}
	table.(*lua.LTable).ForEach(func(key, value lua.LValue) {
		switch value := value.(type) {
		case lua.LString:
			fields[key.String()] = string(value)
		case lua.LNumber:
			fields[key.String()] = float64(value)
		case lua.LBool:
			fields[key.String()] = bool(value)
		}
	})
	return fields
}

func structToLua(state *lua.LState, r record) lua.LValue {
	table := state.CreateTable(0, 7)
	table.RawSetString("level", lua.LString(r.Level))
	table.RawSetString("msg", lua.LString(r.Msg))
	table.RawSetString("host", lua.LString(r.Host))
	table.RawSetString("env", lua.LString(r.Env))
	table.RawSetString("status", lua.LNumber(r.Status))
	table.RawSetString("ms", lua.LNumber(r.Ms))
	table.RawSetString("slow", lua.LBool(r.Slow))
	return table
}

func structFromLua(value lua.LValue) record {
	table := value.(*lua.LTable)
	text := func(key string) string { return string(table.RawGetString(key).(lua.LString)) }
	number := func(key string) float64 { return float64(table.RawGetString(key).(lua.LNumber)) }
	return record{text("level"), text("msg"), text("host"), text("env"), int(number("status")), number("ms"),
		bool(table.RawGetString("slow").(lua.LBool))}
}

// inBareJavaScript copies nothing: goja wraps the Go value, and the scripts change it in place.
func (p pipeline) inBareJavaScript() error {
	vms, functions := make([]*goja.Runtime, len(p.bodies)), make([]goja.Callable, len(p.bodies))
	for i, body := range p.bodies {
		vms[i] = goja.New()
		vms[i].SetFieldNameMapper(goja.TagFieldNameMapper("json", true))
		function, err := vms[i].RunString("(function (r) { " + body + " })")
		if err != nil {
			return err
		}
		functions[i], _ = goja.AssertFunction(function)
	}
	if p.shape == "none" {
		return send(p, func(int) (int, bool, error) {
			result, err := functions[0](nil)
			if err != nil {
				return 0, false, err
			}
			return int(result.ToInteger()), true, nil
		})
	}
	create := map[string]func(int) any{
		"map":    func(i int) any { return newMap(i) },
		"struct": func(i int) any { return new(newStruct(i)) },
		"bytes":  func(i int) any { return newBytes(i) },
	}[p.shape]
	return send(p, func(i int) (any, bool, error) {
		value := create(i)
		for j, vm := range vms {
			result, err := functions[j](nil, vm.ToValue(value))
			if err != nil {
				return nil, false, err
			}
			if value = result.Export(); value == false {
				return nil, false, nil
			}
		}
		return value, true, nil
	})
}
