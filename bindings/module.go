// Package bindings declares a Go function once, for both Lua and JavaScript:
//
//	split := bindings.Func2("split", "Cuts s at each delim.", text.Split,
//		bindings.String.Arg("s"), bindings.String.Arg("delim"), bindings.Strings)
//	module := bindings.NewModule("words", "Word tools.", split)
//
// Names are given in snake_case, which JavaScript sees as camelCase. A declaration
// holds no state, so one module serves any number of VMs. A malformed declaration
// is a bug in the program, and panics.
package bindings

import "github.com/sennit/sennit/internal/bridge"

// Member is a function or a constant of a module, or a method, an operator or the summary of a handle.
type Member struct {
	function *bridge.Function
	constant *bridge.Constant
	operator *bridge.Function
	summary  *summary
}

// Const declares a value that a module holds.
func Const[T any](name, doc string, t Type[T], x T) Member {
	bridge.MustBeIdentifier(name)
	write := func(f frame) (value, error) { return t.write(f, x) }
	return Member{constant: &bridge.Constant{Name: bridge.NameOf(name), Doc: doc, Shape: t.shape, Make: write}}
}

// Example gives a function the arguments of a sample call, as JSON values with
// commas between them. Help shows the call in each language. Where the function takes a
// handle, give the call that makes one, as in {"floats.stats": []}.
func (m Member) Example(arguments string) Member {
	function := *m.function
	function.Example = arguments
	return Member{function: &function}
}

// ExampleOn gives a method's example a handle of its own, as a call written for [Member.Example].
// Without it, the example is called on the result of the first example that gives such a handle.
func (m Member) ExampleOn(receiver string) Member {
	function := *m.function
	function.ExampleReceiver = receiver
	return Member{function: &function}
}

// Module is a named set of functions. Lua loads it as "sennit.NAME" and
// JavaScript as "sennit/NAME"; it is also the field NAME of "sennit".
type Module bridge.ModuleRef

// NewModule declares a module.
func NewModule(name, doc string, members ...Member) Module {
	bridge.MustBeIdentifier(name)
	module := &bridge.Module{Name: name, Doc: doc}
	taken := map[string]bool{}
	for _, member := range members {
		var memberName bridge.Name
		switch {
		case member.function != nil:
			function := *member.function
			function.Owner, memberName = name, function.Name
			module.Functions = append(module.Functions, &function)
		case member.constant != nil:
			memberName = member.constant.Name
			module.Constants = append(module.Constants, member.constant)
		default:
			panic("bindings: each member of the module " + name + " must be a function or a constant")
		}
		if taken[memberName.Camel] {
			panic("bindings: " + name + "." + memberName.Snake + " is declared twice")
		}
		taken[memberName.Camel] = true
	}
	return Module(module.Ref())
}

// Name returns the name that the module was declared with.
func (m Module) Name() string { return bridge.ModuleRef(m).Module().Name }
