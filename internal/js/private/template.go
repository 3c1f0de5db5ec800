package private

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// Watch tells when a property of a built-in object is about to be used for the first time. goja makes such
// properties on demand, from a template that all runtimes share; a watched object gets a changed copy of it.
// One Watch serves the same object in any number of runtimes.
type Watch struct {
	// Watches says whether the property of that name is watched.
	Watches func(name string) bool
	// Before may read and replace the object's properties, this one included. It returns the watched object.
	Before func(vm *goja.Runtime, name string) *goja.Object

	once     sync.Once
	template reflect.Value
}

type propertyFactory = func(*goja.Runtime) goja.Value

// Attach must come before any script runs. A watched property that has been read already is made anew.
func (w *Watch) Attach(object *goja.Object) {
	template := writable(implementation(object).FieldByName("tmpl"))
	w.once.Do(func() { w.template = w.copyOf(template) })
	template.Set(w.template)
	made := storedProperties(object)
	for name := range made {
		if w.Watches(name.String()) {
			delete(made, name)
		}
	}
}

func (w *Watch) copyOf(template reflect.Value) reflect.Value {
	changed := reflect.New(template.Type().Elem())
	changed.Elem().Set(template.Elem())
	field := writable(changed.Elem().FieldByName("props"))
	factories := reflect.MakeMap(field.Type())
	for key, factory := range field.Seq2() {
		if name := key.Interface().(unistring.String); w.Watches(name.String()) {
			stock := factory.Convert(reflect.TypeFor[propertyFactory]()).Interface().(propertyFactory)
			factory = reflect.ValueOf(func(vm *goja.Runtime) goja.Value {
				if made := storedProperties(w.Before(vm, name.String()))[name]; made != nil {
					return made
				}
				return stock(vm)
			})
		}
		factories.SetMapIndex(key, factory)
	}
	field.Set(factories)
	return changed
}

func checkTemplates(vm *goja.Runtime) error {
	for name, object := range map[string]*goja.Object{
		"unescape":      vm.GlobalObject(),
		"trim":          vm.ToValue("").ToObject(vm).Prototype(),
		"isPrototypeOf": vm.NewObject().Prototype(),
	} {
		self := implementation(object).Type()
		template, found := self.FieldByName("tmpl")
		if !found {
			return fmt.Errorf("%s has no field tmpl", self)
		}
		if _, found := template.Type.Elem().FieldByName("props"); !found {
			return fmt.Errorf("%s has no field props", template.Type.Elem())
		}
		uses := 0
		watch := Watch{
			Watches: func(candidate string) bool { return candidate == name },
			Before:  func(*goja.Runtime, string) *goja.Object { uses++; return object },
		}
		watch.Attach(object)
		first, second := object.Get(name), object.Get(name)
		if first == nil || first != second || uses != 1 {
			return fmt.Errorf("%s does not make a property once, when it is first read", self)
		}
	}
	return nil
}
