package inspect

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// identity holds the names under which an object is shown.
type identity struct {
	kind    private.Kind
	class   string // its constructor's name, or its kind's if it is an orphan
	tag     string // Symbol.toStringTag
	orphan  bool   // it has no prototype
	endless bool   // its chain is too long to search
}

var kindNames = map[private.Kind]string{
	private.Array: "Array", private.Buffer: "ArrayBuffer", private.DataView: "DataView",
	private.Map: "Map", private.Set: "Set", private.Promise: "Promise", private.Function: "Function",
	private.Error: "Error", private.Date: "Date", private.RegExp: "RegExp",
}

func (in *inspector) identify(object *goja.Object, kind private.Kind) identity {
	id := identity{kind: kind, class: "Object"}
	var chain []*goja.Object
	for link := object; link != nil; link = link.Prototype() {
		chain = append(chain, link)
		if len(chain) > private.MaxPrototypes {
			id.endless = true
			break
		}
	}
	if !id.endless {
		id.tag = realm.TextOf(object.GetSymbol(goja.SymToStringTag))
		if id.tag != "" && in.IsEnumerable(object, goja.SymToStringTag) {
			id.tag = ""
		}
		id.tag = in.visible(id.tag)
	}
	if kind == private.Dynamic && id.tag != "" {
		id.class = id.tag // a handle, whose class has no constructor
		return id
	}
	if name := in.constructorName(chain); name != "" {
		id.class = in.visible(name)
		return id
	}
	if name, ok := kindNames[kind]; ok {
		id.class = name
	} else if kind == private.TypedArray {
		id.class = in.TypedArrayName(object)
	}
	id.orphan = len(chain) == 1
	if isNamespace(object) {
		id.class = id.tag
	}
	if !id.orphan && !id.endless {
		id.class += " <" + in.ancestry(chain[1:], in.depth) + ">"
	}
	return id
}

// isNamespace reports whether an object is a module's namespace. Its getters are shown as plain values.
func isNamespace(object *goja.Object) bool {
	return object.Prototype() == nil && realm.TextOf(object.GetSymbol(goja.SymToStringTag)) == "Module"
}

// constructorName finds the nearest named constructor of which chain[0] is an instance.
func (in *inspector) constructorName(chain []*goja.Object) string {
	key := in.VM.ToValue("constructor")
	for _, link := range chain {
		descriptor := in.Descriptor(link, key)
		if descriptor == nil {
			continue
		}
		constructor, ok := descriptor.Get("value").(*goja.Object)
		if ok && private.KindOf(constructor) == private.Proxy { // reading from a proxy would run its traps
			constructor = constructor.Export().(goja.Proxy).Target()
		}
		if constructor == nil || private.KindOf(constructor) != private.Function {
			continue
		}
		prototype, _ := constructor.Get("prototype").(*goja.Object)
		// Iterators are plain objects in Node 20, which has no class Iterator.
		name := realm.TextOf(constructor.Get("name"))
		if name != "" && slices.Contains(chain[1:], prototype) && !in.isIteratorClass(constructor) {
			return name
		}
	}
	return ""
}

func (in *inspector) isIteratorClass(constructor *goja.Object) bool {
	return constructor.SameAs(realm.OrUndefined(in.VM.GlobalObject().Get("Iterator")))
}

// ancestry describes a chain of prototypes in which none has a constructor.
func (in *inspector) ancestry(chain []*goja.Object, depth int) string {
	switch {
	case depth < 0:
		return "Complex prototype"
	case len(chain) > 1:
		return "Object <" + in.ancestry(chain[1:], depth-1) + ">"
	case len(chain[0].Keys()) > 0:
		return "[Object: null prototype]"
	}
	return "[Object: null prototype] {}"
}

// prefix is what stands before the opening bracket, with a space at its end.
func (id identity) prefix(size string) string {
	text := id.class + size
	if id.orphan {
		text = "[" + text + ": null prototype]"
	}
	return text + id.tagSuffix() + " "
}

func (id identity) tagSuffix() string {
	if id.tag == "" || id.tag == id.class {
		return ""
	}
	return " [" + id.tag + "]"
}

// is reports whether the object is shown by that class name alone, with no tag or note on its prototype.
func (id identity) is(class string) bool { return id.class == class && !id.orphan && id.tag == "" }
