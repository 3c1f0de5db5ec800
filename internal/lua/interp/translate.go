package interp

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Translate turns the engine's bytecode for the body of a function into our instructions. Its lines are positions in
// sites. If sites is nil, the engine has compiled the function by itself, and they are lines.
func Translate(compiled *lua.FunctionProto, definition Definition, sites []*Site) *Proto {
	to := &Proto{FunctionProto: engineView(), Definition: definition}
	to.SourceName, to.LineDefined, to.LastLineDefined = to.Source.Name, to.Line, to.LastLine
	for _, upvalue := range to.Captures {
		to.DbgUpvalues = append(to.DbgUpvalues, upvalue.Name)
	}
	to.size = max(int(compiled.NumUsedRegisters), to.Parameters+1)
	(&translator{sites: sites, from: compiled, to: to}).code()
	return to
}

// translateForeign is Translate for a function that the engine has compiled by itself.
func translateForeign(compiled *lua.FunctionProto, source *Source, captures []Capture) *Proto {
	return Translate(compiled, Definition{
		Source: source, Line: compiled.LineDefined, LastLine: compiled.LastLineDefined, Captures: captures,
		Parameters: int(compiled.NumParameters), IsVararg: compiled.IsVarArg&lua.VarArgIsVarArg != 0,
		NeedsArg: compiled.IsVarArg&lua.VarArgNeedsArg != 0 && compiled.LineDefined != 0,
	}, nil)
}

type translator struct {
	sites []*Site
	from  *lua.FunctionProto
	to    *Proto
	// pc and site are those of the word that is being translated.
	pc   int
	site *Site
	// pending has the operands whose loads have been left out, by the register that they would be in.
	pending map[int]operand
	// items has the count of list items of each constructor under way, by the register of its table.
	items map[int]int
}

// operand is a register, or else a constant.
type operand struct {
	register int
	constant lua.LValue
	site     *Site
}

func (tr *translator) siteAt(line int) *Site {
	if tr.sites == nil {
		return &Site{Line: line}
	}
	return tr.sites[line]
}

func (tr *translator) code() {
	from, to := tr.from, tr.to
	tr.pending, tr.items = map[int]operand{}, map[int]int{}
	to.code, to.scopes = make([]instruction, 0, len(from.Code)), make([]*Local, 0, len(from.Code))
	to.DbgSourcePositions = make([]int, 0, len(from.Code))

	// starts has the first instruction for each word. Until they are all known, n is the word that a jump leads to.
	starts := make([]int32, len(from.Code)+1)
	for tr.pc = 0; tr.pc < len(from.Code); tr.pc++ {
		starts[tr.pc], tr.site = int32(len(to.code)), tr.siteAt(from.DbgSourcePositions[tr.pc])
		tr.word(word(from.Code[tr.pc]))
		starts[tr.pc+1] = int32(len(to.code))
	}
	to.code = slices.Clone(to.code)
	for pc := range to.code {
		if i := &to.code[pc]; i.jumps() {
			i.n = (starts[i.n] - i.pc) * int32(instructionSize)
		}
	}
	for len(to.DbgSourcePositions) < len(to.Code) { // the engine may look up a line while it runs its own code
		to.DbgSourcePositions = append(to.DbgSourcePositions, to.LastLine)
	}
}

func (tr *translator) emit(i instruction) {
	to := tr.to
	i.pc = int32(len(to.code) + 1)
	to.code, to.scopes = append(to.code, i), append(to.scopes, tr.site.Scope)
	to.DbgSourcePositions = append(to.DbgSourcePositions, tr.site.Line)
}

// use returns the operand for a register, and counts it. The engine's own count leaves some out.
func (tr *translator) use(register int) uint16 {
	tr.to.size = max(tr.to.size, register+1)
	return offset(register)
}

