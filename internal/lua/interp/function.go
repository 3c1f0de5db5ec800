package interp

import (
	"errors"
	"reflect"
	"sync"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Proto is a compiled function. Nothing changes it but the hints in its instructions, so VMs may share it.
type Proto struct {
	// The engine sees a function that takes any arguments, and whose code hands them to our loop; see foreign.go. Its
	// lines and the names of its calls are those of our instructions, so that the engine's own messages are right.
	lua.FunctionProto
	Definition

	code []instruction
	// size counts the registers.
	size     int
	children []*Proto
	// scopes has the innermost local at each instruction.
	scopes []*Local
	// tracing returns the code to run while there is a hook.
	tracing struct {
		sync.Once
		code []instruction
	}
}

// Definition is what there is to know about a function apart from its code.
type Definition struct {
	Source *Source
	// Number counts the functions of the source from 1, as far as this one. It is 0 for the main function.
	Number         int
	Line, LastLine int
	Parameters     int
	// ImpliesSelf is set for a function that was defined with a colon.
	ImpliesSelf bool
	// IsVararg is set for a function with ..., and NeedsArg if it does not use that, and so has the table arg.
	IsVararg, NeedsArg bool
	Captures           []Capture
}

// Source is the chunk that a function came from.
type Source struct {
	// Name is the name in messages, and FullName is what debug.getinfo gives as "source".
	Name, FullName string
	Text           string
	// IsForeign is set if a module has had the engine compile the chunk. Its text is then unknown.
	IsForeign bool
}

// Capture tells where a new closure finds an upvalue: in a register of the enclosing function, or among its upvalues.
type Capture struct {
	Name       string
	Index      uint16
	IsRegister bool
}

// function mirrors lua.LFunction, and keeps two fields of its own in the padding after isG. A closure's upvalues
// follow it in the same allocation, where the engine does not see them.
type function struct {
	isG  bool
	kind functionKind
	// holds marks a function from NewHolder.
	holds bool
	env   *table
	proto *Proto
	body  lua.LGFunction
	// engineUpvalues are those of a Go function, or of a closure that the engine's loop has made.
	engineUpvalues []*lua.Upvalue
}

type functionKind uint8

const (
	// engineKind is a function as the engine makes it. If it is not a Go function, its proto is only a FunctionProto.
	engineKind functionKind = iota
	closureKind
	pcallKind
	xpcallKind
)

func openFunction(f *lua.LFunction) *function { return (*function)(unsafe.Pointer(f)) }

func (f *function) public() *lua.LFunction { return (*lua.LFunction)(unsafe.Pointer(f)) }

func (f *function) value() value { return value{functionTag, unsafe.Pointer(f)} }

func (f *function) upvalue(index uint16) **upvalue {
	return (**upvalue)(unsafe.Add(unsafe.Pointer(f), unsafe.Sizeof(*f)+uintptr(index)*unsafe.Sizeof(f)))
}

// MaxUpvalues is the most that a function can have, as in the engine.
const MaxUpvalues = 255

func newClosure(proto *Proto, env *table) (f *function) {
	switch count := len(proto.Captures); {
	case count <= 1:
		f = &new(withRoom[function, [1]*upvalue]).head
	case count <= 3:
		f = &new(withRoom[function, [3]*upvalue]).head
	case count <= 7:
		f = &new(withRoom[function, [7]*upvalue]).head
	case count <= 17:
		f = &new(withRoom[function, [17]*upvalue]).head
	case count <= 57:
		f = &new(withRoom[function, [57]*upvalue]).head
	default:
		f = &new(withRoom[function, [MaxUpvalues]*upvalue]).head
	}
	f.kind, f.proto, f.env = closureKind, proto, env
	return f
}

// NewFunction makes a closure whose upvalues are new, and nil.
func NewFunction(proto *Proto, env *lua.LTable) *lua.LFunction {
	f := newClosure(proto, open(env))
	for i := range proto.Captures {
		*f.upvalue(uint16(i)) = &upvalue{closed: nilValue}
	}
	return f.public()
}

// NewHolder makes a Go function whose body keeps something alive that a Census must count: a Lua value, or data for
// Census.Data.
func NewHolder(L *lua.LState, body lua.LGFunction, held any) *lua.LFunction {
	if budgetOf(L) == nil {
		return L.NewFunction(body)
	}
	made := &withRoom[function, any]{*openFunction(L.NewFunction(body)), held}
	made.head.holds = true
	return made.head.public()
}

// ProtoOf returns nil for a Go function, and for one that only the engine's loop has run.
func ProtoOf(f *lua.LFunction) *Proto {
	if openFunction(f).kind != closureKind {
		return nil
	}
	return openFunction(f).proto
}

// FirstChild returns the first function that is written inside p, or nil.
func (p *Proto) FirstChild() *Proto {
	if len(p.children) == 0 {
		return nil
	}
	return p.children[0]
}

// IsMethod reports whether the first parameter is self.
func (p *Proto) IsMethod() bool {
	local := p.scopes[0].at(0)
	return p.Parameters > 0 && local != nil && local.Name == "self"
}

// upvalue is a variable that closures share.
type upvalue struct {
	// closed is the variable once its block has ended. Until then, its tag is the slot of the variable in stack.
	closed value
	stack  *registry
	next   *upvalue
}

func (u *upvalue) cell() *value {
	if u.stack == nil {
		return &u.closed
	}
	return (*value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(u.stack.array)), u.closed.tag*valueSize))
}

