package private

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/dop251/goja"
)

// Machine mirrors the first fields of goja's interpreter, the struct vm.
type Machine struct {
	r     *goja.Runtime
	prg   *goja.Program
	pc    int
	stack []goja.Value
	sp    int
}

// Instruction has the shape of goja's private interface for one step of a program: a single method, which takes the
// interpreter. A value of either interface therefore works as the other.
//
// Any number of runtimes may run one instruction at once, so it must hold no state. Exec must advance the program
// counter, which it usually does by running the stock instruction that it replaces.
type Instruction interface{ Exec(*Machine) }

// Runtime returns the runtime that is running the instruction.
func (m *Machine) Runtime() *goja.Runtime { return m.r }

// Operand returns a pointer to a value on the stack, where depth 0 is the top. Running script code may move the stack,
// so do not keep the pointer.
func (m *Machine) Operand(depth int) *goja.Value { return &m.stack[m.sp-1-depth] }

// ToNumeric converts the two operands on top of the stack to numbers or BigInts, as arithmetic does.
func (m *Machine) ToNumeric() {
	right := *m.Operand(0)
	m.sp--
	toNumeric.Exec(m)
	m.sp++
	*m.Operand(0) = right
	toNumeric.Exec(m)
	// Each Exec has advanced the program counter, but the caller's instruction is not finished yet.
	m.pc -= 2
}

// toNumeric is goja's own instruction for that conversion. checkInstructions sets it.
var toNumeric Instruction

// programCode finds a program's instructions. checkInstructions sets it.
var programCode offset[[]Instruction]

// Rewrite replaces each instruction of a program, and of the functions in it, with what replace returns. name is the
// name of the instruction's type in goja's vm.go. No other goroutine may be running the program.
func Rewrite(program *goja.Program, replace func(name string, stock Instruction) Instruction) {
	code := *programCode.in(unsafe.Pointer(program))
	for i, stock := range code {
		if stock == nil {
			continue
		}
		kind := reflect.TypeOf(stock)
		if kind.Kind() == reflect.Pointer {
			kind = kind.Elem()
			for _, field := range programFields(kind) {
				if inner := reflect.ValueOf(stock).Elem().FieldByIndex(field); !inner.IsNil() {
					Rewrite((*goja.Program)(inner.UnsafePointer()), replace)
				}
			}
		}
		code[i] = replace(kind.Name(), stock)
	}
}

var programFieldsByType sync.Map // of reflect.Type to [][]int

// programFields finds where an instruction keeps the code of a function or class.
func programFields(instruction reflect.Type) [][]int {
	if known, ok := programFieldsByType.Load(instruction); ok {
		return known.([][]int)
	}
	var indexes [][]int
	if instruction.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(instruction) {
			if field.Type == reflect.TypeFor[*goja.Program]() {
				indexes = append(indexes, field.Index)
			}
		}
	}
	programFieldsByType.Store(instruction, indexes)
	return indexes
}

// OperandCount returns how many operands the instruction for a call or a template literal takes.
func OperandCount(stock Instruction) int {
	return int(reflect.ValueOf(stock).Convert(reflect.TypeFor[int64]()).Int())
}

// FunctionSource returns the source of the function that the instruction newFunc or newMethod makes.
func FunctionSource(stock Instruction) string {
	return fieldNamed(reflect.ValueOf(stock).Elem(), "source").String()
}

// ProgramOf returns the code of a function that is written in JavaScript, and nil for any other object.
func ProgramOf(function *goja.Object) *goja.Program {
	if field := fieldNamed(implementation(function), "prg"); field.IsValid() {
		return (*goja.Program)(field.UnsafePointer())
	}
	return nil
}

// CallingProgram returns the code that has called the running native function, or nil if that is native too.
func CallingProgram(vm *goja.Runtime) *goja.Program {
	frames := vm.CaptureCallStack(2, nil)
	if len(frames) < 2 {
		return nil
	}
	return programOfFrame(frames[1])
}

// EvalOf returns the built-in eval, or nil if nothing has asked for it yet.
func EvalOf(vm *goja.Runtime) *goja.Object { return *evalFunction.in(unsafe.Pointer(vm)) }

// evalFunction is set by checkInstructions.
var evalFunction offset[*goja.Object]

// convertFirst is an instruction for checkInstructions. It proves that goja runs ours, and that ToNumeric works.
type convertFirst struct{ stock Instruction }

func (c convertFirst) Exec(m *Machine) {
	m.ToNumeric()
	c.stock.Exec(m)
}

func checkInstructions(vm *goja.Runtime) error {
	machine, _ := reflect.TypeFor[goja.Runtime]().FieldByName("vm")
	code, _ := reflect.TypeFor[goja.Program]().FieldByName("code")
	if theirs := code.Type.Elem(); code.Type.Kind() != reflect.Slice || theirs.Kind() != reflect.Interface ||
		theirs.NumMethod() != 1 ||
		theirs.Method(0).Type != reflect.FuncOf([]reflect.Type{machine.Type}, nil, false) {
		return errors.New("its instructions have other methods than exec")
	}
	programCode = offset[[]Instruction](code.Offset)
	ours := reflect.TypeFor[Machine]()
	for i := range ours.NumField() {
		our, their := ours.Field(i), machine.Type.Elem().Field(i)
		if our.Name != their.Name || our.Offset != their.Offset || !their.Type.AssignableTo(our.Type) {
			return fmt.Errorf("%s has no field %s of the type %s", machine.Type.Elem(), our.Name, our.Type)
		}
	}
	global, _ := reflect.TypeFor[goja.Runtime]().FieldByName("global")
	evalFunction = offset[*goja.Object](global.Offset) + offsetOf[*goja.Object](global.Type, "Eval")

	program := goja.MustCompile("", "(a, b) => [() => [a++, a * b, a ** b, a << b, a >> b, {...a}, `${a}${b}`,"+
		"eval(a), () => { for (const k in a) { const {...c} = b } }, class { c = eval(a) },"+
		"async () => await a, function () {}, { m() {} }], a + b]", false)
	counts := map[string]int{}
	Rewrite(program, func(name string, stock Instruction) Instruction {
		switch counts[name] = 1; name {
		case "_toNumber":
			toNumeric = stock
		case "_add":
			return convertFirst{stock}
		case "concatStrings", "callEval", "callEvalStrict":
			counts[name] = OperandCount(stock)
		case "newFunc", "newMethod":
			counts[name] = strings.Count(FunctionSource(stock), "() {}")
		}
		return stock
	})
	if counts["concatStrings"] != 2 || slices.ContainsFunc([]string{
		"_toNumber", "_add", "_mul", "_exp", "_sal", "_sar", "_copySpread", "_copyRest", "callEval", "callEvalStrict",
		"yieldMarker", "newFunc", "newMethod",
	}, func(name string) bool { return counts[name] != 1 }) {
		return errors.New("it compiles operators to other instructions")
	}
	function, err := vm.RunProgram(program)
	if err != nil {
		return err
	}
	call, _ := goja.AssertFunction(function)
	results, err := call(goja.Undefined(), vm.ToValue("1"), vm.ToValue("2"))
	if err != nil || results.(*goja.Object).Get("1").String() != "3" || ProgramOf(function.(*goja.Object)) == nil {
		return errors.New("it runs instructions in another way")
	}
	return nil
}
