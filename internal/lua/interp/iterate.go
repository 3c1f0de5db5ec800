package interp

import "unsafe"

// For loops: https://www.lua.org/manual/5.1/manual.html#2.4.5

// prepareLoop begins a numeric for. state has its index, limit, step and variable.
func (t *thread) prepareLoop(i *instruction, state *[4]value) {
	for which, part := range [...]string{"initial value", "limit", "step"} {
		if !state[which].isNumber() {
			converted, ok := state[which].toNumber()
			if !ok {
				t.fail("'for' " + part + " must be a number")
			}
			state[which] = number(converted)
		}
	}
	// Lua subtracts the step and adds it again, which may round.
	step, limit := state[2].number(), state[1].number()
	index := state[0].number() - step + step
	if step > 0 && index <= limit || step <= 0 && index >= limit {
		state[0], state[3] = number(index), number(index)
	} else {
		t.currentFrame.pc = i.target()
	}
}

// iterateInPlace takes a step of pairs or ipairs over a compact table without a call, or reports false.
//
// To go on from a key without a search, it keeps that key's position in the tag of the iterator. Nothing else reads
// that register without mending it first; see mendIterator.
func (t *thread) iterateInPlace(r registers, i *instruction) bool {
	// The state of the loop is its iterator, the table and the last key. Room for at least three variables follows.
	loop := (*[6]value)(unsafe.Pointer(r.at(i.a)))
	if !loop[1].is(t.compactTag) || i.c > 2 || t.hook != nil {
		return false
	}
	over, iterator, last := loop[1].table(), &loop[0], loop[2]
	switch {
	case iterator.pointsAt(t.vm.ipairsStep) && last.isNumber() && over.x == nil:
		loop[3] = nilValue
		if item := over.slot(last.number() + 1); item != nil && !item.isNil() {
			loop[3], loop[4] = number(last.number()+1), *item
		} else if _, ok := number(last.number() + 1).asIndex(); !ok {
			return false
		}
		return true
	case !iterator.pointsAt(t.vm.next):
		return false
	}
	position := iterator.tag
	if position < uintptr(len(over.entries)) && last.pointer != nil && over.entries[position].key == last.pointer {
		position++
	} else if last.isNil() && over.metatable != nil && over.metatable.attachments() != nil {
		return false // next may be one that fills in a lazy record first
	} else if len(over.array) == 0 && over.x == nil && last.isNil() && len(over.entries) <= longSkip {
		position = 0
	} else {
		loop[3], loop[4] = over.next(last)
		if _, isIndex := loop[3].asIndex(); !isIndex && !loop[3].isNil() && over.weak() == nil {
			iterator.tag = uintptr(max(over.find(loop[3], hashOf(loop[3])), 0))
		}
		return !last.isNil() || !loop[3].isNil()
	}
	iterator.tag = uintptr(over.liveFrom(int(position)))
	loop[3], loop[4] = over.pairAt(int(iterator.tag))
	return true
}

// mendIterator takes any value, and gives next its tag back.
func (vm *VM) mendIterator(v value) value {
	if v.pointsAt(vm.next) {
		v.tag = functionTag
	}
	return v
}

// iterate calls the iterator of a generic for, whose state begins at a slot, for a count of values.
func (t *thread) iterate(state, count int) {
	slots := t.slots()[state:]
	iterator := t.vm.mendIterator(slots[0])
	if count == 1 && iterator.is(userdataTag) {
		if paths := fastPathsOf(iterator); paths != nil && paths.Step != nil {
			t.values.top = state + 3
			if item := paths.Step(t.state(), iterator.userdata()); item != nil {
				t.slots()[state+3] = fromEngine(item)
				if t.budget != nil {
					t.budget.admit(t.slots()[state+3])
				}
				return
			}
		}
	}
	slots[3], slots[4], slots[5] = iterator, slots[1], slots[2]
	t.call(state+3, 2, state+3, count, thenResume)
}
