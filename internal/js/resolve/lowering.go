// Package resolve has the rules of JavaScript's modules that need no VM. To lower a script is to rewrite it as CommonJS
// that goja can run, which package typescript does with esbuild.
//
// The files are:
//
//   - lowering.go has the types that jsvm and the transform share, so that neither imports the other.
//   - names.go says what a request or a file's name means.
//   - manifest.go reads a package.json, and manifest_targets.go applies its exports and imports.
//   - linkage.go splits a lowered ES module into its phases. It uses linkage_scope.go to restore let and const, and
//     statements.go to read import and export statements in the original source.
//   - source_maps.go leads from the lowered text back to the source.
package resolve

import "github.com/sennit/sennit/runtime/script"

// Role is how a source is run.
type Role int

// The roles.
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

// IsKnownModule reports whether the source must be an ES module. It also goes by the file's ending, since IsModule is
// not set for a source whose package has not been looked at.
func (s Source) IsKnownModule() bool { return IsModule(s.Name, func() bool { return s.IsModule }) }

// In lowered code, every call of require comes from an import statement. The script's other ways to load modules are
// renamed to these variables.
const (
	RequireName = "__sennitRequire" // the require that the script itself names
	MetaName    = "__sennitMeta"    // import.meta
	ImportName  = "__sennitImport"  // import()
	// KeptImportsName is declared by the statement that makes globals of a snippet's imports.
	KeptImportsName = "__imports"
)

// AsyncGeneratorsName is a global of jsvm. Lowered code passes each async generator object to its method adoptObject, and
// uses the result.
const AsyncGeneratorsName = "__sennitAsyncGenerators"

// Lowered is the result of a Transform: the body of a CommonJS module.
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