// take reads an operand of the engine's.
func (tr *translator) take(index int) operand {
	if index >= firstConstant {
		return operand{register: -1, constant: tr.from.Constants[index-firstConstant], site: tr.site}
	} else if left, ok := tr.pending[index]; ok {
		delete(tr.pending, index)
		return left
	}
	return operand{register: index, site: tr.site}
}

// load returns the register of an operand, into which it first loads a constant. For one that the engine had in no
// register, spare picks one of two past all the others.
func (tr *translator) load(o operand, spare int) uint16 {
	if o.register < 0 {
		o.register = int(tr.from.NumUsedRegisters) + 1 + spare
	}
	if o.constant != nil {
		tr.emit(instruction{op: opConstant, a: tr.use(o.register), k: constant(o.constant)})
	}
	return tr.use(o.register)
}

func (tr *translator) inRegister(index int) uint16 { return tr.load(tr.take(index), 0) }

func constant(v lua.LValue) value {
	const longestName = 40
	if text, ok := v.(lua.LString); ok && len(text) <= longestName {
		return interned(string(text))
	}
	return fromEngine(v)
}

func nameConstant(v lua.LValue) value {
	n := newName(string(v.(lua.LString)))
	return value{uintptr(n.hash), n.key}
}

func (o operand) isNumber() bool { _, ok := o.constant.(lua.LNumber); return ok }
func (o operand) isName() bool   { _, ok := o.constant.(lua.LString); return ok }

// named returns the name that the site has, or else the engine's constant.
func (tr *translator) named(index int) value {
	if tr.sites != nil {
		return nameConstant(tr.site.Constant)
	}
	return nameConstant(tr.from.Constants[index])
}

// destination returns the word that the jump at pc leads to.
func (tr *translator) destination(pc int) int32 {
	if w := word(tr.from.Code[pc]); w.op() != lua.OP_NOP { // the compiler makes that of a jump to the next word
		return int32(pc + 1 + w.jump())
	}
	return int32(pc + 1)
}

// jumpOfTest takes the jump that follows each test, to make one instruction of the two.
func (tr *translator) jumpOfTest() int32 {
	tr.pc++
	return tr.destination(tr.pc)
}

