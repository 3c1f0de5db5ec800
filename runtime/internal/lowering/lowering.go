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

// In lowered code, require is what an import calls. These variables hold the rest.
const (
	RequireName = "__sennitRequire" // the require that the script itself names
	MetaName    = "__sennitMeta"    // import.meta
)

// Result is the body of a CommonJS module.
type Result struct {
	Text string
	// Async says that it must be the body of an async function.
	Async bool
	// HasExports says that the script has export statements, and so its exports are an ES module's.
	HasExports bool
	// Map is a source map, in which the script is the source called Origin.
	Map    []byte
	Origin string
}

// Func lowers a script to what goja runs.
type Func func(Source) (Result, *script.Error)
