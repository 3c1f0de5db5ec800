package std

import (
	"sync"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
)

// markOnce serves all hosts, since they share the classes of the standard handles.
var markOnce sync.Once

// markHandles makes readers, writers and statistics take one call at a time. They have no locks of their own, and
// a callback on another goroutine may use one while the script that it has interrupted does.
func markHandles(modules []bindings.Module) {
	for _, module := range modules {
		for _, function := range bridge.ModuleRef(module).Module().Functions {
			markShape(function.Result)
		}
	}
}

func markShape(shape *bridge.Shape) {
	for _, choice := range shape.Choices {
		markShape(choice)
	}
	switch class := shape.Class; {
	case class == nil:
	case class.Value == nil:
		class.Serial = true
	default: // a tensor never changes, and has no file to wait for
		markComputing(class.Methods)
		markComputing(class.Operators)
	}
}

// markComputing has the memory guard count the functions' time as the script's.
func markComputing(functions []*bridge.Function) {
	for _, function := range functions {
		function.Computes = true
	}
}