// instantiate makes a closure in the current frame.
func (t *thread) instantiate(proto *Proto) *function {
	f := t.currentFrame
	made := newClosure(proto, f.fn.env)
	for i, from := range proto.Captures {
		if from.IsRegister {
			*made.upvalue(uint16(i)) = t.capture(uintptr(f.localBase + int(from.Index)))
		} else {
			*made.upvalue(uint16(i)) = *f.fn.upvalue(from.Index)
		}
	}
	if t.budget != nil {
		t.budget.spend(int64(unsafe.Sizeof(*made)) + int64(len(proto.Captures)+1)*int64(unsafe.Sizeof(upvalue{})+wordSize))
	}
	return made
}

func (t *thread) capture(slot uintptr) *upvalue {
	link := &t.open
	for *link != nil && (*link).closed.tag > slot {
		link = &(*link).next
	}
	if *link == nil || (*link).closed.tag != slot {
		*link = &upvalue{closed: value{tag: slot}, stack: &t.values, next: *link}
	}
	return *link
}

// hasOpen reports whether a closure shares a slot from this one up.
func (t *thread) hasOpen(slot int) bool { return t.open != nil && int(t.open.closed.tag) >= slot }

// close moves the shared variables from a slot up off the stack.
func (t *thread) close(slot int) {
	for t.hasOpen(slot) {
		u := t.open
		t.open, *u = u.next, upvalue{closed: *u.cell()}
	}
}

// Variable is an upvalue of a Lua function.
type Variable struct{ shared *upvalue }

// NewVariable makes one that no function has yet.
func NewVariable(v lua.LValue) Variable { return Variable{&upvalue{closed: fromEngine(v)}} }

// Value returns the value of the variable.
func (v Variable) Value() lua.LValue { return v.shared.cell().toEngine() }

// VariableOf returns an upvalue of a function that has a Proto, by its position in DbgUpvalues.
func VariableOf(f *lua.LFunction, index int) Variable {
	return Variable{*openFunction(f).upvalue(uint16(index))}
}

// ShareWith makes v that upvalue of a function.
func (v Variable) ShareWith(f *lua.LFunction, index int) {
	*openFunction(f).upvalue(uint16(index)) = v.shared
}

// Upvalue returns the name and value of a function's upvalue, which count from 1. The name is empty if there is none.
func Upvalue(L *lua.LState, f *lua.LFunction, number int) (string, lua.LValue) {
	proto := ProtoOf(f)
	if proto == nil || number < 1 || number > len(proto.Captures) {
		return L.GetUpvalue(f, number)
	}
	return proto.DbgUpvalues[number-1], VariableOf(f, number-1).Value()
}

// SetUpvalue changes an upvalue, and returns its name as Upvalue does.
func SetUpvalue(L *lua.LState, f *lua.LFunction, number int, v lua.LValue) string {
	proto := ProtoOf(f)
	if proto == nil || number < 1 || number > len(proto.Captures) {
		return L.SetUpvalue(f, number, v)
	}
	*VariableOf(f, number-1).shared.cell() = fromEngine(v)
	return proto.DbgUpvalues[number-1]
}

// checkFunctions cannot use package mirror, which would count kind as a field.
func checkFunctions() error {
	var ours function
	var theirs lua.LFunction
	if reflect.TypeOf(theirs).NumField() != 5 || unsafe.Sizeof(ours) != unsafe.Sizeof(theirs) ||
		unsafe.Offsetof(ours.isG) != unsafe.Offsetof(theirs.IsG) ||
		unsafe.Offsetof(ours.env) != unsafe.Offsetof(theirs.Env) ||
		unsafe.Offsetof(ours.proto) != unsafe.Offsetof(theirs.Proto) ||
		unsafe.Offsetof(ours.body) != unsafe.Offsetof(theirs.GFunction) {
		return errors.New("its functions have other fields")
	}
	return nil
}
