package adapter

import (
	"strings"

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

// detached returns text from Go for a script to keep. A VM that counts its memory gets a copy, since the text may be a
// small part of a long string, which it would keep alive.
func (b *Binding) detached(text string) string {
	if b.instance.CountsMemory {
		return strings.Clone(text)
	}
	return text
}

// CountPayload counts the Go data behind a handle, and reports false for any other data.
func CountPayload(c *interp.Census, data any) bool {
	object, ok := data.(*bridge.Object)
	if !ok {
		return false
	}
	bytes, data := object.Held()
	c.Add(bytes)
	c.Data(data)
	return true
}
