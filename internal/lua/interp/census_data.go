package interp

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Data counts Go data that nothing is changing, or that is guarded by a mutex at the start of its struct. Past the first
// pointer, it looks only behind those to the types of packages core and pattern, since others may lead to the host's own
// objects.
func (c *Census) Data(data any) {
	v := reflect.ValueOf(data)
	if v.Kind() == reflect.Pointer && !v.IsNil() && !v.Type().Implements(valueType) {
		c.add(v.UnsafePointer(), v.Type().Elem().Size())
		v = v.Elem()
	}
	c.data(v, 0)
}

var (
	valueType = reflect.TypeFor[lua.LValue]()
	ownPath   = reflect.TypeFor[Census]().PkgPath()
	// corePath is the start of the import paths of package core.
	corePath    = strings.TrimSuffix(ownPath, "internal/lua/interp") + "core/"
	patternPath = strings.TrimSuffix(ownPath, "interp") + "pattern"
)

func (c *Census) data(v reflect.Value, depth int) {
	const maxDepth, long = 32, 64
	if depth > maxDepth {
		return
	}
	switch v.Kind() {
	case reflect.String:
		c.text(v.String())
	case reflect.Interface:
		c.data(v.Elem(), depth+1)
	case reflect.Pointer:
		c.behind(v.Type(), v.UnsafePointer(), depth)
	case reflect.Map:
		c.Add((v.Len() + 4) * 2 * int(v.Type().Key().Size()+v.Type().Elem().Size()))
	case reflect.Struct:
		c.fields(v, depth)
	case reflect.Slice, reflect.Array:
		// Short slices may be parts of one allocation, each with items of its own.
		if v.Kind() == reflect.Slice && !c.addShared(v.UnsafePointer(), uintptr(v.Cap())*v.Type().Elem().Size()) &&
			v.Len() > long {
			return
		}
		for i := 0; i < v.Len() && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			c.data(v.Index(i), depth+1)
		}
	}
}

func (c *Census) behind(of reflect.Type, pointer unsafe.Pointer, depth int) {
	switch {
	case pointer == nil:
	case of == reflect.TypeFor[*lua.LTable](), of == reflect.TypeFor[*lua.LFunction](),
		of == reflect.TypeFor[*lua.LUserData](), of == reflect.TypeFor[*lua.LState]():
		c.Value(reflect.NewAt(of.Elem(), pointer).Interface().(lua.LValue))
	case c.add(pointer, of.Elem().Size()) &&
		(strings.HasPrefix(of.Elem().PkgPath(), corePath) || of.Elem().PkgPath() == patternPath):
		c.data(reflect.NewAt(of.Elem(), pointer).Elem(), depth+1)
	}
}

func (c *Census) fields(v reflect.Value, depth int) {
	switch of := v.Type(); {
	case of.PkgPath() == "sync/atomic" && strings.HasPrefix(of.Name(), "Pointer[") && v.CanAddr():
		c.behind(of.Field(0).Type.Elem(), atomic.LoadPointer((*unsafe.Pointer)(v.Addr().UnsafePointer())), depth)
		return
	case v.NumField() > 0 && v.Field(0).Type() == reflect.TypeFor[sync.Mutex]() && v.CanAddr() &&
		strings.HasPrefix(of.PkgPath(), corePath):
		mutex := (*sync.Mutex)(v.Addr().UnsafePointer())
		mutex.Lock()
		defer mutex.Unlock()
	}
	for i := range v.NumField() {
		c.data(v.Field(i), depth+1)
	}
}
