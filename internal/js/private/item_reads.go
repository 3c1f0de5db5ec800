package private

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/dop251/goja"
)

// machineOffsets find the instruction that a runtime is at.
type machineOffsets struct {
	machine, program offset[unsafe.Pointer]
	pc, sp           offset[int]
	stack            offset[[]goja.Value]
	code             offset[[]words]
	// These are the tables of methods of three instructions, and of a whole number.
	getProp, loadVal, getElem, integer unsafe.Pointer
}

// machineLayout is set by checkItemReads.
var machineLayout machineOffsets

// ItemRead is for the Get method of the dynamic object in room. It reports whether the script is running
// object.key[index] with a constant index, so that it drops the property's value after that one read.
func (m *Maker) ItemRead(room *DynamicRoom, key string) (index int64, ok bool) {
	l := &machineLayout
	machine := *l.machine.in(unsafe.Pointer(m.vm))
	program := *l.program.in(machine)
	if program == nil {
		return 0, false
	}
	code, pc, sp := *l.code.in(program), *l.pc.in(machine), *l.sp.in(machine)
	if pc < 0 || pc+2 >= len(code) || sp < 1 ||
		code[pc].methods != l.getProp || code[pc+1].methods != l.loadVal || code[pc+2].methods != l.getElem {
		return 0, false
	}
	constant := (*words)(code[pc+1].data)
	object, _ := (*l.stack.in(machine))[sp-1].(*goja.Object)
	if constant.methods != l.integer || object != room.self.val || *(*string)(code[pc].data) != key {
		return 0, false
	}
	index = *(*int64)(constant.data)
	return index, index >= 0
}

// itemReadProbe is a dynamic object that notes what ItemRead says at each read.
type itemReadProbe struct {
	goja.DynamicObject
	maker   Maker
	room    DynamicRoom
	indexes []int64
}

func (p *itemReadProbe) Get(key string) goja.Value {
	index, ok := p.maker.ItemRead(&p.room, key)
	if !ok {
		index = -1
	}
	p.indexes = append(p.indexes, index)
	return p.maker.vm.NewArray()
}

func checkItemReads(vm *goja.Runtime) error {
	changed := errors.New("it runs object.key[0] in another way")
	machine, _ := reflect.TypeFor[goja.Runtime]().FieldByName("vm")
	stack, _ := machine.Type.Elem().FieldByName("stack")
	program := reflect.ValueOf(goja.MustCompile("", "this.key[0]", false)).Elem()
	code, _ := program.Type().FieldByName("code")
	if !stack.Type.ConvertibleTo(reflect.TypeFor[[]goja.Value]()) ||
		!sameLayout(reflect.TypeFor[words](), code.Type.Elem()) {
		return changed
	}
	l, integer := &machineLayout, vm.ToValue(0)
	*l = machineOffsets{
		machine: offsetOf[unsafe.Pointer](reflect.TypeFor[goja.Runtime](), "vm"),
		program: offsetOf[unsafe.Pointer](machine.Type.Elem(), "prg"),
		pc:      offsetOf[int](machine.Type.Elem(), "pc"),
		sp:      offsetOf[int](machine.Type.Elem(), "sp"),
		stack:   offset[[]goja.Value](stack.Offset),
		code:    offset[[]words](code.Offset),
		integer: wordsOf(&integer).methods,
	}
	for _, instruction := range program.FieldByName("code").Seq2() {
		methods := (*words)(instruction.Addr().UnsafePointer()).methods
		switch t := instruction.Elem().Type(); {
		case t.Name() == "getProp" && t.Kind() == reflect.String:
			l.getProp = methods
		case t.Name() == "loadVal" && t.NumField() == 1 && t.Field(0).Type == reflect.TypeFor[goja.Value]():
			l.loadVal = methods
		case t.Name() == "_getElem":
			l.getElem = methods
		}
	}
	if reflect.TypeOf(integer).Kind() != reflect.Int64 {
		return changed
	}
	probe := &itemReadProbe{maker: NewMaker(vm)}
	read, _ := goja.AssertFunction(evaluate(vm, "o => [o.key[7], o.key, o.key[0] = 1, o.key[0.5]]"))
	_, err := read(goja.Undefined(), probe.maker.Dynamic(&probe.room, probe))
	if err != nil || !reflect.DeepEqual(probe.indexes, []int64{7, -1, -1, -1}) {
		return changed
	}
	return nil
}
