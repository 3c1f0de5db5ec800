package interp

import lua "github.com/yuin/gopher-lua"

// Site is what package compile knows about a node of the syntax tree, and the engine's compiler would lose. The node is
// given the position of its site as its line, so each instruction comes back with that.
type Site struct {
	Line int
	// Scope is the innermost local there.
	Scope *Local
	Role  Role
	// Operand marks a literal or a local whose only use is as an operand of one later instruction. It need not be
	// loaded into a register first.
	Operand bool
	// Constant is the value of a literal, or the name of a global or of a called function.
	Constant lua.LValue
	// Items and Fields count the parts of a constructor. In the key of one of its fields, Items counts the list items
	// up to there.
	Items, Fields int
	// Upvalue is the position of one among its function's, and Closure is the function of a closure.
	Upvalue int
	Closure *Proto
	// Destination is where a break, a goto or the end of a block leads. It has only a Scope, which may be set after the
	// jump is seen.
	Destination *Site
}

// Role says what a node stands for, where its instructions do not.
type Role uint8

// All literals, globals, upvalues and closures are compiled as one and the same global.
const (
	Plain Role = iota
	Literal
	UpvalueUse
	NewClosure
	// ItemKey is the key that a constructor's list item has been given.
	ItemKey
	// FieldKey is the key in a constructor whose keys are all different names.
	FieldKey
	// ComputedKey wraps any other key in a constructor, as the operand of a "not".
	ComputedKey
	// Filler does nothing, except that with a Destination it closes the upvalues of the locals that are not in scope
	// there.
	Filler
	// Jump is a break or goto, before which the compiler closes the wrong upvalues.
	Jump
)

// Local is a local variable, and a link in the list of those that are in scope.
type Local struct {
	Name     string
	Register int
	Outer    *Local
	// Captured is set if an inner function uses the variable.
	Captured bool
	// Hidden marks a temporary that the source does not have.
	Hidden bool
}

// at returns the local of a scope that is in a register, or nil.
func (l *Local) at(register int) *Local {
	for l != nil && l.Register > register {
		l = l.Outer
	}
	if l == nil || l.Register != register {
		return nil
	}
	return l
}
