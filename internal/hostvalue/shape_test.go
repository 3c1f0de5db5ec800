package hostvalue

import (
	"reflect"
	"testing"

	"github.com/sennit/sennit/internal/bridge"
)

func TestOnlyATypeThatContainsItselfIsAnAlias(t *testing.T) {
	type tree map[string]tree
	type names []string
	var shapes Shapes
	if got := shapes.present(reflect.TypeFor[tree](), written, ""); got.Form != bridge.FormAlias ||
		got.Name != "Tree" || got.Item.Item != got {
		t.Errorf("a tree is %+v", got)
	}
	if got := shapes.present(reflect.TypeFor[names](), written, ""); got.Form != bridge.FormList {
		t.Errorf("a list of names is %+v", got)
	}
}

func TestAStructHasANameForEachDirection(t *testing.T) {
	type event struct{ Next *event }
	var shapes Shapes
	hook, err := shapes.Hook("on_event", reflect.TypeFor[event](), reflect.TypeFor[event]())
	if err != nil {
		t.Fatal(err)
	}
	given, returned := hook.Fields[0].Shape, hook.Item.Choices[0]
	if given.Name != "Event" || returned.Name != "EventInput" || given.Input != returned {
		t.Errorf("the hook takes %+v, and returns %+v", given, returned)
	}
	if next := given.Fields[0].Shape; next.Form != bridge.FormOptional || next.Item != given {
		t.Errorf("the pointer to the next event is %+v", next)
	}
}
