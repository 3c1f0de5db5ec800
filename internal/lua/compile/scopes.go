package compile

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// maxLocals is the limit of both Lua and the engine's compiler.
const maxLocals = 200

func (f *function) registers() int {
	if f.scope == nil {
		return 0
	}
	return f.scope.Register + 1
}

// binding is a local that a name stands for, and the one that it hides.
type binding struct {
	local  *interp.Local
	owner  *function
	hidden *binding
}

func (w *walker) declare(line int, name string) *interp.Local {
	f := w.function
	if f.registers() == maxLocals {
		refuse(line, "too many local variables: a function can have %d; keep some in a table", maxLocals)
	}
	f.scope = &interp.Local{Name: name, Register: f.registers(), Outer: f.scope}
	w.names[name] = &binding{f.scope, f, w.names[name]}
	return f.scope
}

func (w *walker) endScope(outer *interp.Local) {
	for f := w.function; f.scope != outer; f.scope = f.scope.Outer {
		w.names[f.scope.Name] = w.names[f.scope.Name].hidden
	}
}

// isLocal reports whether an expression is a local of the current function.
func (w *walker) isLocal(expr ast.Expr) bool {
	name, ok := expr.(*ast.IdentExpr)
	return ok && w.names[name.Value] != nil && w.names[name.Value].owner == w.function
}

// block has the labels of a block, and the gotos in it that wait for a later one:
// https://www.lua.org/manual/5.2/manual.html#3.3.4
type block struct {
	outer *block
	// scope is that at the block's start.
	scope   *interp.Local
	labels  map[string]*label
	waiting map[string][]jump
}

// label has the number of the first site after it.
type label struct {
	line, site int
	scope      *interp.Local
}

// jump is a goto, with the number of the first site after it.
type jump struct {
	line, site int
	// scope is where the goto stands in the block, or where the inner block that has it does.
	scope       *interp.Local
	destination *interp.Site
}

// follow leads a goto back to a label of the current block, or else has it wait there.
func (f *function) follow(label string, j jump) {
	b := f.block
	if found := b.labels[label]; found != nil {
		j.destination.Scope = found.scope
		f.spans = append(f.spans, span{found.line, found.site, j.site})
		return
	} else if b.waiting == nil {
		b.waiting = map[string][]jump{}
	}
	b.waiting[label] = append(b.waiting[label], j)
}

// label notes a label. One at the end of its block is outside the scope of the block's locals.
func (w *walker) label(s *ast.LabelStmt, isLast bool) {
	b, scope := w.function.block, w.function.scope
	if earlier := b.labels[s.Name]; earlier != nil {
		refuse(s.Line(), "label '%s' already defined on line %d", s.Name, earlier.line)
	} else if b.labels == nil {
		b.labels = map[string]*label{}
	}
	b.labels[s.Name] = &label{s.Line(), len(w.function.sites), scope}
	for _, j := range b.waiting[s.Name] {
		if j.scope != scope && !isLast {
			refuse(s.Line(), "<goto %s> at line %d jumps into the scope of local '%s'", s.Name, j.line, scope.Name)
		}
		j.destination.Scope = j.scope
	}
	delete(b.waiting, s.Name)
}

func (w *walker) beginBlock() {
	w.function.block = &block{outer: w.function.block, scope: w.function.scope}
}

func (w *walker) endBlock() {
	b := w.function.block
	w.endScope(b.scope)
	w.function.block = b.outer
	firstLine, firstLabel := 0, ""
	for label, jumps := range b.waiting {
		for _, j := range jumps {
			if j.scope = b.scope; b.outer != nil {
				w.function.follow(label, j)
			} else if firstLabel == "" || j.line < firstLine || j.line == firstLine && label < firstLabel {
				firstLine, firstLabel = j.line, label
			}
		}
	}
	if firstLabel != "" {
		refuse(firstLine, "no visible label '%s' for <goto> at line %d", firstLabel, firstLine)
	}
}
