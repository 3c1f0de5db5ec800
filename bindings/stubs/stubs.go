// Package stubs turns declarations into what people and editors read: help, a
// TypeScript declaration file, LuaLS stubs and a Markdown reference.
package stubs

import (
	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/describe"
)

// Language picks the spelling of names, types and examples.
type Language int

// The languages.
const (
	Lua        = Language(describe.Lua)
	JavaScript = Language(describe.JavaScript)
)

// Write puts sennit.d.ts and the LuaLS stubs (sennit.lua and sennit/NAME.lua) in dir.
func Write(dir string, mods ...bindings.Module) error {
	modules, err := bridge.Unwrap(mods)
	if err != nil {
		return err
	}
	return describe.WriteStubs(dir, modules, nil)
}

// Topic is the help for a module, function, constant, type or method.
type Topic struct {
	// Name is "text" or "text.split", or "Stats" or "Stats.add".
	Name   string
	Module string
	// Signature follows the name, as in "(s: string): string".
	Signature string
	Doc       string
	// Details lists a module's or type's members, or a function's options.
	Details []Detail
	// Example is a statement or expression that works where the modules are globals.
	Example string
}

// Detail is a member or an option.
type Detail = struct{ Name, Type, Doc string }

// Topics lists the help for the modules, in the order of their declarations.
func Topics(l Language, mods ...bindings.Module) ([]Topic, error) {
	modules, err := bridge.Unwrap(mods)
	var topics []Topic
	for _, found := range describe.Topics(describe.Language(l), modules) {
		topics = append(topics, Topic(found))
	}
	return topics, err
}
