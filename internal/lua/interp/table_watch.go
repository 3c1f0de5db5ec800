package interp

import lua "github.com/yuin/gopher-lua"

// Watcher intercepts the writes to a table; reads are not affected. A method reports whether it has made the write, or
// else leaves it to the caller, and may raise an error. A store under a constant name reaches the watcher only on a
// thread that runs our loop; see SetContext.
type Watcher interface {
	Set(L *lua.LState, key, value lua.LValue) bool
	// Splice replaces `remove` items, from a position on, with the given ones.
	Splice(L *lua.LState, position, remove int, items ...lua.LValue) bool
	// Reorder is given all of the list's items in their new order.
	Reorder(L *lua.LState, items []lua.LValue) bool
}

// Watch gives a table its watcher.
func Watch(t *lua.LTable, watcher Watcher) { open(t).extend().watcher = watcher }

// WatcherOf returns nil for a table that has none. Set asks it, but SetItem, Insert and Remove do not.
func WatcherOf(t *lua.LTable) Watcher {
	if x := open(t).extension(); x != nil {
		return x.watcher
	}
	return nil
}

// storeField runs SETTABLEKS or SETGLOBAL if that writes to a watched table, which the engine would not notice,
// or only replaces a field. Otherwise it reports false and leaves the instruction to the engine.
func (t *thread) storeField(L *lua.LState, instruction Instruction) bool {
	call := t.currentFrame
	var object, key, value lua.LValue
	if first := t.reg.array[call.localBase+instruction.A()]; instruction.Op() == lua.OP_SETGLOBAL {
		object, key, value = call.fn.Env, call.fn.Proto.Constants[instruction.Bx()], first
	} else {
		object, key, value = first, t.operand(instruction.B()), t.operand(instruction.C())
	}
	name, isName := key.(lua.LString)
	for range lua.MaxTableGetLoop {
		into, isTable := object.(*lua.LTable)
		if !isTable || !isName {
			break
		}
		fields, watched := open(into).strdict, WatcherOf(into) != nil
		if !watched && isNil(into.Metatable) {
			break
		}
		_, present := fields[string(name)]
		if present && !watched {
			if isNil(value) {
				break
			}
			fields[string(name)] = value
			return true
		}
		if object = MetaField(L, into, "__newindex"); watched && (present || isNil(object)) {
			Set(L, into, key, value)
			return true
		}
	}
	return false
}
