package adapter

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
)

func (f *frame) NewObject(object *bridge.Object) bridge.Value {
	b, identity := f.binding, object.Identity()
	if known := b.handles.Get(identity); known != nil {
		return known
	}
	metatable := b.classes[object.Class]
	if metatable == nil {
		if b.classes == nil {
			b.classes = map[*bridge.Class]*lua.LTable{}
		}
		metatable = b.classMetatable(f.thread, object.Class)
		b.classes[object.Class] = metatable
	}
	handle := &lua.LUserData{Value: object, Env: f.thread.Env, Metatable: metatable}
	b.handles.Set(identity, handle)
	return handle
}

// Members lists the methods and fields of a vector or handle, for completion at a prompt. It runs no code of theirs.
func Members(value lua.LValue) (names []string) {
	if payload[*vector](value) != nil {
		return []string{"totable"}
	}
	if object := payload[*bridge.Object](value); object != nil {
		for _, method := range object.Class.Methods {
			names = append(names, method.Name.Snake)
		}
		for _, property := range object.Class.Properties {
			names = append(names, property.Name.Snake)
		}
	}
	return names
}

// Summary gives the text that a prompt shows for a handle, or "" for a value that has none. It raises any error in L.
func (b *Binding) Summary(L *lua.LState, value lua.LValue) string {
	summary, err := bridge.Summarize(b.frame(L), value)
	if err != nil {
		b.Raise(L, err)
	}
	return summary
}

type metamethod func(f *frame, object *bridge.Object) (bridge.Value, error)

func (b *Binding) classMetatable(L *lua.LState, class *bridge.Class) *lua.LTable {
	metatable := sealedMetatable(L, class.Name)
	define := func(event string, body metamethod) {
		interp.SetField(L, metatable, event, L.NewFunction(func(L *lua.LState) int {
			defer b.raisePanic(L)
			object := payload[*bridge.Object](L.Get(1))
			if object == nil || object.Class != class {
				b.Raise(L, fault.New(fault.Argument, "%s needs a %s", event, class.Name))
			}
			result, err := body(b.frame(L), object)
			if err != nil {
				b.Raise(L, err)
			}
			L.Push(luaValue(result))
			return 1
		}))
	}
	methods := interp.NewTable(L, 0, len(class.Methods))
	for _, method := range class.Methods {
		interp.SetField(L, methods, method.Name.Snake, b.function(L, method))
	}
	interp.SetField(L, metatable, "__index", methods)
	for _, operator := range class.Operators {
		interp.SetField(L, metatable, "__"+operator.Name.Snake, b.function(L, operator))
	}
	interp.SetField(L, metatable, "__tostring", constantFunction(L, lua.LString("<"+class.Name+">")))
	if class.PrintsSummary() {
		define("__tostring", func(f *frame, object *bridge.Object) (bridge.Value, error) {
			return class.Summary(f, object.Self)
		})
	}
	define("__newindex", setProperty)
	if len(class.Properties) > 0 {
		define("__index", func(f *frame, object *bridge.Object) (bridge.Value, error) {
			name := f.thread.Get(2).String()
			if property := class.Property(&dialect, name); property != nil {
				return object.Read(f, f.thread.Get(1), property)
			}
			return interp.Field(methods, name), nil
		})
	}
	if class.Next != nil {
		// A generic for calls whatever it is given, so the handle is its own step function.
		define("__call", func(f *frame, object *bridge.Object) (bridge.Value, error) {
			return b.nextItem(f.thread, object)
		})
	}
	if class.Next != nil && class.Call == nil {
		interp.SetFastPaths(metatable, interp.FastPaths{Step: b.loopStep(class)})
	}
	if class.Call != nil {
		step := interp.Field(metatable, "__call").(*lua.LFunction)
		step.GFunction = b.sequenceStep(class, step.GFunction, b.function(L, class.Call).GFunction)
	}
	return metatable
}

func setProperty(f *frame, object *bridge.Object) (bridge.Value, error) {
	name := f.thread.Get(2).String()
	property := object.Class.Property(&dialect, name)
	if property == nil {
		return nil, object.Class.NoProperty(&dialect, name)
	}
	return nil, object.Assign(f, property, f.thread.Get(3))
}
