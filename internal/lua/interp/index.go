package interp

import lua "github.com/yuin/gopher-lua"

// Reads and stores with their metamethods: the "index" and "newindex" events of
// https://www.lua.org/manual/5.1/manual.html#2.8

// maxChain bounds a chain of tables that are each other's __index or __newindex, as in Lua.
const maxChain = 100

var indexEvent, newIndexEvent = newName("__index"), newName("__newindex")

// hintedIndex returns a compact metatable's __index if that is a table and is where it was last found, and otherwise
// nil.
func (t *table) hintedIndex() *table {
	if hint := t.head >> markBits; hint < uintptr(len(t.entries)) {
		if e := &t.entries[hint]; e.key == indexEvent.key && e.value.tag == tableTag {
			return (*table)(e.value.pointer)
		}
	}
	return nil
}

// indexHandler returns a metatable's __index, and notes where it is.
func (t *table) indexHandler() value {
	if t.isStock() || t.weak() != nil {
		return t.field(indexEvent)
	} else if position := t.findName(indexEvent); position >= 0 {
		t.head = t.head&(1<<markBits-1) | uintptr(position)<<markBits
		return t.entries[position].value
	}
	return nilValue
}

// inherit reads an instruction's field from a compact table, and from the tables that it inherits from. It reports
// false if that needs anything more, such as a call.
func (t *table) inherit(i *instruction) (_ value, ok bool) {
	n := i.name()
	for range maxChain {
		if t.filter&n.hash.bit() != 0 {
			if e := t.hinted(i); e != nil {
				return e.value, true
			} else if position := t.findName(n); position >= 0 {
				i.setHint(position)
				return t.entries[position].value, true
			}
		}
		if t.metatable == nil {
			return nilValue, true
		} else if t.weak() != nil {
			break
		} else if t = t.metatable.hintedIndex(); t == nil {
			break
		}
	}
	return nilValue, false
}

// lookUp follows the chain of __index. It returns the value, or else a function to call and the object to pass to it.
func lookUp(L *lua.LState, object, key value) (found value, handler *function) {
	for range maxChain {
		isTable := object.is(tableTag)
		if isTable {
			if found = object.table().get(key); !found.isNil() {
				return found, nil
			}
		}
		next := nilValue
		if metatable := metatableOf(L.G, object); metatable != nil {
			next = metatable.indexHandler()
		}
		switch {
		case next.is(functionTag):
			return object, next.function()
		case !next.isNil():
			object = next
		case isTable:
			return nilValue, nil
		default:
			failOn(L, object, "index")
		}
	}
	raise(L, "loop in gettable")
	return nilValue, nil
}

// readQuickly is object[key] by a fast path, or reports false.
func (t *thread) readQuickly(object, key value) (_ value, ok bool) {
	if object.is(t.compactTag) {
		if m := object.table().metatable; m != nil && m.x != nil && m.x.paths != nil && m.x.paths.Field != nil &&
			key.is(stringTag) {
			found := m.x.paths.Field(t.state(), object.table().public(), key.text())
			return fromEngine(found), found != nil
		}
	} else if index, isIndex := key.asIndex(); isIndex && object.is(userdataTag) {
		if paths := fastPathsOf(object); paths != nil && paths.Element != nil {
			element, ok := paths.Element(object.userdata(), index)
			return number(element), ok
		}
	}
	return nilValue, false
}

// method reads an instruction's field into a slot. It finds the method of a userdata without hashing its name.
func (t *thread) method(object value, i *instruction, to int) {
	if object.is(userdataTag) && t.compactTag == tableTag {
		if metatable := metatableOf(t.g, object); metatable != nil && metatable.hintedIndex() != nil {
			if found, ok := metatable.hintedIndex().inherit(i); ok {
				t.slots()[to] = found
				return
			}
		}
	}
	t.index(object, i.name().value(), to)
}

