package jsvm

import (
	"context"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/runtime/script"
)

// keepDescriber saves Object.getOwnPropertyDescriptor before something typed at the prompt can replace it.
func (m *machine) keepDescriber() {
	if m.describe == nil {
		_ = m.try(func() error { // without it, nothing is completed
			m.describe, _ = goja.AssertFunction(m.vm.Get("Object").ToObject(m.vm).Get("getOwnPropertyDescriptor"))
			return nil
		})
	}
}

// Members returns the names of the value at a path of globals and properties, for completion. It runs none of the
// script's getters or traps.
func (m *machine) Members(ctx context.Context, path []string) (members script.Members, err error) {
	m.keepDescriber()
	err = m.Guard(ctx, func(context.Context) error {
		object := m.vm.GlobalObject()
		for _, name := range path {
			value := m.peek(object, name)
			if value == nil || goja.IsUndefined(value) || goja.IsNull(value) {
				return nil
			}
			object = value.ToObject(m.vm)
		}
		for owner, names := range plainChain(object) {
			members.Found, members.Names = true, append(members.Names, names...)
			if tag, ok := m.ownValue(owner, goja.SymToStringTag).(goja.String); ok && members.Type == "" {
				members.Type = tag.String()
			}
		}
		for _, lazy := range globals {
			if object == m.vm.GlobalObject() {
				members.Names = append(members.Names, lazy.name)
			}
		}
		return nil
	})
	members.Names = slices.DeleteFunc(members.Names, func(name string) bool { return strings.HasPrefix(name, "__") })
	slices.Sort(members.Names)
	members.Names = slices.Compact(members.Names)
	return members, err
}

// plainChain yields an object and each of its prototypes, with their own names. It stops at the first proxy.
func plainChain(object *goja.Object) func(yield func(*goja.Object, []string) bool) {
	return func(yield func(*goja.Object, []string) bool) {
		const longest = 100
		for link, owner := 0, object; link < longest && owner != nil; link, owner = link+1, owner.Prototype() {
			if names, ok := private.OwnNames(owner); !ok || !yield(owner, names) {
				return
			}
		}
	}
}

// peek reads a property, or returns nil if that would run a script's getter.
func (m *machine) peek(object *goja.Object, name string) goja.Value {
	key := m.vm.ToValue(name)
	for owner := range plainChain(object) {
		if descriptor := m.descriptor(owner, key); descriptor != nil {
			if getter := descriptor.Get("get"); getter != nil && getter == m.published[name] {
				return owner.Get(name)
			}
			return descriptor.Get("value")
		}
	}
	return nil
}

func (m *machine) ownValue(owner *goja.Object, key goja.Value) goja.Value {
	if descriptor := m.descriptor(owner, key); descriptor != nil {
		return descriptor.Get("value")
	}
	return nil
}

func (m *machine) descriptor(owner *goja.Object, key goja.Value) *goja.Object {
	if m.describe == nil {
		return nil
	}
	found, err := m.describe(nil, owner, key)
	realm.Must(err)
	descriptor, ok := found.(*goja.Object)
	if ok {
		realm.Must(descriptor.SetPrototype(nil))
	}
	return descriptor
}
