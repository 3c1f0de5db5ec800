package luavm

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// The engine words its run-time errors in its own way, and never says which variable was at fault.

var stockError = regexp.MustCompile(`^(.*?:\d+: )(?:` +
	`(attempt to call a non-function object)|` +
	`attempt to index a non-table object\((\w+)\) with key '(.*)'|` +
	`cannot perform \w+ operation between (\w+) and (\w+)|` +
	`attempt to compare (\w+) with (\w+)|` +
	`__(len|unm) undefined)$`)

// reword gives Lua's message for one of the engine's. thread is where it is being raised, or nil if that is over.
func reword(raised lua.LValue, thread *lua.LState) lua.LValue {
	const longest = 500
	text, _ := raised.(lua.LString)
	if rest, ok := strings.CutPrefix(string(text), " bad argument #"); ok { // from a function that pcall itself called
		return lua.LString("bad argument #" + strings.Replace(rest, " to (anonymous) ", " to '?' ", 1))
	}
	if strings.HasPrefix(string(text), " attempt to ") { // likewise: the space is what is left of a place
		return text[1:]
	}
	if len(text) > longest || !strings.Contains(string(text), " attempt to ") && !strings.Contains(string(text), " cannot perform ") && !strings.HasSuffix(string(text), " undefined") {
		return raised
	}
	parts := stockError.FindStringSubmatch(string(text))
	if parts == nil {
		return raised
	}
	at, message := runningInstruction(thread), ""
	switch {
	case parts[2] != "":
		message = "call " + at.describe(at.operand(fieldA), "")
	case parts[3] != "" && at.stores():
		message = "index " + at.describe(at.operand(fieldA), parts[3])
	case parts[3] != "":
		message = "index " + at.describe(at.operand(fieldB), parts[3])
	case parts[5] == "number":
		message = "perform arithmetic on " + at.describe(at.operand(fieldC), parts[6])
	case parts[5] != "":
		message = "perform arithmetic on " + at.describe(at.operand(fieldB), parts[5])
	case parts[7] != "" && parts[7] == parts[8]:
		message = "compare two " + parts[7] + " values"
	case parts[9] == "len":
		message = "get length of " + at.describe(at.operand(fieldB), "")
	case parts[9] == "unm":
		message = "perform arithmetic on " + at.describe(at.operand(fieldB), "")
	default:
		return raised
	}
	if parts[4] != "" && !strings.Contains(message, "'") {
		message += " (with the key '" + parts[4] + "')"
	}
	return lua.LString(parts[1] + "attempt to " + message)
}

// instruction is the one that a thread is running. Its methods take nil for unknown.
type instruction struct {
	thread *lua.LState
	proto  *lua.FunctionProto
	pc     int
}

func runningInstruction(L *lua.LState) *instruction {
	if L == nil {
		return nil
	}
	level, ok := L.GetStack(0)
	if !ok {
		return nil
	}
	value, _ := L.GetInfo("f", level, lua.LNil)
	function, _ := value.(*lua.LFunction)
	pc := reflect.ValueOf(level).Elem().FieldByName("frame").Elem().FieldByName("Pc")
	if function == nil || function.IsG || !pc.CanInt() || pc.Int() < 1 {
		return nil
	}
	return &instruction{L, function.Proto, int(pc.Int()) - 1}
}

type field struct{ shift, mask uint32 }

var opcode, fieldA, fieldB, fieldC, fieldBx = field{26, 0x3F}, field{18, 0xFF}, field{0, 0x1FF}, field{9, 0x1FF}, field{0, 0x3FFFF}

// firstConstant is the least operand that names a constant and not a register.
const firstConstant = 256

func (in *instruction) operand(f field) int {
	if in == nil {
		return firstConstant
	}
	return int(in.proto.Code[in.pc] >> f.shift & f.mask)
}

func (in *instruction) stores() bool {
	return in.operand(opcode) == lua.OP_SETTABLE || in.operand(opcode) == lua.OP_SETTABLEKS
}

// describe gives "global 'x' (a nil value)", or as much of that as is known.
func (in *instruction) describe(register int, typeName string) string {
	if register >= firstConstant && typeName == "" {
		return "a value of the wrong type"
	} else if register >= firstConstant {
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
	lines := in.proto.DbgSourcePositions
	for earlier := (instruction{proto: in.proto, pc: in.pc - 1}); earlier.pc >= 0; earlier.pc-- {
		op, isCall := earlier.operand(opcode), in.operand(opcode) == lua.OP_CALL || in.operand(opcode) == lua.OP_TAILCALL
		// A call's arguments may branch and span lines, but never touch the register of its function.
		if !isCall && (op == lua.OP_JMP || lines[earlier.pc] != lines[in.pc]) {
			return ""
		}
		if earlier.operand(fieldA) != register || earlier.stores() || op == lua.OP_JMP || op == lua.OP_EQ || op == lua.OP_LT || op == lua.OP_LE {
			continue
		}
		switch key := earlier.operand(fieldC) - firstConstant; {
		case earlier.pc > 0 && int(in.proto.Code[earlier.pc-1]>>opcode.shift) == lua.OP_JMP && isCall && in.testsAt(earlier.pc-2, register):
		case op == lua.OP_GETGLOBAL:
			return "global '" + in.proto.Constants[earlier.operand(fieldBx)].String() + "'"
		case op == lua.OP_GETUPVAL:
			return "upvalue '" + in.proto.DbgUpvalues[earlier.operand(fieldB)] + "'"
		case op == lua.OP_GETTABLEKS && key >= 0:
			return "field '" + in.proto.Constants[key].String() + "'"
		case op == lua.OP_SELF && key >= 0:
			return "method '" + in.proto.Constants[key].String() + "'"
		}
		return ""
	}
	return ""
}

// testsAt reports whether the register may have had its value from the other side of an and or an or.
func (in *instruction) testsAt(pc, register int) bool {
	test := instruction{proto: in.proto, pc: pc}
	return pc >= 0 && (test.operand(opcode) == lua.OP_TESTSET || test.operand(opcode) == lua.OP_TEST) && test.operand(fieldA) == register
}
