package describe

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

//go:embed globals.d.ts
var globalDeclarations string

const sharedTypeScript = `  export type Bytes = string | ArrayBufferView | ArrayBuffer;
  export type Vector = Float64Array | Float32Array;
  /** What the modules throw. */
  export interface SennitError extends Error {
    code: string;
    path?: string;
    line?: number;
    column?: number;
    offset?: number;
  }
`

type tsWriter struct {
	typeWriter
	out *strings.Builder
}

const typeScriptHeader = `// Generated from Sennit's declarations. Needs TypeScript 5.6 or later.
/// <reference lib="esnext.disposable" />

`

func typeScript(modules []*bridge.Module, host *Host) string {
	globals := globalDeclarations
	if host != nil {
		globals = host.withoutReplaced(globals)
	}
	var out strings.Builder
	out.WriteString(typeScriptHeader + globals + "\ndeclare module \"sennit\" {\n")
	for _, module := range modules {
		fmt.Fprintf(&out, "  export * as %s from \"sennit/%[1]s\";\n", module.Name)
	}
	out.WriteString(sharedTypeScript + "}\n")
	for _, module := range modules {
		w := tsWriter{typeWriter{Language: JavaScript}, &out}
		w.module(module)
	}
	if host != nil {
		host.typeScript(&out, modules)
	}
	return out.String()
}

func (w *tsWriter) line(depth int, doc, text string) {
	indent := strings.Repeat("  ", depth)
	if doc != "" {
		w.out.WriteString(indent + "/** " + w.comment(doc) + " */\n")
	}
	w.out.WriteString(indent + text + "\n")
}

func (w *tsWriter) module(module *bridge.Module) {
	w.out.WriteByte('\n')
	w.line(0, module.Doc, `declare module "sennit/`+module.Name+`" {`)
	w.line(1, "", `import type { Bytes, Vector } from "sennit";`)
	var exports []string
	export := func(name bridge.Name) string {
		exports = append(exports, w.variable(name)+" as "+w.spell(name))
		return w.variable(name)
	}
	for _, function := range module.Functions {
		name := export(function.Name)
		if overload, ok := w.overload(function); ok {
			w.line(1, function.Doc, "function "+name+overload+";")
		}
		w.line(1, function.Doc, "function "+name+w.signature(function)+";")
	}
	for _, constant := range module.Constants {
		w.line(1, constant.Doc, "const "+export(constant.Name)+": "+w.typeOf(constant.Shape, toScript)+";")
	}
	w.line(1, "", "export { "+strings.Join(exports, ", ")+" };")
	w.eachNamed(w.namedType)
	w.line(0, "", "}")
}

// overload returns the signature for when an option changes the result's type.
func (w *tsWriter) overload(function *bridge.Function) (string, bool) {
	result := function.Result
	params := slices.Clone(scriptParams(function))
	last := len(params) - 1
	if result.Option == "" || last < 0 || params[last].Shape.Form != bridge.FormOptions {
		return "", false
	}
	params[last].Optional = false
	list := fmt.Sprintf("%s & { %s: %s }", w.parameters(params, fromScript), bridge.CamelCase(result.Option),
		w.quote(result.Word))
	w.second = true
	defer func() { w.second = false }()
	return "(" + list + "): " + w.typeOf(callResult(function), toScript), true
}

func (w *tsWriter) namedType(named namedType) {
	name, class := strings.TrimPrefix(named.name, w.prefix), named.shape.Class
	switch {
	case named.shape.Form == bridge.FormAlias:
		w.line(1, "", "export type "+name+" = "+w.typeOf(named.shape.Item, named.direction)+";")
		return
	case class == nil:
		w.line(1, "", "export interface "+name+" {")
	case class.Item == nil:
		w.line(1, class.Doc, "export interface "+name+" {")
	default:
		item := w.typeOf(class.Item, toScript)
		w.line(1, class.Doc, "export interface "+name+" extends IteratorObject<"+item+", undefined> {")
	}
	for _, field := range named.shape.Fields {
		w.field(field, named.direction)
	}
	if class != nil {
		w.methods(class)
	}
	w.line(1, "", "}")
}

func (w *tsWriter) field(field bridge.Field, d direction) {
	key := w.key(field.Name)
	mark, typeName := w.fieldType(field, d)
	if field.Assigned == nil || w.typeOf(field.Assigned, fromScript) == typeName {
		w.line(2, field.Doc, key+mark+": "+typeName+";")
		return
	}
	w.line(2, field.Doc, "get "+key+"(): "+typeName+";")
	w.line(2, field.Doc, "set "+key+"(value: "+w.typeOf(field.Assigned, fromScript)+");")
}

func (w *tsWriter) methods(class *bridge.Class) {
	for _, method := range class.Methods {
		w.line(2, method.Doc, w.quote(w.spell(method.Name))+w.signature(method)+";")
	}
	if w.isHost() {
		// Without this, any value would pass for a handle that shows no members.
		w.line(2, "", "readonly [Symbol.toStringTag]: "+w.quote(class.Name)+";")
	}
	// The order is that of the JavaScript adapter, which disposes of a handle with abort if it has one, and else with
	// close.
	for _, name := range []string{"abort", "close"} {
		if slices.ContainsFunc(class.Methods, func(method *bridge.Function) bool { return method.Name.Camel == name }) {
			w.line(2, "Calls `"+name+"`, at the end of a `using` block.", "[Symbol.dispose](): void;")
			return
		}
	}
}