func (tr *translator) word(w word) {
	a := w.a()
	switch w.op() {
	case lua.OP_MOVE, lua.OP_MOVEN: // the moves that MOVEN makes at once still follow it
		if from := tr.take(w.b()); tr.site.Operand && a != from.register {
			tr.pending[a] = from
		} else if a != from.register {
			tr.emit(instruction{op: opMove, a: tr.use(a), b: tr.load(from, 0)})
		}
	case lua.OP_LOADK:
		tr.load(operand{register: a, constant: tr.from.Constants[w.bx()]}, 0)
	case lua.OP_LOADBOOL:
		tr.load(operand{register: a, constant: lua.LBool(w.b() != 0)}, 0)
		if w.c() != 0 {
			tr.emit(instruction{op: opJump, n: int32(tr.pc + 2)})
		}
	case lua.OP_LOADNIL:
		if tr.site.Role != Filler {
			tr.emit(instruction{op: opNils, a: tr.use(a), b: tr.use(w.b())})
		}
	case lua.OP_GETUPVAL:
		tr.emit(instruction{op: opGetUpvalue, a: tr.use(a), b: uint16(w.b())})
	case lua.OP_SETUPVAL:
		tr.emit(instruction{op: opSetUpvalue, a: tr.inRegister(a), b: uint16(w.b())})
	case lua.OP_GETGLOBAL:
		tr.getGlobal(w)
	case lua.OP_SETGLOBAL:
		if tr.site.Role == UpvalueUse {
			tr.emit(instruction{op: opSetUpvalue, a: tr.inRegister(a), b: uint16(tr.site.Upvalue)})
		} else if tr.site.Role != Filler {
			tr.emit(instruction{op: opSetGlobal, c: tr.inRegister(a), k: tr.named(w.bx())})
		}
	case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
		tr.index(tr.use(a), tr.inRegister(w.b()), tr.take(w.c()))
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		key := tr.take(w.b())
		if tr.site.Items+tr.site.Fields > 0 { // the store has the site of its constructor's first line
			lines := tr.to.DbgSourcePositions
			tr.site = &Site{Line: max(key.site.Line, lines[len(lines)-1]), Scope: tr.site.Scope}
		}
		tr.store(tr.inRegister(a), key, tr.load(tr.take(w.c()), 1))
	case lua.OP_SELF:
		tr.self(w)
	case lua.OP_NEWTABLE:
		items, fields := tr.site.Items, tr.site.Fields
		if tr.sites == nil {
			items, fields = min(w.b(), fewEntries), min(w.c(), fewEntries)
		}
		tr.items[a] = tr.site.Items
		tr.emit(instruction{op: opNewTable, a: tr.use(a), b: uint16(min(fields, 1<<15)), n: int32(items)})
	case lua.OP_SETLIST:
		before := tr.items[a] + (w.c()-1)*lua.FieldsPerFlush
		if w.c() == 0 { // the next word should be the number of the batch, but the compiler has lost count
			tr.pc++
			before = 0
		}
		tr.emit(instruction{op: opInitList, a: tr.use(a), b: uint16(w.b()), flag: w.b() == 0, n: int32(before)})
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
		tr.arithmetic(opAdd+opcode(w.op()-lua.OP_ADD), tr.use(a), tr.take(w.b()), tr.take(w.c()))
	case lua.OP_UNM:
		tr.emit(instruction{op: opNegate, a: tr.use(a), b: tr.inRegister(w.b())})
	case lua.OP_NOT:
		if tr.site.Role == ComputedKey {
			key := tr.take(w.b())
			key.site = tr.site
			tr.pending[a] = key
		} else {
			tr.emit(instruction{op: opNot, a: tr.use(a), b: tr.inRegister(w.b())})
		}
	case lua.OP_LEN:
		tr.emit(instruction{op: opLength, a: tr.use(a), b: tr.inRegister(w.b())})
	case lua.OP_CONCAT:
		tr.emit(instruction{op: opConcat, a: tr.use(a), b: tr.use(w.b()), c: tr.use(w.c())})
	default:
		tr.control(w)
	}
}

// control translates the words that jump, call and return.
func (tr *translator) control(w word) {
	a := w.a()
	switch w.op() {
	case lua.OP_JMP:
		tr.emit(instruction{op: opJump, n: tr.destination(tr.pc)})
	case lua.OP_EQ:
		tr.equal(a != 0, tr.take(w.b()), tr.take(w.c()))
	case lua.OP_LT:
		tr.order(opLess, opLessConstant, opGreaterConstant, w)
	case lua.OP_LE:
		tr.order(opLessEqual, opAtMostConstant, opAtLeastConstant, w)
	case lua.OP_TEST:
		tested, to := tr.take(a), tr.jumpOfTest()
		if tested.constant == nil {
			tr.emit(instruction{op: opTest, flag: w.c() != 0, b: tr.use(tested.register), n: to})
		} else if lua.LVAsBool(tested.constant) == (w.c() != 0) {
			tr.emit(instruction{op: opJump, n: to})
		}
	case lua.OP_TESTSET:
		tr.emit(instruction{op: opTestSet, flag: w.c() != 0, a: tr.use(a), b: tr.use(w.b()), n: tr.jumpOfTest()})
	case lua.OP_FORPREP:
		tr.use(a + 3)
		tr.emit(instruction{op: opForPrepare, a: offset(a), n: tr.destination(tr.pc) + 1})
	case lua.OP_FORLOOP:
		tr.emit(instruction{op: opForLoop, a: offset(a), n: tr.destination(tr.pc)})
	case lua.OP_TFORLOOP:
		tr.use(a + 2 + max(w.c(), 3))
		tr.emit(instruction{op: opForIn, a: offset(a), c: uint16(w.c())})
		tr.emit(instruction{op: opForInLoop, a: offset(a), n: tr.jumpOfTest()})
	case lua.OP_CALL, lua.OP_TAILCALL:
		tr.call(w)
	case lua.OP_RETURN:
		tr.ret(w)
	case lua.OP_VARARG:
		tr.use(a + max(w.b()-2, 0))
		tr.emit(instruction{op: opVararg, a: offset(a), n: int32(w.b() - 1)})
	case lua.OP_CLOSURE:
		tr.foreignClosure(a, tr.from.FunctionPrototypes[w.bx()])
	case lua.OP_CLOSE:
		if tr.site.Role != Jump {
			tr.emit(instruction{op: opClose, a: offset(a)})
		}
	}
}

