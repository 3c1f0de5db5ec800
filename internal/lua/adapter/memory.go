package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

// CountTables counts the tables that the binding keeps, in which a script may have stored anything.
func (b *Binding) CountTables(c *interp.Census) {
	for _, module := range b.built {
		c.Value(module)
	}
}

// CountCallbacks counts the script's functions that Go code may still hold.
func (b *Binding) CountCallbacks(c *interp.Census) {
	for function := range b.instance.HeldFunctions {
		c.Value(luaValue(function))
	}
}

// CountPayload counts the Go data behind a handle or a lazy record, and reports false for any other value.
func (b *Binding) CountPayload(c *interp.Census, value lua.LValue) bool {
	if record := b.asLazy(value); record != nil {
		c.Data(record.source)
		for _, field := range record.values {
			c.Value(field)
		}
		return true
	}
	object := payload[*bridge.Object](value)
	if object == nil {
		return false
	}
	bytes, data := object.Held()
	c.Add(bytes)
	c.Data(data)
	return true
}
