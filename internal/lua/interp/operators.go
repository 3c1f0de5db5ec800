package interp

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/rounded"
)

// The operators, with their conversions and metamethods: https://www.lua.org/manual/5.1/manual.html#2.5

var (
	arithmeticEvents = map[opcode]name{
		opAdd: newName("__add"), opSubtract: newName("__sub"), opMultiply: newName("__mul"), opDivide: newName("__div"),
		opModulo: newName("__mod"), opPower: newName("__pow"), opNegate: newName("__unm"),
	}
	lengthEvent, concatEvent              = newName("__len"), newName("__concat")
	equalEvent, lessEvent, lessEqualEvent = newName("__eq"), newName("__lt"), newName("__le")
)

// toNumber converts a number or a numeric string, which as in C ends at a zero byte.
func (v value) toNumber() (float64, bool) {
	if v.isNumber() {
		return v.number(), true
	} else if v.tag == stringTag {
		text, _, _ := strings.Cut(v.text(), "\x00")
		return ParseNumber(text)
	}
	return 0, false
}

// Arithmetic applies one of the operators + - * / % ^ to two numbers.
func Arithmetic(operator string, a, b float64) float64 {
	return calculate(opAdd+opcode(strings.Index("+-*/%^", operator)), a, b)
}

func calculate(op opcode, a, b float64) float64 {
	switch op {
	case opAdd:
		return a + b
	case opSubtract:
		return a - b
	case opMultiply:
		return a * b
	case opDivide:
		return a / b
	case opModulo:
		return Modulo(a, b)
	case opPower:
		return rounded.Pow(a, b) // with Go's math.Pow, 9 ^ 1.5 is not 27
	}
	return -a
}

func (t *thread) eitherMetamethod(left, right value, event name) value {
	if handler := t.metamethod(left, event); !handler.isNil() {
		return handler
	}
	return t.metamethod(right, event)
}

func (t *thread) arithmetic(op opcode, left, right value, to int) {
	a, leftOK := left.toNumber()
	if b, rightOK := right.toNumber(); leftOK && rightOK {
		t.slots()[to] = number(calculate(op, a, b))
	} else if handler := t.eitherMetamethod(left, right, arithmeticEvents[op]); !handler.isNil() && op == opNegate {
		t.callUnaryHandler(handler, left, right, to)
	} else if !handler.isNil() {
		t.callHandler(handler, left, right, to, thenResume)
	} else if leftOK {
		t.failOn(right, "perform arithmetic on")
	} else {
		t.failOn(left, "perform arithmetic on")
	}
}

// length obeys the __len of a table too, as gopher-lua and Lua 5.2 do.
func (t *thread) length(of value, to int) {
	if handler := t.metamethod(of, lengthEvent); handler.is(functionTag) || !handler.isNil() && !of.is(tableTag) {
		t.callUnaryHandler(handler, of, nilValue, to)
	} else if of.is(tableTag) {
		t.slots()[to] = number(float64(of.table().length()))
	} else {
		t.failOn(of, "get length of")
	}
}

// sharedMetamethod returns nil unless both values have the very same one.
func sharedMetamethod(g *lua.Global, a, b value, event name) value {
	if first, second := metatableOf(g, a), metatableOf(g, b); first != nil && second != nil {
		if handler := first.field(event); first == second || rawEqual(handler, second.field(event)) {
			return handler
		}
	}
	return nilValue
}

func (t *thread) equal(a, b value) {
	same := rawEqual(a, b)
	if !same && (a.is(tableTag) || a.is(userdataTag)) && b.is(a.tag) {
		if handler := sharedMetamethod(t.g, a, b, equalEvent); !handler.isNil() {
			t.callHandler(handler, a, b, t.free(), thenBranch)
			return
		}
	}
	t.branch(same)
}