func (tr *translator) getGlobal(w word) {
	switch loaded := (operand{w.a(), tr.site.Constant, tr.site}); {
	case tr.site.Role == Filler:
		if destination := tr.site.Destination; destination != nil {
			tr.leaveScopes(tr.site.Scope, destination.Scope)
		}
	case tr.site.Role == Plain:
		tr.emit(instruction{op: opGetGlobal, a: tr.use(w.a()), k: tr.named(w.bx())})
	case tr.site.Role == UpvalueUse:
		tr.emit(instruction{op: opGetUpvalue, a: tr.use(w.a()), b: uint16(tr.site.Upvalue)})
	case tr.site.Role == NewClosure:
		tr.closure(w.a(), tr.site.Closure)
	case tr.site.Operand:
		tr.pending[w.a()] = loaded
	default:
		tr.load(loaded, 0)
	}
}

// leaveScopes closes the upvalues of the locals that are in one scope and not in another.
func (tr *translator) leaveScopes(from, to *Local) {
	lowest := -1
	for ; from != nil && to.at(from.Register) != from; from = from.Outer {
		if from.Captured {
			lowest = from.Register
		}
	}
	if lowest >= 0 {
		tr.emit(instruction{op: opClose, a: offset(lowest)})
	}
}

func (tr *translator) index(a, object uint16, key operand) {
	if key.isName() {
		tr.emit(instruction{op: opGetField, a: a, b: object, k: nameConstant(key.constant)})
	} else if index, ok := fromEngine(key.constant).asIndex(); ok {
		tr.emit(instruction{op: opGetItem, a: a, b: object, n: int32(index - 1), k: fromEngine(key.constant)})
	} else {
		tr.emit(instruction{op: opGetIndex, a: a, b: object, c: tr.load(key, 1)})
	}
}

func (tr *translator) store(object uint16, key operand, v uint16) {
	switch role := key.site.Role; {
	case role == ItemKey:
		tr.emit(instruction{op: opInitItem, a: object, c: v, n: int32(key.site.Items)})
	case role == FieldKey:
		tr.emit(instruction{op: opInitField, a: object, c: v, k: nameConstant(key.constant)})
	case role == ComputedKey:
		tr.emit(instruction{op: opInitKey, a: object, b: tr.load(key, 0), c: v, n: int32(key.site.Items)})
	case key.isName():
		tr.emit(instruction{op: opSetField, a: object, c: v, k: nameConstant(key.constant)})
	default:
		tr.emit(instruction{op: opSetIndex, a: object, b: tr.load(key, 0), c: v})
	}
}

func (tr *translator) self(w word) {
	tr.use(w.a() + 1)
	object := tr.inRegister(w.b())
	if w.c() >= firstConstant {
		tr.emit(instruction{op: opSelf, a: offset(w.a()), b: object, k: tr.named(w.c() - firstConstant)})
	} else { // the word before has loaded the name, since the function has many constants
		tr.emit(instruction{op: opSelf, a: offset(w.a()), b: object, k: tr.named(word(tr.from.Code[tr.pc-1]).bx())})
	}
}

