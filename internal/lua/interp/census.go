package interp

import (
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Census adds up the allocations that a VM can reach, each of them once.
//
// A budget has one more, with no set of addresses, that only charges for the Go data or the code of a new value.
type Census struct {
	budget *budget
	seen   *addressSet
	bytes  int64
	// pending has the values that have been counted, and whose contents have not.
	pending []value
	weak    []*weakTable
	// pieces has the strings that are small parts of their allocations.
	pieces []*string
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
	sure = c.bytes
	b.WeakRoots(c)
	for c.finish(); len(c.weak) > 0; c.finish() {
		w := c.weak[len(c.weak)-1]
		c.weak = c.weak[:len(c.weak)-1]
		c.weakTable(w)
	}
	doubtful := c.bytes - sure
	c.settlePieces()
	return c.bytes - doubtful, c.bytes
}

// Add counts memory that the caller has estimated.
func (c *Census) Add(bytes int) {
	if c.seen == nil {
		c.budget.spend(int64(bytes))
	}
	c.bytes += int64(bytes)
}

// add counts the allocation that a pointer leads into, and reports whether that is new.
func (c *Census) add(pointer unsafe.Pointer) bool {
	if c.seen == nil {
		return pointer != nil && c.budget.charge(pointer)
	}
	return c.addAllocation(allocationOf(pointer))
}

func (c *Census) addAllocation(found allocation) bool {
	if found.base == 0 || !c.seen.add(found.base) {
		return false
	}
	c.bytes += found.size
	return true
}

func addSlice[T any](c *Census, slice []T) { c.add(unsafe.Pointer(unsafe.SliceData(slice))) }

// Value counts a value, which may be Go's nil, and all that it refers to.
func (c *Census) Value(v lua.LValue) { c.value(words(v)) }

// value takes a value in our form or the engine's.
func (c *Census) value(v value) {
	if v.pointer == nil || v.pointer == nilValue.pointer || c.seen == nil {
		return
	}
	switch v.tag {
	case stringTag:
		c.add(v.pointer)
		c.text((*string)(v.pointer))
	case tableTag, functionTag, userdataTag, threadTag:
		if c.add(v.pointer) {
			c.pending = append(c.pending, v)
		}
	default:
		if !v.pointsAt(c.budget.vm.next) { // a loop keeps its position in the tag of that one
			c.add(v.pointer)
		}
	}
}

func (c *Census) values(values []value) {
	for _, v := range values {
		c.value(v)
	}
}

// text counts the bytes of a string whose header belongs to this VM.
func (c *Census) text(header *string) {
	const worthCopying = 64
	data := unsafe.StringData(*header)
	switch found := allocationOf(unsafe.Pointer(data)); {
	case found.size < 2*int64(len(*header))+worthCopying:
		c.addAllocation(found)
	case len(*header) == 1 && unsafe.Pointer(header) == oneByteStrings[*data].pointer:
	case c.seen.add(uintptr(unsafe.Pointer(header)) + wordSize): // no allocation begins at a header's length
		c.pieces = append(c.pieces, header)
	}
}

// settlePieces gives each piece memory of its own, unless the VM uses much of its allocation. So a script neither keeps
// a long string by a few bytes of it, nor is blamed for the rest of a string of the host's.
func (c *Census) settlePieces() {
	of := func(piece *string) allocation { return allocationOf(unsafe.Pointer(unsafe.StringData(*piece))) }
	used := map[uintptr]int64{}
	for _, piece := range c.pieces {
		used[of(piece).base] += int64(len(*piece))
	}
	for _, piece := range c.pieces {
		found := of(piece)
		if used[found.base] < found.size/2 && !c.seen.has(found.base) {
			*piece = strings.Clone(*piece)
			c.bytes += int64(len(*piece))
		} else {
			c.addAllocation(found)
		}
	}
}

// finish counts the contents of the pending values. It does not recurse, since a list may be linked a million deep.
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
			c.Value(v.userdata().Env)
			c.Value(v.userdata().Metatable)
			c.payload(v)
		}
	}
}

func (c *Census) payload(v value) {
	if !c.budget.Payload(c, v.asInterface()) && v.tag == userdataTag {
		c.Data(v.userdata().Value)
	}
}

// hasData reports whether a table may be from NewTableWith.
func (t *table) hasData() bool {
	return t.metatable != nil && t.metatable.x != nil && t.metatable.x.paths != nil
}

func (c *Census) table(t *table) {
	addSlice(c, t.array)
	addSlice(c, t.entries)
	c.add(unsafe.Pointer(t.slots))
	c.value(t.metatable.value())
	c.contents(t)
	if t.hasData() {
		c.payload(t.value())
	}
	if x := t.x; x != nil {
		c.add(unsafe.Pointer(x))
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
			c.add(e.key)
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

// weakTable counts only the entries that are in use, since a sweep leaves the room of those that were garbage.
func (c *Census) weakTable(w *weakTable) {
	c.add(unsafe.Pointer(w))
	c.add(unsafe.Pointer(w.pairs))
	addSlice(c, w.pairs.array)
	c.Add(int(w.pairs.live) * 2 * int(unsafe.Sizeof(entry{})))
	c.contents(w.pairs)
}

func (c *Census) function(f *function) {
	c.value(f.env.value())
	if f.kind != closureKind {
		c.add(*(*unsafe.Pointer)(unsafe.Pointer(&f.body)))
		if f.holds {
			c.held((*withRoom[function, any])(unsafe.Pointer(f)).room)
		}
		return
	}
	c.proto(f.proto)
	for i := range f.proto.Captures {
		c.Variable(Variable{*f.upvalue(uint16(i))})
	}
}

func (c *Census) held(held any) {
	if header, ok := held.(*string); ok {
		c.add(unsafe.Pointer(header))
		c.text(header)
	} else {
		c.Data(held)
	}
}

// Variable counts an upvalue. One that is still on a stack keeps its whole thread alive.
func (c *Census) Variable(v Variable) {
	switch u := v.shared; {
	case !c.add(unsafe.Pointer(u)):
	case u.stack != nil:
		c.Value(u.stack.handler.value)
	default:
		c.value(u.closed)
	}
}

func (c *Census) proto(p *Proto) {
	if !c.add(unsafe.Pointer(p)) {
		return
	}
	addSlice(c, p.code)
	addSlice(c, p.children)
	addSlice(c, p.scopes)
	addSlice(c, p.Captures)
	addSlice(c, p.DbgSourcePositions)
	addSlice(c, p.DbgCalls)
	addSlice(c, p.DbgUpvalues)
	if c.seen != nil && c.add(unsafe.Pointer(p.Source)) || c.seen == nil && p.Number == 0 {
		c.Add(len(p.Source.Text) + len(p.Source.FullName))
	}
	var scope *Local
	for pc := range p.code {
		if k := p.code[pc].k; k.pointer != nil && k.tag != numberTag && k.tag != nilValue.tag && k.tag != trueValue.tag &&
			c.add(k.pointer) {
			const interning = 128 // package unique's own record of a constant
			c.Add(interning + len(k.text()))
		}
		if p.scopes[pc] != scope {
			scope = p.scopes[pc]
			c.add(unsafe.Pointer(scope))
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
	addSlice(c, t.values.array)
	c.values(t.slots()[:end])
	c.Value(t.env)
	c.Value(t.parent)
	for f := t.first; f != nil; f = f.child {
		c.add(unsafe.Pointer(f))
		if f.fn != &t.vm.host {
			c.value(f.fn.value())
		}
	}
	if t.hook != nil {
		c.Value(t.hook.Function)
	}
}