// orderHandler returns the metamethod for a < b or a <= b, or raises an error. If inverse is set, that is __lt, and
// gives the answer for b < a.
func orderHandler(L *lua.LState, a, b value, orEqual bool) (handler value, inverse bool) {
	first, second := a.typeName(), b.typeName()
	if first != second {
		raise(L, "attempt to compare "+first+" with "+second)
	}
	if orEqual {
		if handler = sharedMetamethod(L.G, a, b, lessEqualEvent); !handler.isNil() {
			return handler, false
		}
	}
	if handler = sharedMetamethod(L.G, a, b, lessEvent); handler.isNil() {
		raise(L, "attempt to compare two "+first+" values")
	}
	return handler, orEqual
}

// compare is never given two numbers, which the loop compares itself.
func (t *thread) compare(a, b value, orEqual bool) {
	if a.is(stringTag) && b.is(stringTag) {
		order := strings.Compare(a.text(), b.text())
		t.branch(order < 0 || order == 0 && orEqual)
	} else if handler, inverse := orderHandler(t.state(), a, b, orEqual); inverse {
		t.callHandler(handler, b, a, t.free(), thenBranchOnFalse)
	} else {
		t.callHandler(handler, a, b, t.free(), thenBranch)
	}
}

// Less is a < b, with metamethods.
func Less(L *lua.LState, left, right lua.LValue) bool {
	switch a, b := fromEngine(left), fromEngine(right); {
	case a.isNumber() && b.isNumber():
		return a.number() < b.number()
	case a.is(stringTag) && b.is(stringTag):
		return a.text() < b.text()
	default:
		handler, _ := orderHandler(L, a, b, false)
		return lua.LVAsBool(CallForOne(L, handler.toEngine(), left, right))
	}
}

func (v value) isText() bool { return v.isNumber() || v.tag == stringTag }

// concat joins the first count operands of the running instruction. It works from the right, as Lua does, and joins
// each run of strings and numbers at once.
func (t *thread) concat(count int) {
	f := t.currentFrame
	i := f.running()
	base := f.localBase + register(i.b)
	for count > 1 {
		operands, first := t.slots()[base:base+count], count
		for first > 0 && operands[first-1].isText() {
			first--
		}
		if count-first >= 2 {
			joined := t.join(operands[first:])
			t.slots()[base+first], count = joined, first+1
			continue
		}
		left, right := operands[count-2], operands[count-1]
		handler := t.eitherMetamethod(left, right, concatEvent)
		if handler.isNil() && left.isText() {
			t.failAt(base+count-1, "concatenate")
		} else if handler.isNil() {
			t.failAt(base+count-2, "concatenate")
		}
		f.joining = int32(count - 1)
		t.callHandler(handler, left, right, base+count-2, thenConcat)
		return
	}
	t.slots()[f.localBase+register(i.a)] = t.slots()[base]
}

func (t *thread) join(pieces []value) value {
	// digits has the text of each number, and a zero byte after it.
	digits, size := make([]byte, 0, 64), 0
	for _, piece := range pieces {
		if piece.isNumber() {
			before := len(digits)
			digits = append(AppendNumber(digits, piece.number()), 0)
			size += len(digits) - before - 1
		} else if size += len(piece.text()); size < 0 {
			t.fail("string length overflow")
		}
	}
	if len(pieces) == 2 && len(digits) == 0 && (pieces[0].text() == "" || pieces[1].text() == "") {
		if pieces[0].text() == "" {
			return pieces[1]
		}
		return pieces[0]
	}
	if size > t.vm.options.ShortString {
		t.vm.options.Reserve(t.forGo(), size)
	}
	joined, rest := newString(size)
	if t.budget != nil {
		t.budget.admit(joined)
	}
	for _, piece := range pieces {
		if !piece.isNumber() {
			rest = rest[copy(rest, piece.text()):]
			continue
		}
		for ; digits[0] != 0; rest, digits = rest[1:], digits[1:] {
			rest[0] = digits[0]
		}
		digits = digits[1:]
	}
	return joined
}
