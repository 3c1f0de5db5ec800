package luavm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The engine words its run-time errors in its own way, and never says which variable was at fault:
// https://github.com/yuin/gopher-lua/issues/264
// This file recognizes its messages, and rebuilds Lua's from the instruction that failed.

var stockError = regexp.MustCompile(`^(.*?:\d+: )(?:` +
	`(attempt to call a non-function object)|` +
	`attempt to index a non-table object\((\w+)\) with key '(.*)'|` +
	`cannot perform \w+ operation between (\w+) and (\w+)|` +
	`attempt to compare (\w+) with (\w+)|` +
	`__(len|unm) undefined)$`)

// reword translates one of the engine's messages into Lua's. thread is the one that is raising it, or nil if
// it has already unwound.
func reword(raised lua.LValue, thread *lua.LState) lua.LValue {
	const longest = 500
	text, _ := raised.(lua.LString)
	// The engine puts a position and a space before each message. A Go function that pcall has called directly has
	// no position, so its message begins with only the space.
	if rest, ok := strings.CutPrefix(string(text), " bad argument #"); ok {
		return lua.LString("bad argument #" + strings.Replace(rest, " to (anonymous) ", " to '?' ", 1))
	}
	if strings.HasPrefix(string(text), " attempt to ") {
		return text[1:]
	}
	if len(text) > longest || !strings.Contains(string(text), " attempt to ") &&
		!strings.Contains(string(text), " cannot perform ") && !strings.HasSuffix(string(text), " undefined") {
		return raised
	}
	parts := stockError.FindStringSubmatch(string(text))
	if parts == nil {
		return raised
	}
	at, message := runningInstruction(thread), ""
	switch {
	case parts[2] != "":
		message = "call " + at.describe(at.operand(interp.Instruction.A), "")
	case parts[3] != "" && at.stored() != unknown:
		message = "index " + at.describe(at.stored(), parts[3])
	case parts[3] != "":
		message = "index " + at.describe(at.operand(interp.Instruction.B), parts[3])
	case parts[5] == "number":
		message = "perform arithmetic on " + at.describe(at.operand(interp.Instruction.C), parts[6])
	case parts[5] != "":
		message = "perform arithmetic on " + at.describe(at.operand(interp.Instruction.B), parts[5])
	case parts[7] != "" && parts[7] == parts[8]:
		message = "compare two " + parts[7] + " values"
	case parts[9] == "len":
		message = "get length of " + at.describe(at.operand(interp.Instruction.B), "")
	case parts[9] == "unm":
		message = "perform arithmetic on " + at.describe(at.operand(interp.Instruction.B), "")
	default:
		return raised
	}
	if parts[4] != "" && !strings.Contains(message, "'") {
		message += " (with the key '" + parts[4] + "')"
	}
	return lua.LString(parts[1] + "attempt to " + message)
}

// instruction is the bytecode instruction that a thread is running. Its methods accept nil for an unknown one.
type instruction struct {
	thread *lua.LState
	proto  *lua.FunctionProto
	pc     int
}

func runningInstruction(L *lua.LState) *instruction {
	if L == nil {
		return nil
	}
	running, ok := interp.Running(L)
	if !ok {
		return nil
	}
	return &instruction{L, running.Function.Proto, running.PC}
}

// unknown stands for an operand that names no register.
const unknown = interp.FirstConstant

func (in *instruction) operand(field func(interp.Instruction) int) int {
	if in == nil {
		return unknown
	}
	return field(interp.At(in.proto, in.pc))
}

// stored returns the register of the object that is being stored into, or unknown if the instruction is no store.
func (in *instruction) stored() int {
	switch in.operand(interp.Instruction.Op) {
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		return in.operand(interp.Instruction.A)
	case lua.OP_CALL: // a call can fail to index only if it is a call of interp.Store
		return in.operand(interp.Instruction.A) + 1
	}
	return unknown
}

// describe returns "global 'x' (a nil value)", or as much of that as is known.
func (in *instruction) describe(register int, typeName string) string {
	if register >= unknown && typeName == "" {
		return "a value of the wrong type"
	} else if register >= unknown {
		return "a " + typeName + " value"
	}
	if typeName == "" {
		typeName = in.thread.Get(register + 1).Type().String()
	}
	if origin := in.origin(register); origin != "" {
		return fmt.Sprintf("%s (a %s value)", origin, typeName)
	}
	return "a " + typeName + " value"
}

// origin looks back along straight code on the same line for what loaded a register.
// The engine's record of locals' names is unreliable, so those go unnamed.
func (in *instruction) origin(register int) string {
	lines, running := in.proto.DbgSourcePositions, interp.At(in.proto, in.pc).Op()
	isCall := running == lua.OP_CALL || running == lua.OP_TAILCALL
	for pc := in.pc - 1; pc >= 0; pc-- {
		earlier := interp.At(in.proto, pc)
		op := earlier.Op()
		// A call's arguments may branch and span lines, but never touch the registers before their own.
		if !isCall && (op == lua.OP_JMP || lines[pc] != lines[in.pc]) {
			return ""
		}
		if earlier.A() != register || slices.Contains(keepRegisterA, op) {
			continue
		}
		switch key := earlier.C() - interp.FirstConstant; {
		case isCall && interp.At(in.proto, pc-1).Op() == lua.OP_JMP && in.testsAt(pc-2, register):
		case op == lua.OP_GETGLOBAL:
			return "global '" + in.proto.Constants[earlier.Bx()].String() + "'"
		case op == lua.OP_GETUPVAL:
			return "upvalue '" + in.proto.DbgUpvalues[earlier.B()] + "'"
		case op == lua.OP_GETTABLEKS && key >= 0:
			return "field '" + in.proto.Constants[key].String() + "'"
		case op == lua.OP_SELF && key >= 0:
			return "method '" + in.proto.Constants[key].String() + "'"
		}
		return ""
	}
	return ""
}

// keepRegisterA lists the instructions whose first operand is not a register that they load.
var keepRegisterA = []int{lua.OP_SETTABLE, lua.OP_SETTABLEKS, lua.OP_JMP, lua.OP_EQ, lua.OP_LT, lua.OP_LE}

// testsAt reports whether the register may have had its value from the other side of an and or an or.
func (in *instruction) testsAt(pc, register int) bool {
	test := interp.At(in.proto, pc)
	return (test.Op() == lua.OP_TESTSET || test.Op() == lua.OP_TEST) && test.A() == register
}
