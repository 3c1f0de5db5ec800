package jsvm

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/resolve"
)

// This file loads, links and runs ES modules, in the phases of https://tc39.es/ecma262/#sec-cyclic-module-records.

// moduleState is how far a record has come.
type moduleState int

const (
	loading    moduleState = iota // its graph is not yet whole
	linked                        // its names are matched, and its body waits
	evaluating                    // its body, or another of its cycle, is running
	evaluated                     // it has ended, perhaps with a failure
)

// recordKey identifies a module. For a file, it has the name, and the query and fragment with which it was imported. A
// built-in module has its name in suffix.
type recordKey struct{ name, suffix string }

// record is a module that has been imported, or that has import or export statements of its own.
type record struct {
	key     recordKey
	at      location
	state   moduleState
	failure goja.Value
	// code is nil for JSON, a built-in module and one that require had loaded. module is nil until it has run.
	code           *code
	module, parent *goja.Object

	// These are for a file with import or export statements.
	imports []*edge
	resume  func() error
	getters *goja.Object
	// namespace is set if the statements say all that it exports. Otherwise module.exports does, once it has run.
	namespace *goja.Object
	// providers has the modules that offer each name through "export *".
	providers map[string][]*record
	// awaited has the CommonJS modules behind an "export *" that had not run when providers was made.
	awaited []*record
	suspension

	// These are for a module that has no namespace field. exports is module.exports as it was at the module's end.
	exports goja.Value
	views   map[viewKind]*view
	// whenSettled holds the functions to call when the module has run.
	whenSettled []func()
	// index is its position in graph.stack, and lowest is the least such position that its imports lead back to. They
	// find cycles, as in Tarjan's algorithm.
	index, lowest int
}

// edge is one request of a module.
type edge struct {
	resolve.Request
	from, to *record
	// names is the object through which the importer reads.
	names *goja.Object
	// isChecked says that each name has been found.
	isChecked bool
}

// graph holds a machine's records.
type graph struct {
	records map[recordKey]*record
	// staged has the records that are loading. No script runs meanwhile, and if the load fails they are forgotten.
	staged map[recordKey]*record
	// stagedOrder has the same records, with each after those that it imports.
	stagedOrder []*record
	// stack has the modules that are running, or that wait for the rest of their cycle.
	stack []*record
	// waitersMade numbers the waiters.
	waitersMade int
}

// hasStatements reports whether the module has import or export statements.
func (r *record) hasStatements() bool { return r.code != nil && r.code.linkage != nil }

// isEvicted reports whether a script has deleted a finished module from require.cache, so that it must load afresh. As
// in Node, that has no effect on a file whose name or package makes it an ES module.
func (m *machine) isEvicted(r *record) bool {
	cached, _ := m.cache().Get(r.key.name).(*goja.Object)
	return cached != r.module && r.state == evaluated && !m.isModule(r.at)
}

func (g *graph) startLoading() { g.staged, g.stagedOrder = map[recordKey]*record{}, nil }

// loadRecord readies a module and all that it imports, and runs none of them.
func (m *machine) loadRecord(at location, suffix string, parent *goja.Object) *record {
	key := recordKey{m.filename(at), suffix}
	if at.isBuiltin() {
		key = recordKey{suffix: strings.TrimPrefix(at.name, "node:")}
		if m.binding.Require(at.name) == nil {
			key.suffix = "node:" + key.suffix
		}
	}
	if r := cmp.Or(m.records[key], m.staged[key]); r != nil {
		return r
	}
	r := &record{key: key, at: at, parent: parent}
	_, isCached := m.cache().Get(key.name).(*goja.Object)
	switch plain := m.records[recordKey{name: key.name}]; {
	case at.isBuiltin():
		r.module, r.state = m.vm.NewObject(), evaluated
		realm.Must(r.module.Set("exports", m.loadBuiltin(at.name)))
	case isJSON(at) && suffix != "":
		r.module, r.state = m.vm.NewObject(), evaluated
		realm.Must(r.module.Set("exports", m.parseJSON(at)))
	case isJSON(at):
		r.module, r.state = m.load(at, parent), evaluated
	case !isCached || plain != nil && plain.hasStatements():
		r.code = m.compileFile(at)
	}
	m.stage(r)
	return r
}

// stage runs the part of a module that declares its functions and loads its imports.
func (m *machine) stage(r *record) {
	m.staged[r.key] = r
	if r.hasStatements() {
		r.module = m.newModule(r.at, m.orStandIn(r.parent))
		started, err := m.execute(r.code, r)
		realm.Must(err)
		if r.code.async {
			r.resume = m.asyncBody(r, started)
		} else {
			next := m.stepperOf(started)
			_, err = next()
			realm.Must(err)
			r.resume = func() error { return m.runBody(r, next) }
		}
	}
	m.stagedOrder = append(m.stagedOrder, r)
}

