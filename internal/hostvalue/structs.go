package hostvalue

import (
	"cmp"
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

type structField struct {
	name   bridge.Name
	index  []int
	traits *traits
}

// structInfo is what scripts see of a struct type.
type structInfo struct {
	fields       []structField
	snake, camel []string
	// flat says that the fields are all immutable and distinct, and that none is inside an embedded struct.
	flat bool
	// distinctNames is false if two fields have one name, as a tag can make them.
	distinctNames bool
	// class is the struct as scripts hold it by reference.
	class *bridge.Class
	// copyClass is for a copy of one that lies in a field's map or slice.
	copyClass func() *bridge.Class
	builtIn   bool
	// opaque says that the struct has data but no field that scripts see. The other two say whether scripts hold a
	// pointer to it, or a value of it, by reference.
	opaque, sharedByPointer, sharedByValue bool
}

func structOf(t reflect.Type) *structInfo { return traitsOf(t).info() }

func newStructInfo(t reflect.Type) *structInfo {
	info := &structInfo{fields: fieldsOf(t), builtIn: isBuiltIn(t)}
	for _, field := range info.fields {
		info.snake = append(info.snake, field.name.Snake)
		info.camel = append(info.camel, field.name.Camel)
	}
	info.distinctNames = areDistinct(info.snake) && areDistinct(info.camel)
	info.flat = info.distinctNames
	for _, field := range info.fields {
		info.flat = info.flat && field.traits.immutable && len(field.index) == 1
	}
	methods := methodsOf(reflect.PointerTo(t))
	info.class = newClass(t, methods, info.fields, false)
	info.copyClass = sync.OnceValue(func() *bridge.Class { return newClass(t, methods, info.fields, true) })
	info.opaque = len(info.fields) == 0 && t.Size() > 0 // a copy of it would hold nothing
	info.sharedByPointer = info.opaque || slices.ContainsFunc(methods, makesAnObject)
	info.sharedByValue = info.opaque || slices.ContainsFunc(methodsOf(t), makesAnObject)
	return info
}

func areDistinct(names []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names)
}

// fieldsOf follows json tags: a tag's name is used as written, in both languages.
func fieldsOf(t reflect.Type) (fields []structField) {
	var closed [][]int // embedded structs whose fields are not promoted
	for _, field := range reflect.VisibleFields(t) {
		if slices.ContainsFunc(closed, func(outer []int) bool {
			return len(field.Index) > len(outer) && slices.Equal(field.Index[:len(outer)], outer)
		}) {
			continue
		}
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && tag != "" {
			closed = append(closed, field.Index)
		}
		inner := field.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		promoted := field.Anonymous && tag == "" && inner.Kind() == reflect.Struct
		switch {
		case !field.IsExported() || tag == "-" || promoted:
		case tag != "":
			fields = append(fields, structField{bridge.Name{Snake: tag, Camel: tag}, field.Index, traitsOf(field.Type)})
		default:
			name := bridge.NameOf(bridge.SnakeCase(field.Name))
			fields = append(fields, structField{name, field.Index, traitsOf(field.Type)})
		}
	}
	return fields
}

func (l *structInfo) names(d *bridge.Dialect) []string {
	if d.CamelCase {
		return l.camel
	}
	return l.snake
}

func (l *structInfo) find(d *bridge.Dialect, name string) *structField {
	if i := slices.Index(l.names(d), name); i >= 0 {
		return &l.fields[i]
	}
	return nil
}

// settable finds the field, making the embedded structs on the way to it.
func (f *structField) settable(owner reflect.Value) (reflect.Value, error) {
	if len(f.index) == 1 {
		return owner.Field(f.index[0]), nil
	}
	for _, step := range f.index {
		if owner.Kind() == reflect.Pointer {
			if owner.IsNil() && !owner.CanSet() {
				return owner, fault.New(fault.Argument, "the field is inside a nil, unexported %s", owner.Type())
			}
			if owner.IsNil() {
				owner.Set(reflect.New(owner.Type().Elem()))
			}
			owner = owner.Elem()
		}
		owner = owner.Field(step)
	}
	return owner, nil
}

// makesAnObject reports whether a method is a reason to share its struct. Plain data often has a String method.
func makesAnObject(method reflect.Method) bool { return method.Name != "String" }

// goOnlyMethods implement Go's own interfaces and are hidden from scripts. A script that locked a host's
// embedded mutex could block the host.
var goOnlyMethods = []string{
	"Lock", "Unlock", "TryLock", "RLock", "RUnlock", "TryRLock", "RLocker",
	"GoString", "MarshalJSON", "UnmarshalJSON",
}

