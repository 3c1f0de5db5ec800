package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sennit/sennit/core/fault"
)

// Module is a named set of functions and constants.
type Module struct {
	Name, Doc string
	Functions []*Function
	Constants []*Constant
	// Grants is what package std has built the module with.
	Grants any
	// SystemCalls, if set, gives the functions on which Node's modules are built, and which no script sees. They cross to
	// a worker with a module that stays in the host.
	SystemCalls func() []*Function
	// GivesWay marks a standard module that a host's own module of the same name replaces without an error.
	// Hosts may have used the name before the standard module existed.
	GivesWay bool
	// Err says why the module's grant is invalid. No VM starts with such a module.
	Err error
}

// Function finds one of the module's functions by its snake_case name, or returns nil.
func (m *Module) Function(name string) *Function {
	for _, function := range m.Functions {
		if function.Name.Snake == name {
			return function
		}
	}
	return nil
}

// ModuleRef lets the public Module type hold a declaration without showing it.
type ModuleRef struct{ module *Module }

// Ref wraps m.
func (m *Module) Ref() ModuleRef { return ModuleRef{m} }

// Module unwraps r.
func (r ModuleRef) Module() *Module { return r.module }

// Unwrap checks that the modules do not conflict with each other, and returns their declarations.
func Unwrap[M ~struct{ module *Module }](refs []M) ([]*Module, error) {
	modules := make([]*Module, 0, len(refs))
	for i, ref := range refs {
		module := ModuleRef(ref).module
		if module == nil {
			return nil, fault.New(fault.Argument, "module %d is empty; make it with bindings.NewModule", i)
		} else if module.Err != nil {
			return nil, module.Err
		}
		switch earlier := slices.IndexFunc(modules, func(other *Module) bool { return other.Name == module.Name }); {
		case earlier < 0:
			modules = append(modules, module)
		case module.GivesWay:
		case modules[earlier].GivesWay:
			modules[earlier] = module
		default:
			return nil, fault.New(fault.Argument, "two modules are named %s; rename one", fault.Quote(module.Name))
		}
	}
	return modules, nil
}

// MustBeIdentifier panics unless name can be written in a script. Declarations
// are fixed in a program's source, so a bad one is a bug and not bad input.
func MustBeIdentifier(name string) {
	if name == "" || name[0]-'0' <= 9 || strings.ContainsFunc(name, isForeign) {
		panic(fmt.Sprintf("bindings: the name %q is not made of letters, digits and underscores", name))
	}
}

func isForeign(r rune) bool {
	return r != '_' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
}

// Constant is a value that a module holds.
type Constant struct {
	Name  Name
	Doc   string
	Shape *Shape
	Make  func(Frame) (Value, error)
}

// Function is a function or a method.
type Function struct {
	Name Name
	// Owner is the module or class, for messages.
	Owner string
	Doc   string
	// Example holds the arguments of a sample call, as JSON values.
	Example string
	// ExampleReceiver, if set, is the JSON of the call that makes the object for a method's example.
	ExampleReceiver string

	Params   []Field
	Result   *Shape
	Method   bool // Params[0] is the receiver
	Variadic bool
	// ChangesCopy is set for a method of a Copied class whose receiver is a pointer.
	ChangesCopy bool
	Invoke      func(Frame) (Value, error)
	// Computes says that the function never waits, so that its time counts as the script's.
	Computes bool
	// Standard says that the function is one of ours, whose processor time counts as the script's though it may wait.
	Standard bool
	// Bound, if set, is a lower limit than MaxBytes for the conversion of the arguments.
	Bound *Bound
	// Async says that a call goes through Prepare, and gives a promise or task of Result.
	Async   bool
	Prepare func(Frame) (Work, error)
	// WaitsForEvent is set for an async function that may wait for ever, as on a pipe, and has a small result. Its tasks
	// bypass the queue, since they could otherwise take every place while the task that would wake them is queued.
	WaitsForEvent bool
}

// Bound refuses a value as soon as its conversion has passed Bytes.
type Bound struct {
	Bytes   int
	Refusal string
}

// Call runs the function on the frame's arguments.
func (fn *Function) Call(f Frame) (Value, error) {
	if f.Args() > len(fn.Params) && !fn.Variadic {
		if err := fn.refuseExtraArguments(f); err != nil {
			return nil, err
		}
	}
	in := f.Instance()
	err := in.saveEditsBefore(f)
	if err != nil {
		return nil, err
	}
	if !fn.Computes {
		defer in.LeaveGo(in.EnterGo())
	}
	if in.Meter != nil {
		defer in.setFunction(in.setFunction(fn))
	}
	if fn.Bound != nil {
		in.Bound = fn.Bound
		defer func() { in.Bound = nil }()
	}
	var result Value
	if fn.Async {
		result, err = fn.start(f)
	} else {
		result, err = fn.Invoke(f)
	}
	if err != nil {
		in.noteGoError(err)
		return nil, fn.explain(f, err)
	}
	if fn.ChangesCopy {
		err = f.Object(f.Arg(0)).writeBackCopy(f)
	}
	return result, err
}

