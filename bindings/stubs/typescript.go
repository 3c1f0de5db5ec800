package stubs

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

func typeScript(modules []*bridge.Module) string {
	var out strings.Builder
	out.WriteString("// Generated from Sennit's declarations. Needs TypeScript 5.6 or later.\n\n" + globalDeclarations + "\ndeclare module \"sennit\" {\n")
	for _, module := range modules {
		fmt.Fprintf(&out, "  export * as %s from \"sennit/%[1]s\";\n", module.Name)
	}
	out.WriteString(sharedTypeScript + "}\n")
	for _, module := range modules {
		w := tsWriter{typeWriter{Language: JavaScript}, &out}
		w.module(module)
	}
	return out.String()
}

func (w *tsWriter) line(depth int, doc, text string) {
	indent := strings.Repeat("  ", depth)
	if doc != "" {
		w.out.WriteString(indent + "/** " + strings.ReplaceAll(w.prose(doc), "*/", `*\/`) + " */\n")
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

// overload gives the signature for when an option changes the result's type.
func (w *tsWriter) overload(function *bridge.Function) (string, bool) {
	result := function.Result
	params := slices.Clone(scriptParams(function))
	last := len(params) - 1
	if result.Option == "" || last < 0 || params[last].Shape.Form != bridge.FormOptions {
		return "", false
	}
	params[last].Optional = false
	list := fmt.Sprintf("%s & { %s: %s }", w.parameters(params, fromScript), bridge.CamelCase(result.Option), w.quote(result.Word))
	w.second = true
	defer func() { w.second = false }()
	return "(" + list + "): " + w.typeOf(function.Result, toScript), true
}

func (w *tsWriter) namedType(named namedType) {
	class := named.shape.Class
	switch {
	case class == nil:
		w.line(1, "", "export interface "+named.name+" {")
	case class.Item == nil:
		w.line(1, class.Doc, "export interface "+named.name+" {")
	default:
		w.line(1, class.Doc, "export interface "+named.name+" extends IteratorObject<"+w.typeOf(class.Item, toScript)+", undefined> {")
	}
	for _, field := range named.shape.Fields {
		w.line(2, field.Doc, w.field(w.spell(field.Name), field, named.direction)+";")
	}
	if class != nil {
		for _, method := range class.Methods {
			w.line(2, method.Doc, w.quote(w.spell(method.Name))+w.signature(method)+";")
		}
	}
	w.line(1, "", "}")
}