func methodsOf(t reflect.Type) (methods []reflect.Method) {
	for method := range t.Methods() {
		if !slices.Contains(goOnlyMethods, method.Name) {
			methods = append(methods, method)
		}
	}
	return methods
}

func newClass(t reflect.Type, methods []reflect.Method, fields []structField, copied bool) *bridge.Class {
	class := &bridge.Class{Name: cmp.Or(t.Name(), "struct"), Copied: copied}
	for _, method := range methods {
		name := bridge.SnakeCase(method.Name)
		function, err := newFunction(name, method.Func, true)
		if err != nil { // the other methods still work, so this error is raised only when this one is called
			refuse := func(bridge.Frame) (bridge.Value, error) { return nil, err }
			function = &bridge.Function{Name: bridge.NameOf(name), Params: make([]bridge.Field, 1), Method: true, Variadic: true,
				Invoke: refuse}
		}
		_, takesValue := t.MethodByName(method.Name)
		function.Owner, function.ChangesCopy = class.Name, copied && !takesValue
		class.Methods = append(class.Methods, function)
	}
	for i := range fields {
		class.Properties = append(class.Properties, fields[i].property(copied))
	}
	return class
}

// property gives scripts access to the field. copied says that the struct belongs to a Copied class.
func (f *structField) property(copied bool) *bridge.Property {
	property := &bridge.Property{
		Name: f.name, Set: f.set,
		Get: func(frame bridge.Frame, owner any) (bridge.Value, error) { return f.get(frame, owner, copied) },
	}
	if !f.traits.scalar {
		property.Edit = f.edit
		property.Reread = func(frame bridge.Frame, owner any, held bool) (bridge.Value, error) {
			return f.reread(frame, owner, copied, held)
		}
	}
	return property
}

// isShared reports whether a field's type is a struct, or a pointer to one, that scripts get by reference. A struct
// inside a shared struct is shared too, since an assignment to a copy would be lost.
func isShared(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && !traitsOf(t).text && !isBuiltIn(t)
}

func (f *structField) get(frame bridge.Frame, owner any, copied bool) (bridge.Value, error) {
	walk, self := NewWalk(frame), reflect.ValueOf(owner).Elem()
	x, err := self.FieldByIndexErr(f.index)
	switch {
	case err != nil || f.traits.scalar:
		return walk.writeField(self, f, nil, 0)
	case !isShared(x.Type()):
		if err := openFieldsOf(frame).publish(); err != nil {
			return nil, err
		}
		return walk.writeAs(load(x), f.traits)
	case x.Kind() == reflect.Struct && copied:
		return frame.NewObject(&bridge.Object{Class: structOf(x.Type()).copyClass(), Self: x.Addr().Interface()}), nil
	case x.Kind() == reflect.Struct:
		return share(frame, x.Addr()), nil
	case x.IsNil():
		return frame.NoAnswer(), nil
	}
	return share(frame, x.Elem().Addr()), nil
}

func share(f bridge.Frame, pointer reflect.Value) bridge.Value {
	return f.NewObject(&bridge.Object{Class: structOf(pointer.Type().Elem()).class, Self: pointer.Interface()})
}

// set converts first, so that a bad value leaves the field as it was.
func (f *structField) set(frame bridge.Frame, owner any, v bridge.Value) error {
	slot, err := f.settable(reflect.ValueOf(owner).Elem())
	if err != nil {
		return err
	}
	walk, fresh := NewWalk(frame), reflect.New(slot.Type()).Elem()
	walk.inField = true
	if err := walk.readAs(v, fresh, f.traits); err != nil {
		return bridge.Within(err, "field `"+f.name.Snake+"`")
	}
	if !f.traits.scalar {
		err = frame.Instance().SaveEdits()
		defer lockField(slot).Unlock()
	} else if frame.Instance().OnSave != nil {
		openFieldsOf(frame).noteWrite(owner)
	}
	slot.Set(fresh)
	return err
}

type textual interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// isText reports whether scripts see the type as a string, as they do a time.Time.
func isText(t reflect.Type) bool {
	return t.PkgPath() != "" && t.Kind() != reflect.Interface &&
		reflect.PointerTo(t).Implements(reflect.TypeFor[textual]())
}

// FieldType returns the type of the field of struct t that a script knows by name, or nil if there is none.
func FieldType(d *bridge.Dialect, t reflect.Type, name string) reflect.Type {
	field := structOf(t).find(d, name)
	if field == nil {
		return nil
	}
	return t.FieldByIndex(field.index).Type
}
