package interp

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// step runs an instruction that the loop has no quick way for. If that calls a Lua function, step only pushes its
// frame.
func (t *thread) step(i *instruction, r registers) {
	f := t.currentFrame
	a := f.localBase + register(i.a)
	switch i.op {
	case opCall:
		t.call(a, t.counted(i, a+1), a, int(i.n), thenResume)
	case opTailCall:
		t.tailCall(a, t.counted(i, a+1))
	case opReturn:
		t.close(f.localBase)
		t.finish(a, t.counted(i, a))
	case opGetGlobal:
		t.index(f.fn.env.value(), i.name().value(), a)
	case opGetField:
		t.index(*r.at(i.b), i.name().value(), a)
	case opSelf:
		t.method(*r.at(i.b), i, a)
	case opGetItem:
		t.index(*r.at(i.b), i.k, a)
	case opGetIndex:
		t.index(*r.at(i.b), *r.at(i.c), a)
	case opSetGlobal:
		t.storeField(f.fn.env.value(), i, *r.at(i.c))
	case opSetField, opInitField:
		t.storeField(*r.at(i.a), i, *r.at(i.c))
	case opSetIndex:
		t.store(*r.at(i.a), *r.at(i.b), *r.at(i.c))
	case opNewTable:
		*r.at(i.a) = t.newTable(int(i.n), int(i.b)).value()
	case opInitItem:
		r.at(i.a).table().initItem(int(i.n), *r.at(i.c))
	case opInitKey:
		// Lua stores list items in batches, so an item wins over a later key unless its batch has been stored.
		if index, ok := r.at(i.b).asIndex(); !ok || index > int(i.n) || index <= int(i.n-i.n%itemBatch) {
			t.store(*r.at(i.a), *r.at(i.b), *r.at(i.c))
		}
	case opInitList:
		r.at(i.a).table().initItems(int(i.n), t.slots()[a+1:a+1+t.counted(i, a+1)])
		if t.budget != nil {
			t.budget.chargeGrowth(r.at(i.a).table(), int64(i.n)*itemSize)
		}
	case opAdd, opSubtract, opMultiply, opDivide, opModulo, opPower:
		t.arithmetic(i.op, *r.at(i.b), *r.at(i.c), a)
	case opNegate:
		t.arithmetic(i.op, *r.at(i.b), *r.at(i.b), a)
	case opAddConstant, opSubtractConstant, opMultiplyConstant, opDivideConstant, opModuloConstant, opPowerConstant:
		if op := i.op - opAddConstant + opAdd; i.flag {
			t.arithmetic(op, i.k, *r.at(i.b), a)
		} else {
			t.arithmetic(op, *r.at(i.b), i.k, a)
		}
	case opLength:
		t.length(*r.at(i.b), a)
	case opConcat:
		t.concat(register(i.c-i.b) + 1)
	case opEqual:
		t.equal(*r.at(i.b), *r.at(i.c))
	case opLess, opLessEqual:
		t.compare(*r.at(i.b), *r.at(i.c), i.op == opLessEqual)
	case opLessConstant, opAtMostConstant:
		t.compare(*r.at(i.b), i.k, false)
	case opGreaterConstant, opAtLeastConstant:
		t.compare(i.k, *r.at(i.b), false)
	case opForPrepare:
		t.prepareLoop(i, (*[4]value)(unsafe.Pointer(r.at(i.a))))
	case opForIn:
		t.iterate(a, int(i.c))
	case opVararg:
		t.copyVarargs(a, int(i.n))
	case opClosure:
		*r.at(i.a) = t.instantiate(f.fn.proto.children[i.n]).value()
	case opClose:
		t.close(a)
	}
}

// itemBatch is the size of those batches, LFIELDS_PER_FLUSH in Lua's source.
const itemBatch = 50

// counted returns how many values an instruction takes from a slot on.
func (t *thread) counted(i *instruction, first int) int {
	if i.flag {
		return t.values.top - first
	}
	return int(i.b)
}

// running returns the instruction that a Lua function is at.
func (f *frame) running() *instruction { return f.fn.proto.instruction(f.pc - 1) }

// branch ends the running test with its outcome.
func (t *thread) branch(outcome bool) {
	if i := t.currentFrame.running(); outcome == i.flag {
		t.currentFrame.pc = i.target()
	}
}

func (t *thread) newTable(items, fields int) *table {
	if t.compactTag == tableTag {
		made := newTable(items, fields)
		if t.budget != nil {
			t.budget.chargeTable(made)
		}
		return made
	}
	return open(t.state().CreateTable(items, max(fields, 1))) // given no size, the engine makes room for 32 fields
}

func (t *table) initItems(before int, items []value) {
	if !t.isStock() && before+len(items) > cap(t.array) {
		t.growArray(before + len(items))
	}
	for i, item := range items {
		t.initItem(before+1+i, item)
	}
}

func (t *thread) copyVarargs(to, wanted int) {
	f := t.currentFrame
	first := min(f.base+1+f.fn.proto.Parameters, f.localBase)
	if wanted == lua.MultRet {
		wanted = f.localBase - first
		t.reserve(to + wanted)
		t.values.top = to + wanted
	}
	slots := t.slots()
	for i := range wanted {
		if first+i < f.localBase {
			slots[to+i] = slots[first+i]
		} else {
			slots[to+i] = nilValue
		}
	}
}
