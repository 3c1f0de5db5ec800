// Package stubs turns declarations into what people and editors read: help, a
// TypeScript declaration file, LuaLS stubs and a Markdown reference.
package stubs

import (
	"os"
	"path/filepath"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// Language picks the spelling of names, types and examples.
type Language int

// The languages.
const (
	Lua Language = iota
	JavaScript
)

func (l Language) pick(lua, js string) string {
	if l == Lua {
		return lua
	}
	return js
}

func (l Language) dialect() *bridge.Dialect { return &bridge.Dialect{CamelCase: l == JavaScript} }

func (l Language) spell(name bridge.Name) string { return l.dialect().Spell(name) }

// Write puts sennit.d.ts and the LuaLS stubs (sennit.lua and sennit/NAME.lua) in dir.
func Write(dir string, mods ...bindings.Module) error {
	modules, err := bridge.Unwrap(mods)
	if err != nil {
		return err
	}
	files := map[string]string{"sennit.d.ts": typeScript(modules), "sennit.lua": luaRoot(modules)}
	for _, module := range modules {
		files[filepath.Join("sennit", module.Name+".lua")] = luaModule(module)
	}
	if err := os.MkdirAll(filepath.Join(dir, "sennit"), 0o777); err != nil {
		return err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
