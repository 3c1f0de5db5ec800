package inspect

import (
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// member is a property that an object inherits.
type member struct {
	key        goja.Value
	descriptor *goja.Object
}

// inherited lists what showHidden adds from a script's own classes: all but their methods, from the nearest three
// prototypes, as in Node.
func (in *inspector) inherited(object *goja.Object, id identity) (members []member) {
	const nearest = 3
	if !in.hidden || id.endless || id.kind == private.Dynamic || id.kind == private.Function {
		return nil
	}
	seen := map[any]bool{}
	owner := object.Prototype()
	for i := 0; i < nearest && owner != nil && !in.isBuiltIn(owner); i, owner = i+1, owner.Prototype() {
		for _, key := range in.keysOf(owner, false) {
			descriptor, name := in.Descriptor(owner, key), any(key)
			if goja.IsString(key) {
				name = key.String()
			}
			if descriptor == nil || seen[name] || key.String() == "constructor" || in.Descriptor(object, key) != nil {
				continue
			}
			seen[name] = true
			if _, isMethod := goja.AssertFunction(descriptor.Get("value")); !isMethod {
				members = append(members, member{key, descriptor})
			}
		}
	}
	return members
}

// isBuiltIn reports whether a prototype belongs to one of the language's own classes. It is also true for a proxy,
// whose traps must not run.
func (in *inspector) isBuiltIn(prototype *goja.Object) bool {
	if private.KindOf(prototype) == private.Proxy {
		return true
	}
	descriptor := in.Descriptor(prototype, in.VM.ToValue("constructor"))
	if descriptor == nil {
		return false
	}
	class := descriptor.Get("value")
	_, isFunction := goja.AssertFunction(class)
	return isFunction && isNative(in.Realm, class)
}

func isNative(r realm.Realm, function goja.Value) bool {
	return strings.HasSuffix(r.Method("Function", "toString", function).String(), "[native code] }")
}
