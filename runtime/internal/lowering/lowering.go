// Package lowering holds the types that jsvm and its transform share, so that neither imports the other.
package lowering

import "github.com/sennit/sennit/runtime/script"

// Role is how a source is run.
type Role int

// The roles. All but Module may use await at the top level.
const (
	Module  Role = iota // loaded by require or import
	Entry               // given to Run
	Snippet             // given to Eval or Show, for its value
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

// Result is the body of a CommonJS module.
type Result struct {
	Text string
	// Async says that it must be the body of an async function.
	Async bool
	// Map is a source map, in which the script is the source called Origin.
	Map    []byte
	Origin string
}

// Func lowers a script to what goja runs.
type Func func(Source) (Result, *script.Error)
