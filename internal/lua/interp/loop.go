package interp

import (
	"math"
	"unsafe"
)

// registers points at the first register of the running function.
type registers struct{ first unsafe.Pointer }

func (r registers) at(operand uint16) *value { return (*value)(unsafe.Add(r.first, operand)) }

// after returns the register that is some places past an operand's.
func (r registers) after(operand uint16, places uintptr) *value {
	return (*value)(unsafe.Add(r.first, uintptr(operand)+places*valueSize))
}

func (t *thread) registersAt(slot int) registers {
	return registers{unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.values.array)), uintptr(slot)*valueSize)}
}

// advance returns the instruction that lies some bytes on. The code ends with a return, so there always is one.
func (i *instruction) advance(bytes int32) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(i), bytes))
}

func (p *Proto) instruction(pc int) *instruction {
	return (*instruction)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(p.code)), uintptr(pc)*instructionSize))
}

// hinted returns the entry that an instruction's hint points at if it has the instruction's name, and otherwise nil.
func (t *table) hinted(i *instruction) *entry {
	if hint := uint(i.n); hint < uint(len(t.entries)) && t.entries[hint].key == i.k.pointer {
		return &t.entries[hint]
	}
	return nil
}

// slot returns the slot of the array that a number stands for, or nil.
func (t *table) slot(index float64) *value {
	if position := int(index); float64(position) == index && uint(position-1) < uint(len(t.array)) {
		return &t.array[position-1]
	}
	return nil
}

