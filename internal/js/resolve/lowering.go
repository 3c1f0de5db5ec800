// Package resolve has the rules of JavaScript's modules that need no VM: what a package.json exports, which files are
// ES modules, and how a module that was lowered to CommonJS is linked. It also holds the types that jsvm and its
// transform share, so that neither imports the other.
package resolve

import "github.com/sennit/sennit/runtime/script"

// Role is how a source is run.
type Role int

// The roles. All but Module may use await at the top level.
const (
	RoleModule  Role = iota // loaded by require or import
	RoleEntry               // given to Run
	RoleSnippet             // given to Eval or Show, for its value
)

// Source is a script to be lowered.
type Source struct {
	Name, Text string
	Role       Role
	// IsModule says that its ending or its package makes it an ES module, whatever its syntax.
	IsModule bool
}

// IsKnownModule also goes by the ending, for a source whose package has not been looked at.
func (s Source) IsKnownModule() bool { return IsModule(s.Name, func() bool { return s.IsModule }) }

// In lowered code, a call of require stands for an import statement. These variables hold the rest.
const (
	RequireName = "__sennitRequire" // the require that the script itself names
	MetaName    = "__sennitMeta"    // import.meta
	ImportName  = "__sennitImport"  // import()
	// KeptImportsName is declared by the statement that makes globals of a snippet's imports.
	KeptImportsName = "__imports"
)

// Lowered is the body of a CommonJS module.
type Lowered struct {
	Text string
	// Async says that it must be the body of an async function.
	Async bool
	// Map is a source map, in which the script is the source called Origin.
	Map    []byte
	Origin string
}

// Transform lowers a script to what goja runs.
type Transform func(Source) (Lowered, *script.Error)
