// Package describe renders declarations and the shapes of a host's values as help and as editor stubs.
package describe

import (
	"os"
	"path/filepath"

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

// WriteStubs puts sennit.d.ts, sennit.lua and sennit/NAME.lua in dir, and sennit-host.lua if there is a host.
func WriteStubs(dir string, modules []*bridge.Module, host *Host) error {
	files := map[string]string{"sennit.d.ts": typeScript(modules, host), "sennit.lua": luaRoot(modules)}
	for _, module := range modules {
		files[filepath.Join("sennit", module.Name+".lua")] = luaModule(module)
	}
	if host != nil {
		files["sennit-host.lua"] = host.lua(modules)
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