// run runs instructions until the function that Go code has called returns, or the thread yields.
//
// Each case has only its common path, and goes on to the next instruction, or jumps. For anything else it breaks out of
// the switch, and step does the work in full. That may call a function, move the stack or raise an error, so the loop
// then reads its state from the current frame again. Metamethods, iterators and protected calls are frames like any
// other, and not calls of run, which is what lets a coroutine yield inside them.
//
// Go keeps pc and r in registers only while this function is small enough to have its helpers inlined.
//
//nolint:gocyclo,funlen // a call for each instruction would take twice as long
func (t *thread) run() {
	var (
		pc, i *instruction
		r     registers
		// object and item are the operands of the paths that several instructions share.
		object *table
		item   *value
	)
resume:
	if t.leaving {
		t.leaving = false
		return
	}
	pc = t.currentFrame.fn.proto.instruction(t.currentFrame.pc)
	r = t.registersAt(t.currentFrame.localBase)
	// Every loop and every call passes here.
arrive:
	if t.vm.attention.Load() != 0 {
		pc = t.attend(int(pc.pc) - 1)
		r = t.registersAt(t.currentFrame.localBase)
	}
	for ; ; pc = pc.advance(int32(instructionSize)) {
		i = pc
	dispatch:
		switch i.op {
		case opMove:
			*r.at(i.a) = *r.at(i.b)
			continue
		case opConstant:
			*r.at(i.a) = i.k
			continue
		case opNils:
			for operand := i.a; operand <= i.b; operand += uint16(valueSize) {
				*r.at(operand) = nilValue
			}
			continue
		case opGetUpvalue:
			*r.at(i.a) = *(*t.currentFrame.fn.upvalue(i.b)).cell()
			continue
		case opSetUpvalue:
			*(*t.currentFrame.fn.upvalue(i.b)).cell() = *r.at(i.a)
			continue

		case opGetGlobal:
			if object = t.currentFrame.fn.env; !object.isStock() {
				goto getField
			}
		case opSelf:
			item = r.at(i.b)
			*r.after(i.a, 1) = *item
			if item.is(t.compactTag) {
				object = item.table()
				goto getField
			} else if object = t.vm.stringMethods(); object != nil && item.is(stringTag) {
				goto getField
			}
		case opGetField:
			if item = r.at(i.b); item.is(t.compactTag) {
				object = item.table()
				goto getField
			}
		case opGetItem:
			if b := r.at(i.b); b.is(t.compactTag) && uint(i.n) < uint(len(b.table().array)) {
				if item = &b.table().array[i.n]; !item.isNil() {
					*r.at(i.a) = *item
					continue
				}
			}
		case opGetIndex:
			if b, c := r.at(i.b), r.at(i.c); b.is(t.compactTag) {
				if object = b.table(); c.isNumber() {
					if item = object.slot(c.number()); item != nil && !item.isNil() {
						*r.at(i.a) = *item
						continue
					}
				}
				if found := object.get(*c); !found.isNil() || object.metatable == nil {
					*r.at(i.a) = found
					continue
				}
			}
		case opSetGlobal:
			if object = t.currentFrame.fn.env; !object.isStock() {
				goto setField
			}
		case opSetField:
			if item = r.at(i.a); item.is(t.compactTag) {
				object = item.table()
				goto setField
			}
		case opSetIndex:
			if a, b, c := r.at(i.a), r.at(i.b), r.at(i.c); a.is(t.compactTag) && a.table().x == nil {
				if object = a.table(); b.isNumber() && !c.isNil() {
					if item = object.slot(b.number()); item != nil && !item.isNil() {
						*item = *c
						continue
					}
					if length := len(object.array); b.number() == float64(length+1) && length < cap(object.array) &&
						object.metatable == nil {
						object.array = object.array[:length+1]
						object.array[length] = *c
						continue
					}
				}
			}
		case opInitField:
			if a, c := r.at(i.a), r.at(i.c); a.tag == t.compactTag && !c.isNil() {
				if object = a.table(); object.slots == nil && len(object.entries) < cap(object.entries) {
					object.entries = object.entries[:len(object.entries)+1]
					object.entries[len(object.entries)-1] = entry{hash(i.k.tag), i.k.pointer, *c}
					object.filter |= hash(i.k.tag).bit()
					object.live++
					continue
				}
			}
		case opInitItem:
			if a, c := r.at(i.a), r.at(i.c); a.tag == t.compactTag && !c.isNil() {
				if object = a.table(); object.x == nil && int(i.n) == len(object.array)+1 &&
					int(i.n) <= cap(object.array) {
					object.array = object.array[:i.n]
					object.array[i.n-1] = *c
					continue
				}
			}

		case opAdd:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				*r.at(i.a) = number(b.number() + c.number())
				continue
			}
		case opSubtract:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				*r.at(i.a) = number(b.number() - c.number())
				continue
			}
		case opMultiply:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				*r.at(i.a) = number(b.number() * c.number())
				continue
			}
		case opDivide:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				*r.at(i.a) = number(b.number() / c.number())
				continue
			}
		case opModulo:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				*r.at(i.a) = number(Modulo(b.number(), c.number()))
				continue
			}
		case opAddConstant:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(b.number() + i.k.number())
				continue
			}
		case opSubtractConstant:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(b.number() - i.k.number())
				continue
			}
		case opMultiplyConstant:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(b.number() * i.k.number())
				continue
			}
		case opDivideConstant:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(b.number() / i.k.number())
				continue
			}
		case opModuloConstant:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(Modulo(b.number(), i.k.number()))
				continue
			}
		case opNegate:
			if b := r.at(i.b); b.isNumber() {
				*r.at(i.a) = number(-b.number())
				continue
			}
		case opNot:
			*r.at(i.a) = boolean(r.at(i.b).isFalse())
			continue
		case opLength:
			if b := r.at(i.b); b.is(t.compactTag) && b.table().x == nil && b.table().metatable == nil {
				*r.at(i.a) = number(float64(len(b.table().array)))
				continue
			} else if b.is(stringTag) {
				*r.at(i.a) = number(float64(len(b.text())))
				continue
			}

		case opJump:
			goto jump
		case opEqual:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				if (b.number() == c.number()) == i.flag {
					goto jump
				}
				continue
			} else if b.tag != c.tag || b.pointer == c.pointer || b.tag == stringTag {
				if (b.tag == c.tag && (b.pointer == c.pointer || b.pointer != nil && c.pointer != nil &&
					b.text() == c.text())) == i.flag {
					goto jump
				}
				continue
			}
		case opEqualNumber:
			if b := r.at(i.b); (b.isNumber() && b.number() == i.k.number()) == i.flag {
				goto jump
			}
			continue
		case opEqualString:
			if b := r.at(i.b); (b.pointer == i.k.pointer || b.is(stringTag) && b.text() == i.k.text()) == i.flag {
				goto jump
			}
			continue
		case opIs:
			if (r.at(i.b).pointer == i.k.pointer) == i.flag {
				goto jump
			}
			continue
		case opLess:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				if (b.number() < c.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opLessEqual:
			if b, c := r.at(i.b), r.at(i.c); b.isNumber() && c.isNumber() {
				if (b.number() <= c.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opLessConstant:
			if b := r.at(i.b); b.isNumber() {
				if (b.number() < i.k.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opAtMostConstant:
			if b := r.at(i.b); b.isNumber() {
				if (b.number() <= i.k.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opGreaterConstant:
			if b := r.at(i.b); b.isNumber() {
				if (b.number() > i.k.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opAtLeastConstant:
			if b := r.at(i.b); b.isNumber() {
				if (b.number() >= i.k.number()) == i.flag {
					goto jump
				}
				continue
			}
		case opTest:
			if r.at(i.b).isFalse() != i.flag {
				goto jump
			}
			continue
		case opTestSet:
			if b := r.at(i.b); b.isFalse() != i.flag {
				*r.at(i.a) = *b
				goto jump
			}
			continue

		case opForLoop:
			// Only debug.setlocal can have made these something other than numbers, and it refuses to.
			step := r.after(i.a, 2).number()
			index, limit := r.at(i.a).number()+step, r.after(i.a, 1).number()
			if step > 0 && index <= limit || step <= 0 && index >= limit {
				*r.at(i.a), *r.after(i.a, 3) = number(index), number(index)
				goto jump
			}
			continue
		case opForIn:
			if t.iterateInPlace(r, i) {
				continue
			}
		case opForInLoop:
			if item = r.after(i.a, 3); !item.isNil() {
				*r.after(i.a, 2) = *item
				goto jump
			}
			continue

		case opCall:
			caller, callee := t.currentFrame, r.at(i.a)
			if !callee.is(functionTag) || i.flag {
				break
			} else if callee.function().kind != closureKind {
				caller.pc = int(i.pc)
				t.callGoQuickly(i, callee.function())
				goto resume
			}
			f, proto, base := caller.child, callee.function().proto, caller.localBase+register(i.a)
			if f == nil || f.level >= t.maxDepth || proto.IsVararg || base+1+proto.size+spareSlots > t.reserved {
				break
			}
			caller.pc = int(i.pc)
			f.fn, f.callState = callee.function(), callState{}
			f.base, f.localBase, f.returnBase, f.nRet = base, base+1, base, int(i.n)
			t.currentFrame, t.depth = f, f.level+1
			pc, r = proto.instruction(0), registers{unsafe.Pointer(r.after(i.a, 1))}
			for missing := int(i.b); missing < proto.Parameters; missing++ {
				*r.at(offset(missing)) = nilValue
			}
			goto arrive
		case opReturn:
			f := t.currentFrame
			if f.then != thenResume || i.flag || i.b > 1 || f.nRet > 1 || t.hasOpen(f.localBase) {
				break
			}
			if results := t.registersAt(f.returnBase); i.b == 1 && f.nRet != 0 {
				*results.at(0) = *r.at(i.a)
			} else if f.nRet == 1 {
				*results.at(0) = nilValue
			}
			t.values.top = f.returnBase + int(i.b)
			t.currentFrame, t.depth = f.parent, f.level
			pc, r = f.parent.fn.proto.instruction(f.parent.pc), t.registersAt(f.parent.localBase)
			goto arrive
		case opTrace:
			i = (*instruction)(i.k.pointer)
			t.trace(i)
			r = t.registersAt(t.currentFrame.localBase)
			goto dispatch
		}
		goto slow

	getField:
		if e := object.hinted(i); e != nil {
			*r.at(i.a) = e.value
			continue
		} else if found, ok := object.inherit(i); ok {
			*r.at(i.a) = found
			continue
		}
		goto slow

	setField:
		if e, c := object.hinted(i), r.at(i.c); e != nil && object.x == nil && !c.isNil() {
			e.value = *c
			continue
		}
		goto slow
	}
jump:
	pc = pc.advance(int32(instructionSize) + i.n)
	goto arrive
slow:
	t.currentFrame.pc = int(i.pc)
	t.step(i, r)
	goto resume
}

// Modulo is Lua 5.1's %, which is defined by floor and not by C's fmod.
func Modulo(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion keeps the product from being fused into the difference
}
