package describe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

// Host is what a program adds to the modules. In both languages its types are named Host.NAME.
type Host struct {
	// Globals are values that go to a script.
	Globals []bridge.Field
	// Hooks are callbacks that come from a script.
	Hooks []bridge.Field
	// ModuleGlobals names the modules that are globals too.
	ModuleGlobals []string
}

const (
	hostPrefix = "Host."
	hooksDoc   = "The functions that a plugin may export."
)

func hostTypes(l Language, modules []*bridge.Module) typeWriter {
	// This unused entry reserves the name, so that a host's own type cannot take it.
	hooks := namedType{name: hostPrefix + "Hooks"}
	return typeWriter{Language: l, prefix: hostPrefix, named: []namedType{hooks}, visited: 1, modules: modules}
}

// moduleType names a value type as its module's stub does, or gives "" if that is not among the stubs.
func (w *typeWriter) moduleType(class *bridge.Class) string {
	declares := func(module *bridge.Module) bool { return module.Name == class.Value.Module && module.GivesWay }
	if class.Value == nil || !slices.ContainsFunc(w.modules, declares) {
		return ""
	}
	return w.pick("sennit."+class.Value.Module, `import("sennit/`+class.Value.Module+`")`) + "." + class.Name
}

func (h *Host) lua(modules []*bridge.Module) string {
	w := luaWriter{typeWriter: hostTypes(Lua, modules)}
	w.out.WriteString("---@meta _\n")
	w.describe(hooksDoc)
	w.out.WriteString("---@class Host.Hooks\n")
	for _, hook := range h.Hooks {
		w.member(hook, fromScript)
	}
	for _, global := range h.Globals {
		w.out.WriteString("\n---@type " + w.typeOf(global.Shape, toScript) + "\n")
		w.out.WriteString(luaGlobal(global.Name.Snake) + " = nil\n")
	}
	for _, name := range h.ModuleGlobals {
		w.out.WriteString("\n" + luaGlobal(name) + ` = require("sennit.` + name + "\")\n")
	}
	w.eachNamed(w.namedType)
	return w.out.String()
}

func luaGlobal(name string) string {
	if Lua.isVariable(name) {
		return name
	}
	return "_G[" + Lua.quote(name) + "]"
}

func (h *Host) typeScript(out *strings.Builder, modules []*bridge.Module) {
	w := tsWriter{hostTypes(JavaScript, modules), out}
	declare := func(name, typeName string) {
		if w.isVariable(name) {
			w.line(0, "", "declare var "+name+": "+typeName+";")
		} else {
			w.line(0, "", "// TypeScript cannot declare the global "+w.quote(name)+".")
		}
	}
	out.WriteByte('\n')
	for _, global := range h.Globals {
		declare(global.Name.Camel, w.typeOf(global.Shape, toScript))
	}
	for _, name := range h.ModuleGlobals {
		declare(name, `typeof import("sennit/`+name+`")`)
	}
	w.line(0, "", "\ndeclare namespace Host {")
	w.line(1, hooksDoc, "export interface Hooks {")
	for _, hook := range h.Hooks {
		// They are not optional here, so that Hooks["name"] is the type of a function.
		w.line(2, hook.Doc, w.key(hook.Name)+": "+w.typeOf(hook.Shape, fromScript)+";")
	}
	w.line(1, "", "}")
	w.eachNamed(w.namedType)
	w.line(0, "", "}")
}

// globalDeclaration matches a statement of globals.d.ts that declares a value, with its further lines.
var globalDeclaration = regexp.MustCompile(`(?m)^declare \w+ (\w+).*\n(?:[ )}].*\n)*`)

// withoutReplaced drops the standard globals that the host's own replace, as they do when a script runs.
func (h *Host) withoutReplaced(declarations string) string {
	return globalDeclaration.ReplaceAllStringFunc(declarations, func(statement string) string {
		name := globalDeclaration.FindStringSubmatch(statement)[1]
		if slices.ContainsFunc(h.Globals, func(global bridge.Field) bool { return global.Name.Camel == name }) {
			return ""
		}
		return statement
	})
}
