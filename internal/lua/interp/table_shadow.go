package interp

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// copiedEvents are the metamethods that a shadow copies from the true metatable. A function that forwarded the call
// would not do, since __eq and __lt need the very same function on both operands.
var copiedEvents = []string{
	"__newindex", "__call", "__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__concat",
	"__eq", "__lt", "__le", "__tostring", "__metatable",
}

// IsCopiedEvent reports whether a store under this name must go through Set, or be followed by Refresh.
func IsCopiedEvent(name string) bool { return slices.Contains(copiedEvents, name) }

// No script can reach these, and nothing changes them, so all VMs share them.
var indexFunction, lengthFunction *lua.LFunction

var plainShadow *lua.LTable

// These are set here because their functions refer back to them, which an initializer may not.
func init() {
	indexFunction = &lua.LFunction{IsG: true, GFunction: shadowIndex}
	lengthFunction = &lua.LFunction{IsG: true, GFunction: shadowLength}
	plainShadow = newShadow()
}

func newShadow() *lua.LTable {
	shadow := &lua.LTable{Metatable: lua.LNil}
	open(shadow).strdict = map[string]lua.LValue{"__index": indexFunction, "__len": lengthFunction}
	return shadow
}

// shadowOf returns the shadow that stands in for a metatable, or for none. All the irregular tables with one metatable
// share it.
func shadowOf(metatable lua.LValue) *lua.LTable {
	own, ok := metatable.(*lua.LTable)
	if !ok {
		return plainShadow
	}
	x := open(own).extend()
	if x.shadow == nil {
		x.shadow = newShadow()
		Refresh(own)
	}
	return x.shadow
}

// Refresh brings the shadow of a metatable up to date, if it has one.
func Refresh(metatable *lua.LTable) {
	for _, event := range copiedEvents {
		open(metatable).refreshShadow(event)
	}
}

func (t *table) refreshShadow(name string) {
	x := t.extension()
	if x == nil || x.shadow == nil || !IsCopiedEvent(name) {
		return
	}
	if handler, set := t.strdict[name]; set {
		open(x.shadow).strdict[name] = handler
	} else {
		delete(open(x.shadow).strdict, name)
	}
}

// Metatable returns a table's true metatable, or LNil.
func Metatable(of *lua.LTable) lua.LValue {
	if x := open(of).irregular(); x != nil {
		return x.metatable
	}
	return of.Metatable
}

// SetMetatable takes a table or LNil.
func SetMetatable(of *lua.LTable, metatable lua.LValue) {
	if x := open(of).irregular(); x != nil {
		x.metatable, metatable = metatable, shadowOf(metatable)
	}
	of.Metatable = metatable
}

// MetaField is L.GetMetaField on the true metatable.
func MetaField(L *lua.LState, of lua.LValue, event string) lua.LValue {
	t, ok := of.(*lua.LTable)
	if !ok {
		return L.GetMetaField(of, event)
	}
	if metatable, ok := Metatable(t).(*lua.LTable); ok {
		return metatable.RawGetString(event)
	}
	return lua.LNil
}

func shadowIndex(L *lua.LState) int {
	t, key := L.Get(1).(*lua.LTable), L.Get(2)
	value := Get(t, key)
	if isNil(value) {
		if handler := MetaField(L, t, "__index"); !isNil(handler) {
			value = indexThrough(L, handler, t, key)
		}
	}
	L.Push(value)
	return 1
}

// indexThrough passes a read on to the true __index. It hides the shadow's own call frame, so that error levels and
// tracebacks are as they would be without a shadow.
func indexThrough(L *lua.LState, handler lua.LValue, t *lua.LTable, key lua.LValue) lua.LValue {
	if handler.Type() == lua.LTFunction {
		return CallAsOperator(L, handler, t, key)
	}
	// The engine counts a chain's links only within one lookup, so a cycle of irregular tables ends as a stack overflow.
	var value lua.LValue
	AsOperator(L, func() { value = L.GetTable(handler, key) })
	return value
}

func shadowLength(L *lua.LState) int {
	t := L.Get(1).(*lua.LTable)
	if handler := MetaField(L, t, "__len"); handler.Type() == lua.LTFunction {
		L.Push(CallAsOperator(L, handler, t))
	} else {
		L.Push(lua.LNumber(Length(t)))
	}
	return 1
}

// CallAsOperator calls a metamethod under AsOperator, and gives its result.
func CallAsOperator(L *lua.LState, handler lua.LValue, args ...lua.LValue) lua.LValue {
	L.Push(handler)
	for _, arg := range args {
		L.Push(arg)
	}
	AsOperator(L, func() { L.Call(len(args), 1) })
	result := L.Get(-1)
	L.Pop(1)
	return result
}

// Store is the Go function that object[key] = value is compiled into. It follows __newindex as the engine does.
func Store(L *lua.LState) int {
	args := Arguments(L)
	if len(args) != 3 { // only a script that has spelled out the compiler's placeholder can do this
		L.RaiseError("a store needs an object, a key and a value")
	}
	object, key, value := args[0], args[1], args[2]
	if t, ok := object.(*lua.LTable); ok && isNil(t.Metatable) {
		Set(L, t, key, value)
		return 0
	}
	for range lua.MaxTableGetLoop {
		t, isTable := object.(*lua.LTable)
		switch handler := MetaField(L, object, "__newindex"); {
		case isTable && (isNil(handler) || !isNil(Get(t, key))):
			Set(L, t, key, value)
			return 0
		case isNil(handler):
			AsOperator(L, func() { L.SetTable(object, key, value) }) // for the engine's own error
			return 0
		case handler.Type() == lua.LTFunction:
			CallAsOperator(L, handler, object, key, value)
			return 0
		default:
			object = handler
		}
	}
	L.RaiseError("loop in settable")
	return 0
}