func (fn *Function) refuseExtraArguments(f Frame) error {
	given := f.Args()
	for given > len(fn.Params) && f.Kind(f.Arg(given-1)) == KindNil {
		given--
	}
	if given == len(fn.Params) {
		return nil
	}
	return fault.New(fault.Argument, "%s: got %d arguments, but takes at most %d",
		fn.title(), given-fn.receivers(), len(fn.Params)-fn.receivers())
}

func (fn *Function) receivers() int {
	if fn.Method {
		return 1
	}
	return 0
}

func (fn *Function) title() string {
	if fn.Owner == "" {
		return "`" + fn.Name.Snake + "`"
	}
	return "`" + fn.Owner + "." + fn.Name.Snake + "`"
}

// explain gives every conversion error the same wording, which names the function and the parameter.
func (fn *Function) explain(f Frame, err error) error {
	bad, ok := errors.AsType[*BadValue](err)
	switch {
	case !ok:
		return err
	case bad.Index == ResultIndex:
		return Within(bad.Err, fn.title()+": result")
	case fn.Method && bad.Index == 0:
		return fault.New(fault.Argument, "%s is a method; call it on its object, as in x%s`%s`(...)",
			fn.title(), f.Instance().Dialect.MethodCall, fn.Name.Snake)
	}
	call := fmt.Sprintf("%s: argument %d", fn.title(), bad.Index+1-fn.receivers())
	if bad.Index < len(fn.Params) && fn.Params[bad.Index].Name.Snake != "" {
		call += " (`" + fn.Params[bad.Index].Name.Snake + "`)"
	}
	err = Within(bad.Err, call)
	if known, ok := err.(*fault.Error); ok {
		known.Call = call + ": " // Within has made a copy
	}
	return err
}

// Class is a kind of Go object that scripts hold by reference.
type Class struct {
	Name, Doc  string
	Methods    []*Function
	Properties []*Property
	// Item and Next are set for an iterator. Next returns io.EOF at the end.
	Item *Shape
	Next func(Frame, *Object) (Value, error)
	// NextText is the fast path for an iterator of plain text, which needs no frame.
	NextText func(self any) (string, error)
	// Pairs says that each item is a list of a key and a value, which Lua's for loop takes apart.
	Pairs bool
	// Call is set for a host's sequence, which a script can also call as a function. Such a class has no
	// method but close.
	Call *Function
	// Operators are named as the keys of [Operators]. The object may be any of their arguments.
	Operators []*Function
	// Summary, if set, gives the text that a prompt shows for an object.
	Summary func(f Frame, self any) (Value, error)
	// Serial says that an object takes one Go call at a time, and that those calls run a callback only
	// through [Object.Lend].
	Serial bool
	// Lasting says that the VM itself holds the object, so that no garbage collection can release it.
	Lasting bool
	// Copied says that an object is a copy of a struct in a field's map or slice, which a change must replace.
	Copied bool
	// Value is set if the class's objects never change, so that hosts may pass them as plain values.
	Value *ValueType
}

// PrintsSummary reports whether printing an object shows its summary. It does for a value, which is its contents.
func (c *Class) PrintsSummary() bool { return c.Value != nil && c.Summary != nil }

// Operators holds Lua's arithmetic operators, by the names of their metamethods without the underscores.
var Operators = map[string]struct {
	Symbol   string
	Operands int
}{
	"add": {"+", 2}, "sub": {"-", 2}, "mul": {"*", 2}, "div": {"/", 2}, "mod": {"%", 2}, "pow": {"^", 2},
	"unm": {"-", 1},
}

// Summarize gives the text that a prompt shows for v, or "" unless it is an object that has one.
func Summarize(f Frame, v Value) (text string, err error) {
	object := f.Object(v)
	if object == nil || object.Class.Summary == nil {
		return "", nil
	}
	defer func() {
		if recovered := recover(); recovered != nil {
			err = Panicked(recovered)
		}
	}()
	if err := f.Instance().awaitFree(object); err != nil {
		return "", err
	}
	summary, err := object.Class.Summary(f, object.Self)
	if err != nil {
		return "", err
	}
	return ReadText(f, summary)
}

// Property is a field of a host's struct, which scripts read and write in place.
type Property struct {
	Name Name
	Get  func(f Frame, self any) (Value, error)
	Set  func(f Frame, self any, value Value) error
	// Reread and Edit are set unless the field is a scalar. Reread is Get for a script that makes a View of the result.
	// held says that the script still has the last such copy, with all its edits. Reread then returns nil, unless Go
	// has changed the field since.
	Reread func(f Frame, self any, held bool) (Value, error)
	// Edit returns a list of the new values, as Get would give them.
	Edit func(f Frame, self any, edit Edit) (Value, error)
}

// Property finds a property by the language's spelling of its name.
func (c *Class) Property(d *Dialect, name string) *Property {
	for _, property := range c.Properties {
		if d.Spell(property.Name) == name {
			return property
		}
	}
	return nil
}

// NoProperty is the error for assigning to a name that Property does not find.
func (c *Class) NoProperty(d *Dialect, name string) error {
	names := make([]string, len(c.Properties))
	for i, property := range c.Properties {
		names[i] = d.Spell(property.Name)
	}
	return Unknown("field", name, names)
}
