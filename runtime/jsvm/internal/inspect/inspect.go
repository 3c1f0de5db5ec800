// Package inspect forwards to the inspector that the machine shares with Node's modules.
package inspect

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/runtime/internal/inspect"
)

// Style adjusts Value.
type Style = inspect.Style

// Value shows a value as Node's util.inspect does.
func Value(vm *goja.Runtime, value goja.Value, style Style) string {
	return inspect.Value(vm, value, style)
}

// StackText writes goja's stack as V8 would.
func StackText(stack string) string { return inspect.StackText(stack) }
