package interp

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// This file words run-time errors as Lua 5.1 does, with the name of the variable that was at fault.

// raise raises a message. As in Lua, it begins with a position only if a Lua function is running.
func raise(L *lua.LState, message string) {
	for running := range Frames(L) {
		if line := running.Line(); line > 0 {
			message = fmt.Sprintf("%s:%d: %s", running.Function.Proto.SourceName, line, message)
		}
		break
	}
	Throw(lua.LString(message))
}

func (t *thread) fail(message string) { raise(t.state(), message) }

// failOn raises the error for an action that a value's type does not allow. It names the value if that is an operand of
// the running instruction.
func failOn(L *lua.LState, culprit value, action string) {
	if t := own(L); t != nil && t.currentFrame != nil && t.currentFrame.isOurs() {
		f := t.currentFrame
		for _, operand := range f.running().subjects() {
			if slot := f.localBase + register(operand); t.slots()[slot] == culprit {
				t.failAt(slot, action)
			}
		}
	}
	raise(L, "attempt to "+action+" a "+culprit.typeName()+" value")
}

func (t *thread) failOn(culprit value, action string) { failOn(t.state(), culprit, action) }

// failAt is failOn for the value in a register of the running function.
func (t *thread) failAt(slot int, action string) {
	f, described := t.currentFrame, "a "+t.slots()[slot].typeName()+" value"
	if name, kind := f.fn.proto.describe(f.pc-1, slot-f.localBase); kind != "" {
		described = fmt.Sprintf("%s '%s' (%s)", kind, name, described)
	}
	t.fail("attempt to " + action + " " + described)
}

// subjects lists the registers whose type can make an instruction fail.
func (i *instruction) subjects() []uint16 {
	switch {
	case i.op == opSetField, i.op == opSetIndex, i.op == opCall, i.op == opTailCall:
		return []uint16{i.a}
	case i.op >= opAdd && i.op <= opPower:
		return []uint16{i.b, i.c}
	case i.op >= opGetField && i.op <= opGetItem, i.op >= opAddConstant && i.op <= opLength:
		return []uint16{i.b}
	}
	return nil
}

// describe tells what a register holds at an instruction. The kind is one of Lua's: "local", "global", "upvalue",
// "field" or "method". Both are empty if the value has no name.
func (p *Proto) describe(pc, index int) (name, kind string) {
	if local := p.scopes[pc].at(index); local != nil && !local.Hidden {
		return local.Name, "local"
	}
	i := p.lastWrite(pc, offset(index))
	switch {
	case i == nil:
	case i.op == opMove && i.b < i.a:
		return p.describe(int(i.pc)-1, register(i.b))
	case i.op == opGetUpvalue:
		return p.DbgUpvalues[i.b], "upvalue"
	case i.op == opGetGlobal:
		return i.name().value().text(), "global"
	case i.op == opGetField:
		return i.name().value().text(), "field"
	case i.op == opSelf:
		return i.name().value().text(), "method"
	case i.op == opGetIndex, i.op == opGetItem:
		return "?", "field"
	}
	return "", ""
}

// lastWrite returns the instruction that has given a temporary its value at pc, or nil if that depends on a test.
func (p *Proto) lastWrite(pc int, operand uint16) *instruction {
	found := pc - 1
	for found >= 0 && !p.code[found].writes(operand) {
		found--
	}
	if found < 0 {
		return nil
	}
	// A jump past the write can come only from the same expression, so the search ends a little way before it.
	const reach = 64
	for before := max(found-reach, 0); before < found; before++ {
		if i := &p.code[before]; i.jumps() && i.target() > found && i.target() <= pc {
			return nil
		}
	}
	return &p.code[found]
}

func (i *instruction) writes(operand uint16) bool {
	switch i.op {
	case opCall, opTailCall, opVararg, opForIn:
		return i.a <= operand
	case opNils:
		return i.a <= operand && operand <= i.b
	case opSetUpvalue, opSetGlobal, opSetField, opSetIndex, opInitField, opInitItem, opInitKey, opInitList,
		opReturn, opClose:
		return false
	}
	return i.a == operand && (!i.jumps() || i.op == opTestSet)
}