func (tr *translator) arithmetic(op opcode, a uint16, left, right operand) {
	withConstant := op - opAdd + opAddConstant
	switch {
	case right.isNumber():
		tr.emit(instruction{op: withConstant, a: a, b: tr.load(left, 0), k: constant(right.constant)})
	case left.isNumber() && (op == opAdd || op == opMultiply):
		tr.emit(instruction{op: withConstant, flag: true, a: a, b: tr.load(right, 0), k: constant(left.constant)})
	default:
		tr.emit(instruction{op: op, a: a, b: tr.load(left, 0), c: tr.load(right, 1)})
	}
}

func (tr *translator) equal(flag bool, left, right operand) {
	if left.constant != nil {
		left, right = right, left
	}
	i := instruction{op: opIs, flag: flag, b: tr.load(left, 0), n: tr.jumpOfTest(), k: constant(right.constant)}
	switch {
	case right.constant == nil:
		i.op, i.c = opEqual, tr.use(right.register)
	case right.isNumber():
		i.op = opEqualNumber
	case right.isName():
		i.op = opEqualString
	}
	tr.emit(i)
}

// order translates < or <=, given its forms for two registers, a constant on the right, and one on the left.
func (tr *translator) order(plain, onRight, onLeft opcode, w word) {
	left, right := tr.take(w.b()), tr.take(w.c())
	i := instruction{op: plain, flag: w.a() != 0, n: tr.jumpOfTest()}
	switch {
	case right.isNumber():
		i.op, i.b, i.k = onRight, tr.load(left, 0), constant(right.constant)
	case left.isNumber():
		i.op, i.b, i.k = onLeft, tr.load(right, 0), constant(left.constant)
	default:
		i.b, i.c = tr.load(left, 0), tr.load(right, 1)
	}
	tr.emit(i)
}

func (tr *translator) call(w word) {
	i := instruction{op: opCall, a: offset(w.a()), b: uint16(max(w.b()-1, 0)), flag: w.b() == 0, n: int32(w.c() - 1)}
	if w.op() == lua.OP_TAILCALL {
		i.op = opTailCall
	}
	tr.use(w.a() + max(w.c()-2, 0))
	called := "?"
	if tr.site.Constant != nil {
		called = tr.site.Constant.String()
	} else if calls := tr.from.DbgCalls; len(calls) > len(tr.to.DbgCalls) && tr.sites == nil {
		called = calls[len(tr.to.DbgCalls)].Name
	}
	tr.to.DbgCalls = append(tr.to.DbgCalls, lua.DbgCall{Name: called, Pc: len(tr.to.code)})
	tr.emit(i)
}

func (tr *translator) ret(w word) {
	i := instruction{op: opReturn, a: offset(w.a()), b: uint16(max(w.b()-1, 0)), flag: w.b() == 0}
	// For `return (f())`, the compiler relies on the top that the engine's call leaves.
	if i.flag && tr.pc > 0 && word(tr.from.Code[tr.pc-1]).op() == lua.OP_CALL && word(tr.from.Code[tr.pc-1]).c() != 0 {
		i.flag, i.b = false, 1
	}
	tr.emit(i)
}

func (tr *translator) closure(a int, child *Proto) {
	tr.emit(instruction{op: opClosure, a: tr.use(a), n: int32(len(tr.to.children))})
	tr.to.children = append(tr.to.children, child)
}

// foreignClosure also takes the word for each upvalue, which follow.
func (tr *translator) foreignClosure(a int, compiled *lua.FunctionProto) {
	var captures []Capture
	for _, name := range compiled.DbgUpvalues {
		tr.pc++
		w := word(tr.from.Code[tr.pc])
		captures = append(captures, Capture{name, uint16(w.b()), w.op() != lua.OP_GETUPVAL})
	}
	tr.closure(a, translateForeign(compiled, tr.to.Source, captures))
}
