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
	if class := shape.Class; class != nil && class.Value == nil { // a value never changes
		class.Serial = true
	}
}
