package compile

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The compiler takes 15 KB for each function, and keeps that until the whole chunk is done. So each function is
// compiled by itself, as a chunk whose first locals are its parameters. The compiler then sees no closure and no
// upvalue, and so makes none of these mistakes:
//
//   - It treats local f = function() ... end as local function f, so that a wrapper calls itself and not the outer f.
//   - Its break leaves the upvalues of inner blocks open, and its goto closes all of its function's.

// function is the state of the function that is being walked.
type function struct {
	interp.Definition
	outer *function
	sites []*interp.Site
	// scope is the innermost local, whose registers are those that the compiler will choose.
	scope *interp.Local
	// upvalues has the position of each among Captures.
	upvalues map[*interp.Local]int
	block    *block
	// afterLoop is where a break leads.
	afterLoop *interp.Site
	// labelCount and spans tell whether the compiler can encode the function's jumps.
	labelCount int
	spans      []span
}

func (w *walker) closure(e *ast.FunctionExpr) ast.Expr {
	definition := interp.Definition{
		Line: e.Line(), LastLine: lastLine(e), Parameters: len(e.ParList.Names), ImpliesSelf: e == w.method,
		IsVararg: e.ParList.HasVargs, NeedsArg: e.ParList.HasVargs,
	}
	if e.Line() > 0 { // a prompt adds functions of its own, which have none
		w.functions++
		definition.Number = w.functions
	}
	locals := e.ParList.Names
	if e.ParList.HasVargs {
		locals = append(locals, "arg")
	}
	proto := w.compile(definition, locals, e.Stmts)
	e.Stmts = nil
	site := interp.Site{Line: proto.LastLine, Role: interp.NewClosure, Closure: proto}
	return place(w, &ast.IdentExpr{Value: anyGlobal}, site)
}

func (w *walker) compile(definition interp.Definition, locals []string, body []ast.Stmt) *interp.Proto {
	f := &function{Definition: definition, outer: w.function}
	f.Source, w.function = w.source, f
	w.newSite(interp.Site{Line: f.Line}) // the compiler gives the errors of a whole function line 0
	w.beginBlock()
	stmts := []ast.Stmt{place(w, &ast.LocalAssignStmt{Names: locals}, interp.Site{Line: f.Line, Role: interp.Filler})}
	for _, name := range locals {
		w.declare(f.Line, name)
	}
	stmts = append(stmts, w.statements(body, true)...)

	// The compiler puts the final return on the line after that of the last statement's end.
	last := stmts[len(stmts)-1]
	f.sites = append(f.sites, f.sites[max(last.Line(), last.LastLine())])
	last.SetLastLine(w.newSite(interp.Site{Line: max(f.LastLine, w.line)}) - 1)
	w.endBlock()
	w.function = f.outer

	compiled, err := lua.Compile(stmts, w.source.Name)
	if refusal, ok := err.(*lua.CompileError); ok {
		refuse(max(f.sites[refusal.Line].Line, 1), "%s", strings.Replace(refusal.Message, engineTooLong, tooLong, 1))
	}
	f.checkSpans(compiled)
	return interp.Translate(compiled, f.Definition, f.sites)
}

// upvalue returns the position of a local of an outer function among the upvalues of f.
func (f *function) upvalue(of *binding) int {
	position, known := f.upvalues[of.local]
	if known {
		return position
	} else if len(f.Captures) == interp.MaxUpvalues {
		refuse(f.Line, "too many upvalues: a function can have %d; keep some in a table", interp.MaxUpvalues)
	} else if f.upvalues == nil {
		f.upvalues = map[*interp.Local]int{}
	}
	capture := interp.Capture{Name: of.local.Name, Index: uint16(of.local.Register), IsRegister: f.outer == of.owner}
	if !capture.IsRegister {
		capture.Index = uint16(f.outer.upvalue(of))
	}
	f.upvalues[of.local], of.local.Captured = len(f.Captures), true
	f.Captures = append(f.Captures, capture)
	return len(f.Captures) - 1
}

// closing returns a statement that closes the upvalues of the locals which are in scope here and not at a destination.
func (w *walker) closing(line int, destination *interp.Site) ast.Stmt {
	filler := func(to *interp.Site) ast.Expr {
		return place(w, &ast.IdentExpr{Value: anyGlobal}, interp.Site{Line: line, Role: interp.Filler, Destination: to})
	}
	assignment := &ast.AssignStmt{Lhs: []ast.Expr{filler(nil)}, Rhs: []ast.Expr{filler(destination)}}
	return place(w, assignment, interp.Site{Line: line})
}

// hasCaptured reports whether a closure shares a local of the current block.
func (f *function) hasCaptured() bool {
	for local := f.scope; local != f.block.scope; local = local.Outer {
		if local.Captured {
			return true
		}
	}
	return false
}

// closed walks the statements of the current block, and then closes its upvalues. A goto may jump past a declaration
// only to a label at the end of the block, so the statements before such labels become a block of their own.
func (w *walker) closed(stmts []ast.Stmt) []ast.Stmt {
	stmts = w.statements(stmts, true)
	if !w.function.hasCaptured() {
		return stmts
	} else if first := firstOfLastLabels(stmts); first < len(stmts) {
		before := place(w, &ast.DoBlockStmt{Stmts: stmts[:first:first]}, interp.Site{Line: w.line})
		stmts = append([]ast.Stmt{before}, stmts[first:]...)
	}
	return append(stmts, w.closing(w.line, &interp.Site{Scope: w.function.block.scope}))
}
