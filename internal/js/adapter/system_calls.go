package adapter

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// SystemCalls is for Sennit's own packages; hosts do not need it. It returns the functions on which Node's modules are
// built, under the grants of the standard module files or proc, or nil if that module is not bound.
func (b *Binding) SystemCalls(name string) *goja.Object {
	for _, module := range b.modules {
		if granted, ok := module.Grants.(interface{ SystemCalls(string) bindings.Module }); ok && module.Name == name {
			object := b.vm.NewObject()
			for _, function := range bridge.ModuleRef(granted.SystemCalls(name)).Module().Functions {
				define(object, function.Name.Camel, b.function(function))
			}
			return object
		}
	}
	return nil
}
