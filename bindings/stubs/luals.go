package stubs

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

// describe starts the line with a space, so that a description cannot pass for an annotation.
func (w *luaWriter) describe(doc string) {
	w.out.WriteString("\n--- " + strings.Replace(w.prose(doc), "@", `\@`, 1) + "\n")
}

func (w *luaWriter) member(field bridge.Field, d direction) {
	w.out.WriteString("---@field " + strings.Replace(w.field(field.Name.Snake, field, d), ":", "", 1) + " # " + w.prose(field.Doc) + "\n")
}

func (w *luaWriter) function(owner string, function *bridge.Function) {
	w.describe(function.Doc)
	var names []string
	for _, param := range function.Params {
		names = append(names, w.variable(param.Name))
		w.out.WriteString("---@param " + strings.Replace(w.field(w.variable(param.Name), param, fromScript), ":", "", 1) + "\n")
	}
	if result := usualResult(function); result.Class != nil && result.Class.Item != nil {
		// LuaLS finds the type of a loop's variable only through a function type.
		fmt.Fprintf(&w.out, "---@return %s|fun(): %s\n", w.typeOf(result, toScript), w.typeOf(result.Class.Item, toScript))
	} else if result.Form != bridge.FormNothing {
		w.out.WriteString("---@return " + w.typeOf(result, toScript) + "\n")
	}
	if w.isKeyword(function.Name.Snake) {
		fmt.Fprintf(&w.out, "%s[%q] = function(%s) end\n", owner, function.Name.Snake, strings.Join(names, ", "))
	} else {
		fmt.Fprintf(&w.out, "function %s.%s(%s) end\n", owner, function.Name.Snake, strings.Join(names, ", "))
	}
}

func (w *luaWriter) namedType(named namedType) {
	class := named.shape.Class
	if class == nil {
		w.out.WriteString("\n---@class " + named.name + "\n")
		for _, field := range named.shape.Fields {
			w.member(field, named.direction)
		}
		return
	}
	w.describe(class.Doc)
	local := strings.ReplaceAll(named.name, ".", "_")
	w.out.WriteString("---@class " + named.name + "\nlocal " + local + " = {}\n")
	for _, method := range class.Methods {
		w.function(local, method)
	}
}
