package interp

import (
	"math/bits"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Census adds up the memory that a VM can reach, by the sizes of its types and the capacities of its slices. It counts
// each address once.
//
// A budget has one more, with no set of addresses, that only charges for the Go data or the code of a new value.
type Census struct {
	budget *budget
	seen   *addressSet
	bytes  int64
	// pending has the objects that have been seen, and not yet counted.
	pending []value
	weak    []*weakTable
	// spare is the room of weak tables that is not in use.
	spare int64
	// long has the long strings and slices that may overlap, and are not yet in bytes.
	long []extent
}

// countMemory returns what the VM surely holds, and that together with what a collection might free.
func (t *thread) countMemory() (sure, all int64) {
	b, g := t.budget, (*global)(unsafe.Pointer(t.g))
	c := &Census{budget: b, seen: &addressSet{pages: map[uintptr]*pageBits{}}}
	for _, root := range [...]lua.LValue{t.state(), g.mainThread, g.registry, g.global} {
		c.Value(root)
	}
	for _, metatable := range g.builtinMts {
		c.Value(metatable)
	}
	b.Roots(c)
	c.finish()
	var long int64
	c.long, long = merged(c.long)
	sure = c.bytes + long
	b.WeakRoots(c)
	for c.finish(); len(c.weak) > 0; c.finish() {
		w := c.weak[len(c.weak)-1]
		c.weak = c.weak[:len(c.weak)-1]
		c.weakTable(w)
	}
	c.long, long = merged(c.long)
	b.counted = slices.Clone(slices.DeleteFunc(c.long, func(e extent) bool { return e.size() < largeAllocation }))
	clear(b.large[:])
	// A sweep leaves the room of the entries that were garbage, so some of that is forgiven.
	return sure, c.bytes + long + max(c.spare-b.Bytes/2, 0)
}

// Add counts memory that the caller has estimated.
func (c *Census) Add(bytes int) {
	if c.seen == nil {
		c.budget.spend(int64(bytes))
	}
	c.bytes += int64(bytes)
}

// allocated is about the size that Go allocates for an object. Its classes of sizes are an eighth apart, or less.
func allocated(size uintptr) int64 {
	step := int64(1) << max(bits.Len(uint(size))-4, 3)
	step = min(step, pageSize)
	return (int64(size) + step - 1) &^ (step - 1)
}

// add counts an object, and reports whether it is new.
func (c *Census) add(pointer unsafe.Pointer, size uintptr) bool {
	switch {
	case pointer == nil || size == 0:
		return false
	case c.seen == nil:
		return c.budget.charge(pointer, size)
	case !c.seen.add(uintptr(pointer)):
		return false
	}
	c.bytes += allocated(size)
	return true
}

// addShared is add for the memory of a string or slice, which others may overlap.
func (c *Census) addShared(pointer unsafe.Pointer, size uintptr) bool {
	const long = 256
	if size < long || c.seen == nil {
		return c.add(pointer, size)
	}
	if e := extentOf(pointer, size); len(c.long) == 0 || !c.long[len(c.long)-1].contains(e) {
		c.long = append(c.long, e)
	}
	return c.seen.add(uintptr(pointer))
}

func addObject[T any](c *Census, object *T) bool {
	return c.add(unsafe.Pointer(object), unsafe.Sizeof(*object))
}

// addSlice counts a slice that shares its array with no other.
func addSlice[T any](c *Census, slice []T) {
	c.Add(int(allocated(uintptr(cap(slice)) * unsafe.Sizeof(slice[0]))))
}

func (c *Census) text(text string) {
	c.addShared(unsafe.Pointer(unsafe.StringData(text)), uintptr(len(text)))
}

// Value counts a value, which may be Go's nil, and all that it refers to.
func (c *Census) Value(v lua.LValue) { c.value(words(v)) }

// value takes a value in our form or the engine's.
func (c *Census) value(v value) {
	if v.pointer == nil || v.pointer == nilValue.pointer || c.seen == nil {
		return
	}
	switch v.tag {
	case stringTag:
		if addObject(c, (*string)(v.pointer)) {
			c.text(v.text())
		}
	case tableTag, functionTag, userdataTag, threadTag:
		if c.seen.add(uintptr(v.pointer)) {
			c.pending = append(c.pending, v)
		}
	default: // a weak reference, or a number's box
		if !v.pointsAt(c.budget.vm.next) { // a loop keeps its position in the tag of that one
			c.add(v.pointer, itemSize)
		}
	}
}

func (c *Census) values(values []value) {
	for _, v := range values {
		c.value(v)
	}
}

// finish counts the pending values. It does not recurse, since a list may be linked a million deep.
func (c *Census) finish() {
	for len(c.pending) > 0 {
		v := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		switch v.tag {
		case tableTag:
			c.table(v.table())
		case functionTag:
			c.function(v.function())
		case threadTag:
			c.thread(own((*lua.LState)(v.pointer)))
		default:
			c.Add(int(unsafe.Sizeof(*v.userdata())))
			c.Value(v.userdata().Env)
			c.Value(v.userdata().Metatable)
			c.payload(v.userdata().Value)
		}
	}
}

func (c *Census) payload(data any) {
	if !c.budget.Payload(c, data) {
		c.Data(data)
	}
}

func (c *Census) table(t *table) {
	c.Add(int(unsafe.Sizeof(*t)))
	addSlice(c, t.array)
	addSlice(c, t.entries)
	if t.slots != nil {
		addSlice(c, t.hashIndex())
	}
	c.value(t.metatable.value())
	c.contents(t)
	if x := t.x; x != nil {
		addObject(c, x)
		c.Data(x.note)
		if x.watcher != nil {
			c.Add(4 * smallChange)
		}
		if x.weak != nil {
			c.weak = append(c.weak, x.weak)
		}
	}
}

func (c *Census) contents(t *table) {
	c.values(t.array)
	for i := range t.entries {
		if e := &t.entries[i]; e.key != nil && e.hash.kind() == numberKey {
			c.add(e.key, wordSize)
			c.value(e.value)
		} else if e.key != nil {
			c.value(e.unpackKey())
			c.value(e.value)
		}
	}
	if t.x != nil {
		addSlice(c, t.x.far.runs)
		for _, r := range t.x.far.runs {
			addSlice(c, r.indexes)
			addSlice(c, r.values)
			c.values(r.values)
		}
	}
}

func (c *Census) weakTable(w *weakTable) {
	addObject(c, w)
	addObject(c, w.pairs)
	addSlice(c, w.pairs.array)
	used := int64(w.pairs.live) * entryWithSlots
	c.bytes, c.spare = c.bytes+used, c.spare+int64(cap(w.pairs.entries))*entryWithSlots-used
	c.contents(w.pairs)
}

func (c *Census) function(f *function) {
	c.value(f.env.value())
	if f.kind != closureKind {
		c.Add(int(unsafe.Sizeof(*f)) + smallChange) // the body is mostly a closure of Go's
		if f.holds {
			c.Data((*withRoom[function, any])(unsafe.Pointer(f)).room)
		}
		return
	}
	c.Add(int(unsafe.Sizeof(*f)) + len(f.proto.Captures)*int(wordSize)*3/2) // newClosure leaves some room
	c.proto(f.proto)
	for i := range f.proto.Captures {
		c.Variable(Variable{*f.upvalue(uint16(i))})
	}
}

// Variable counts an upvalue. One that is still on a stack keeps its whole thread alive.
func (c *Census) Variable(v Variable) {
	switch u := v.shared; {
	case !addObject(c, u):
	case u.stack != nil:
		c.Value(u.stack.handler.value)
	default:
		c.value(u.closed)
	}
}

func (c *Census) proto(p *Proto) {
	if !addObject(c, p) {
		return
	}
	addSlice(c, p.code)
	addSlice(c, p.children)
	addSlice(c, p.scopes)
	addSlice(c, p.Captures)
	addSlice(c, p.DbgSourcePositions)
	addSlice(c, p.DbgCalls)
	addSlice(c, p.DbgUpvalues)
	if c.seen != nil && addObject(c, p.Source) || c.seen == nil && p.Number == 0 {
		c.Add(len(p.Source.Text) + len(p.Source.FullName))
	}
	var scope *Local
	for pc := range p.code {
		if k := p.code[pc].k; k.pointer != nil && k.tag != numberTag && k.tag != nilValue.tag && k.tag != trueValue.tag &&
			addObject(c, (*string)(k.pointer)) {
			const interning = 128 // package unique's own record of a constant
			c.Add(interning + len(k.text()))
		}
		if p.scopes[pc] != scope {
			scope = p.scopes[pc]
			addObject(c, scope)
		}
	}
	for _, child := range p.children {
		c.proto(child)
	}
}

// thread also clears what calls that have returned left on the stack, which would otherwise be held and not counted.
func (c *Census) thread(t *thread) {
	end := min(max(t.values.top, t.free()), len(t.values.array))
	t.forgetFrom(end)
	c.Add(int(unsafe.Sizeof(*t)))
	addSlice(c, t.values.array)
	c.values(t.slots()[:end])
	c.Value(t.env)
	c.Value(t.parent)
	for f := t.first; f != nil; f = f.child {
		addObject(c, f)
		if f.fn != &t.vm.host {
			c.value(f.fn.value())
		}
	}
	if t.hook != nil {
		c.Value(t.hook.Function)
	}
}
