package describe

import (
	"fmt"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

const sharedLua = `
---Numbers that Go and the script share. Use #v, v[i] and ipairs(v).
---@class sennit.Vector
---@field [integer] number
---@field totable fun(self: sennit.Vector): number[]
---@operator len: integer

---What the modules raise.
---@class sennit.Error
---@field code string
---@field message string
---@field path? string
---@field line? integer
---@field column? integer
---@field offset? integer
---@operator concat(string): string
`

func luaRoot(modules []*bridge.Module) string {
	var out strings.Builder
	out.WriteString("---@meta sennit\n" + sharedLua + "\n---@class sennit\n")
	for _, module := range modules {
		fmt.Fprintf(&out, "---@field %s sennit.%[1]s\n", module.Name)
	}
	return out.String() + "local sennit = {}\n\nreturn sennit\n"
}

type luaWriter struct {
	typeWriter
	out strings.Builder
}

func luaModule(module *bridge.Module) string {
	name := "sennit." + module.Name
	w := luaWriter{typeWriter: typeWriter{Language: Lua, prefix: name + "."}}
	w.out.WriteString("---@meta " + name + "\n")
	w.describe(module.Doc)
	w.out.WriteString("---@class " + name + "\n")
	for _, constant := range module.Constants {
		w.member(bridge.Field{Name: constant.Name, Doc: constant.Doc, Shape: constant.Shape}, toScript)
	}
	w.out.WriteString("local M = {}\n")
	for _, function := range module.Functions {
		w.function("M", function)
	}
	w.eachNamed(w.namedType)
	return w.out.String() + "\nreturn M\n"
}

// describe writes a description. It starts the line with a space, so that a description cannot pass for an annotation.
func (w *luaWriter) describe(doc string) {
	w.out.WriteString("\n--- " + w.comment(doc) + "\n")
}

func (w *luaWriter) member(field bridge.Field, d direction) {
	mark, typeName := w.fieldType(field, d)
	w.out.WriteString("---@field " + w.key(field.Name) + mark + " " + typeName)
	if field.Doc != "" {
		w.out.WriteString(" # " + w.comment(field.Doc))
	}
	w.out.WriteByte('\n')
}

func (w *luaWriter) resultType(result *bridge.Shape) string {
	if result.Option != "" {
		result = result.Choices[0]
	}
	if result.Class != nil && result.Class.Item != nil {
		return w.luaIterator(result)
	}
	return w.typeOf(result, toScript)
}

func (w *luaWriter) function(owner string, function *bridge.Function) {
	w.describe(function.Doc)
	var names []string
	for _, param := range function.Params {
		name := w.variable(param.Name)
		mark, typeName := w.fieldType(param, fromScript)
		if param.Variadic {
			name, mark = "...", ""
		}
		names = append(names, name)
		w.out.WriteString("---@param " + name + mark + " " + typeName + "\n")
	}
	if result := callResult(function); result.Form != bridge.FormNothing {
		w.out.WriteString("---@return " + w.resultType(result) + "\n")
	}
	name, params := function.Name.Snake, strings.Join(names, ", ")
	if w.isVariable(name) {
		fmt.Fprintf(&w.out, "function %s.%s(%s) end\n", owner, name, params)
	} else {
		fmt.Fprintf(&w.out, "%s[%s] = function(%s) end\n", owner, w.quote(name), params)
	}
}

func (w *luaWriter) namedType(named namedType) {
	switch shape := named.shape; shape.Form {
	case bridge.FormAlias:
		w.alias(named)
	case bridge.FormTask:
		w.describe("Work that has been started. The method wait gives its result, or raises its error.")
		fmt.Fprintf(&w.out, "---@class %s\n---@field wait fun(self: %[1]s): %s\n", named.name, w.resultType(shape.Item))
		fmt.Fprintf(&w.out, "---@field done fun(self: %s): boolean Tells whether wait would return at once.\n", named.name)
	default:
		w.class(named)
	}
}

// alias works around LuaLS, which does not follow an alias into itself. A map or list
// that a script gets is a class, and one that it gives is any table.
func (w *luaWriter) alias(named namedType) {
	body := named.shape.Item
	key, isTable := map[bridge.Form]string{bridge.FormMap: "string", bridge.FormList: "integer"}[body.Form]
	switch {
	case !isTable:
		fmt.Fprintf(&w.out, "\n---@alias %s %s\n", named.name, w.typeOf(body, named.direction))
	case named.direction == fromScript:
		fmt.Fprintf(&w.out, "\n---@alias %s table\n", named.name)
	default:
		fmt.Fprintf(&w.out, "\n---@class %s\n---@field [%s] %s\n", named.name, key, w.typeOf(body.Item, toScript))
	}
}

func (w *luaWriter) class(named namedType) {
	class, parent := named.shape.Class, ""
	if named.shape.Input != nil {
		// LuaLS compares classes by name, and a script may hand back what it was given.
		parent = ": " + w.typeOf(named.shape.Input, fromScript)
	}
	if class != nil {
		// Lua allows 200 locals at once, so each class has a block of its own.
		w.out.WriteString("\ndo")
		defer w.out.WriteString("end\n")
	}
	if class != nil && class.Doc != "" {
		w.describe(class.Doc)
	} else {
		w.out.WriteByte('\n')
	}
	w.out.WriteString("---@class " + named.name + parent + "\n")
	for _, field := range named.shape.Fields {
		w.member(field, named.direction)
	}
	if class == nil {
		return
	}
	for _, operator := range class.Operators {
		w.operator(operator)
	}
	w.out.WriteString("local class = {}\n")
	for _, method := range class.Methods {
		w.function("class", method)
	}
}

// operator declares an operator. It gives only the type of the right operand, since LuaLS tries the operands both ways
// round.
func (w *luaWriter) operator(operator *bridge.Function) {
	operand := ""
	if len(operator.Params) == 2 {
		operand = "(" + w.typeOf(operator.Params[1].Shape, fromScript) + ")"
	}
	fmt.Fprintf(&w.out, "---@operator %s%s: %s\n", operator.Name.Snake, operand, w.typeOf(operator.Result, toScript))
}