// newLinkHook makes the function that a module's rewritten statements call.
func (m *machine) newLinkHook(r *record) goja.Value {
	if !mayExportAsCommonJS(r.code) {
		r.namespace = m.newNamespace()
	}
	return m.binding.Native("import", func(call goja.FunctionCall) goja.Value {
		argument := call.Argument(1)
		switch resolve.Step(call.Argument(0).ToInteger()) {
		case resolve.Export:
			r.getters = argument.ToObject(m.vm)
		case resolve.Load:
			e := m.loadEdge(r, r.code.linkage.Requests[len(r.imports)])
			r.imports = append(r.imports, e)
			return e.names
		case resolve.Wait:
			if r.importsDone == nil {
				r.importsDone = m.whenFinished(r, r.imports...)
			}
			return realm.OrUndefined(r.importsDone)
		case resolve.Link:
			if r.code.async && r.code.imported {
				return m.holdBody(r)
			}
			m.stagedOrder = append(m.stagedOrder, r)
			m.link()
			m.push(r)
		case resolve.Run:
			e := r.imports[argument.ToInteger()]
			m.evaluate(e.to)
			if e.to.state == evaluating && e.to.hasStatements() {
				r.lowest = min(r.lowest, e.to.lowest)
			}
			m.checkNames(e)
			if e == r.imports[len(r.imports)-1] { // a later import may have run what an earlier one waited for
				m.checkImports(r)
			}
		}
		return goja.Undefined()
	})
}

// link matches the names of the staged modules, and keeps the modules if all are found.
func (m *machine) link() {
	loaded := m.stagedOrder
	for _, r := range loaded {
		m.fillNamespace(r)
	}
	m.checkImports(loaded...)
	if m.records == nil {
		m.records = map[recordKey]*record{}
	}
	m.staged, m.stagedOrder = nil, nil
	for _, r := range loaded {
		r.state = max(r.state, linked)
		if r.key == (recordKey{}) { // a snippet, which nothing can import
			continue
		}
		m.records[r.key] = r
		if r.hasStatements() && r.key.suffix == "" {
			realm.Must(m.cache().Set(r.key.name, r.module))
		}
	}
	for _, r := range loaded {
		for _, e := range r.imports {
			m.bindNames(e)
		}
		m.awaitStars(r)
	}
}

// evaluate runs a module once. A failure is thrown again at each later import.
func (m *machine) evaluate(r *record) {
	if r.state == linked {
		realm.Must(m.track(r, func() error {
			if r.hasStatements() {
				m.push(r)
				return r.resume()
			}
			r.state = evaluating
			r.module = m.loadCommonJS(r.at, r.code, r.parent)
			return nil
		}))
	}
	if failure := r.cycleFailure(); failure != nil {
		panic(failure)
	}
}

func (g *graph) push(r *record) {
	r.state, r.index, r.lowest = evaluating, len(g.stack), len(g.stack)
	g.stack = append(g.stack, r)
}

// track records how a module's body ends. The modules of a cycle end together, as in ECMA-262's
// InnerModuleEvaluation, so that none counts as loaded if another fails.
func (m *machine) track(r *record, body func() error) (err error) {
	height, wasStopped := len(m.stack), true
	defer func() {
		if wasStopped {
			m.forgetUnfinished(height)
		}
	}()
	if thrown := m.vm.Try(func() {
		if err = body(); err == nil && r.lowest == r.index {
			m.checkImports(m.stack[height:]...) // in a cycle, a body can run before the CommonJS that it needs
		}
	}); thrown != nil {
		err = thrown
	}
	thrown, hasThrown := errors.AsType[*goja.Exception](err)
	if wasStopped = err != nil && !hasThrown; wasStopped {
		return err
	}
	ended := []*record{r}
	switch {
	case !r.hasStatements():
	case hasThrown || r.lowest == r.index:
		ended, m.stack = slices.Clone(m.stack[height:]), slices.Delete(m.stack, height, len(m.stack))
	default:
		ended = nil
	}
	for _, member := range ended {
		member.state, member.resume, member.cycleRoot = evaluated, nil, r
		if hasThrown {
			member.failure, member.whenSettled = thrown.Value(), nil
		}
	}
	if !r.isWaiting {
		r.settle(!hasThrown)
	}
	return err
}

// settle marks the end of a module's body.
func (r *record) settle(isLoaded bool) {
	if r.module != nil && r.hasStatements() {
		_ = r.module.Set("loaded", isLoaded) // a script may have frozen it
	}
	waiting := r.whenSettled
	r.whenSettled = nil
	for _, notify := range waiting {
		notify()
	}
}

// forgetUnfinished drops the modules that had not finished when a deadline or a stack overflow ended the call. That is
// no fault of theirs, so a later call may load them again.
func (m *machine) forgetUnfinished(height int) {
	m.stack = slices.Delete(m.stack, min(height, len(m.stack)), len(m.stack))
	m.forget(func(r *record) bool { return r.state != evaluated })
}

func (m *machine) forget(isDropped func(*record) bool) {
	maps.DeleteFunc(m.records, func(key recordKey, r *record) bool {
		if isDropped(r) && r.hasStatements() && !r.code.entry {
			_ = m.cache().Delete(key.name) // a script may have frozen the cache
		}
		return isDropped(r)
	})
}

// executeRoot runs an entry or a snippet.
func (m *machine) executeRoot(c *code, at location, module *goja.Object) (value goja.Value, err error) {
	r := &record{at: at, code: c, module: module}
	if c.entry {
		r.key.name = m.filename(at)
		delete(m.records, r.key)
	}
	if c.linkage == nil {
		if value, err = m.execute(c, r); c.entry {
			_ = module.Set("loaded", true) // a script may have frozen it
		}
		return value, err
	}
	m.startLoading()
	m.staged[r.key] = r
	err = m.track(r, func() (err error) {
		if value, err = m.execute(c, r); err == nil && !c.async {
			value, err = m.runGenerator(r, m.stepperOf(value))
		}
		return err
	})
	return value, err
}