// index reads object[key] into a slot.
func (t *thread) index(object, key value, to int) {
	if found, ok := t.readQuickly(object, key); ok {
		t.slots()[to] = found
	} else if found, handler := lookUp(t.state(), object, key); handler != nil {
		t.callHandler(handler.value(), found, key, to, thenResume)
	} else {
		t.slots()[to] = found
	}
}

// Index is object[key], with metamethods.
func Index(L *lua.LState, object, key lua.LValue) lua.LValue {
	found, handler := lookUp(L, fromEngine(object), fromEngine(key))
	if handler != nil {
		return CallForOne(L, handler.public(), found.toEngine(), key)
	}
	return found.toEngine()
}

// assign follows the chain of __newindex. It stores the value, or else returns a function to call and the object to
// pass to it.
func assign(L *lua.LState, object, key, v value) (_ value, handler *function) {
	for range maxChain {
		isTable, next := object.is(tableTag), nilValue
		if metatable := metatableOf(L.G, object); metatable != nil {
			next = metatable.field(newIndexEvent)
		}
		switch {
		case isTable && (next.isNil() || !object.table().get(key).isNil()):
			rawAssign(L, object.table(), key, v)
			return nilValue, nil
		case isTable && badKey(key) != "":
			raise(L, badKey(key))
		case next.is(functionTag):
			return object, next.function()
		case next.isNil():
			failOn(L, object, "index")
		}
		object = next
	}
	raise(L, "loop in settable")
	return nilValue, nil
}

func rawAssign(L *lua.LState, into *table, key, v value) {
	if attached := into.attachments(); attached != nil && attached.watcher != nil &&
		attached.watcher.Set(L, key.toEngine(), v.toEngine()) {
		return
	} else if refusal := badKey(key); refusal != "" {
		raise(L, refusal)
	}
	if b := budgetOf(L); b != nil {
		b.set(into, key, v)
	} else {
		into.set(key, v)
	}
}

func (t *thread) store(object, key, v value) {
	if object.is(t.compactTag) && object.table().metatable == nil && object.table().x == nil && badKey(key) == "" {
		if object.table().isLongAndFull() {
			t.vm.announceGrowth(t.forGo(), object.table(), key)
		}
		if t.budget != nil {
			t.budget.set(object.table(), key, v)
		} else {
			object.table().set(key, v)
		}
	} else if object, handler := assign(t.forGo(), object, key, v); handler != nil {
		slot := t.free()
		copy(t.slots()[slot:], []value{handler.value(), object, key, v})
		t.call(slot, 3, slot, 0, thenResume)
	}
}

// storeField is store for an instruction's name, which it need not hash.
func (t *thread) storeField(object value, i *instruction, v value) {
	n := i.name()
	if !object.is(t.compactTag) || object.table().x != nil {
		t.store(object, n.value(), v)
		return
	}
	into := object.table()
	switch position := into.findName(n); {
	case position >= 0 && v.isNil():
		into.deleteEntry(position)
	case position >= 0:
		into.entries[position].value = v
		i.setHint(position)
	case into.metatable != nil && !into.metatable.field(newIndexEvent).isNil():
		t.store(object, n.value(), v)
	case t.budget != nil:
		t.budget.set(into, n.value(), v)
	case !v.isNil():
		into.addEntry(entry{n.hash, n.key, v})
	}
}

// SetIndex is object[key] = v, with metamethods.
func SetIndex(L *lua.LState, object, key, v lua.LValue) {
	if found, handler := assign(L, fromEngine(object), fromEngine(key), fromEngine(v)); handler != nil {
		CallForOne(L, handler.public(), found.toEngine(), key, v)
	}
}

// CallForOne calls a value, and returns its first result.
func CallForOne(L *lua.LState, called lua.LValue, args ...lua.LValue) lua.LValue {
	L.Push(called)
	for _, arg := range args {
		L.Push(arg)
	}
	Call(L, len(args), 1)
	defer L.Pop(1)
	return L.Get(-1)
}
