package wire

import (
	"context"
	"io"
	"math/big"
	"runtime"

	"github.com/sennit/sennit/internal/bridge"
)

func anyNode(*node) error { return nil }

func (g *Guest) pack(nodes ...*node) (*Message, error) {
	m := new(Message)
	if err := flatten(m, nodes, anyNode); err != nil {
		return nil, err
	}
	m.Released = g.dropped.take()
	return m, nil
}

func (g *Guest) unpack(m *Message) ([]*node, error) {
	g.callbacksMutex.Lock()
	g.callbacks.release(m.Released)
	g.callbacksMutex.Unlock()
	g.collectIfDue()
	for _, info := range m.Classes {
		if g.classes[info.ID] == nil {
			g.classes[info.ID] = g.class(info)
		}
	}
	return unflatten(m, anyNode)
}

// send makes a request of the host, and builds the reply's value in the engine. It returns nil if the reply holds no
// value.
func (g *Guest) send(f bridge.Frame, r request, nodes ...*node) (bridge.Value, error) {
	message, err := g.pack(nodes...)
	if err != nil {
		return nil, err
	}
	if message, err = bridge.RunGo(f.Instance(), func() (*Message, error) { return g.ask(r, message) }); err != nil {
		return nil, err
	}
	results, err := g.unpack(message)
	if err != nil || len(results) == 0 {
		return nil, err
	}
	return g.replay(f, results[0])
}

// forward makes a function that passes its arguments on to the host.
func (g *Guest) forward(owner string, s signature, r request) *bridge.Function {
	function := &bridge.Function{
		Name: bridge.NameOf(s.Name), Owner: owner, Params: make([]bridge.Field, s.Params), Variadic: s.Variadic,
		Method: r.Op == callMethod, ChangesCopy: s.ChangesCopy, Standard: true,
	}
	function.Invoke = func(f bridge.Frame) (bridge.Value, error) {
		defer runtime.KeepAlive(function)
		copier, nodes := g.copier(f), make([]*node, 0, f.Args())
		for i := range f.Args() {
			arg, err := copier.copy(f.Arg(i))
			if err != nil {
				return nil, &bridge.BadValue{Index: i, Err: err}
			}
			nodes = append(nodes, arg)
		}
		return g.send(f, r, nodes...)
	}
	return function
}

func (g *Guest) function(n *node) *bridge.Function {
	s := signature{Name: string(n.data), Params: max(int(n.number), 0), Variadic: n.number < 0}
	function := g.forward(n.description, s, request{Op: callFunction, Ref: n.ref})
	releaseWith(&g.peer, function, n.ref)
	return function
}

// remoteObject stands for an object of the host's.
type remoteObject struct {
	guest *Guest
	ref   uint64
}

// referrer is a remoteObject, or a type that embeds one.
type referrer interface{ reference() uint64 }

func (o *remoteObject) reference() uint64 { return o.ref }

// remoteIterator can be closed by the end of a loop, or by being dropped.
type remoteIterator struct{ remoteObject }

func (o *remoteIterator) Close() error {
	_, err := o.guest.ask(request{Op: closeObject, Ref: o.ref}, new(Message))
	return err
}

// object gives one proxy for each of the host's objects. The proxy's first reference keeps the host's object alive, so
// any later one is released at once.
func (g *Guest) object(f bridge.Frame, n *node) *bridge.Object {
	identity := string(n.data)
	object := g.objects.Get(identity)
	if object == nil {
		object = g.newObject(f, n)
		g.objects.Set(identity, object)
	} else if object.Self.(referrer).reference() != n.ref {
		g.dropped.add(n.ref)
	}
	return object
}

func (g *Guest) newObject(f bridge.Frame, n *node) *bridge.Object {
	class := g.classes[uint64(n.number)]
	if class.Next != nil {
		self := &remoteIterator{remoteObject{g, n.ref}}
		releaseWith(&g.peer, self, n.ref)
		return f.Instance().Track(class, self)
	}
	self := &remoteObject{g, n.ref}
	releaseWith(&g.peer, self, n.ref)
	return &bridge.Object{Class: class, Self: self}
}

// class makes the proxy of one of the host's classes, whose members all send requests.
func (g *Guest) class(info classInfo) *bridge.Class {
	class := &bridge.Class{Name: info.Name, Pairs: info.Pairs, Copied: info.Copied}
	method := func(owner string, s signature, index int) *bridge.Function {
		return g.forward(owner, s, request{Op: callMethod, Ref: info.ID, Member: uint64(index)})
	}
	for i, declared := range info.Methods {
		class.Methods = append(class.Methods, method(info.Name, declared, i))
	}
	for i, declared := range info.Operators {
		operator := method(info.Name, declared, len(info.Methods)+i)
		operator.Method = false // the object may be on the right
		class.Operators = append(class.Operators, operator)
	}
	if info.Call != nil {
		class.Call = method("", *info.Call, len(info.Methods)+len(info.Operators))
	}
	for i, name := range info.Properties {
		class.Properties = append(class.Properties, g.property(name, uint64(i), info.Editable[i]))
	}
	if info.Summarizes {
		class.Summary = func(f bridge.Frame, self any) (bridge.Value, error) {
			return g.sendTo(f, self, request{Op: summarizeObject})
		}
	}
	if info.Iterates {
		class.Next = func(f bridge.Frame, object *bridge.Object) (bridge.Value, error) {
			item, err := g.sendTo(f, object.Self, request{Op: nextItem})
			if item == nil && err == nil {
				return nil, io.EOF
			}
			return item, err
		}
	}
	return class
}

// sendTo is send for a request about the host's object that self stands for. It copies the values.
func (g *Guest) sendTo(f bridge.Frame, self any, r request, values ...bridge.Value) (_ bridge.Value, err error) {
	defer runtime.KeepAlive(self)
	copier, nodes := g.copier(f), make([]*node, len(values))
	for i, value := range values {
		if nodes[i], err = copier.copy(value); err != nil {
			return nil, err
		}
	}
	r.Ref = self.(referrer).reference()
	return g.send(f, r, nodes...)
}

// property makes the proxy of a field of the host's struct. An editable one may hold a map or a list.
func (g *Guest) property(name bridge.Name, index uint64, editable bool) *bridge.Property {
	property := &bridge.Property{
		Name: name,
		Get: func(f bridge.Frame, self any) (bridge.Value, error) {
			return g.sendTo(f, self, request{Op: getProperty, Member: index})
		},
		Set: func(f bridge.Frame, self any, v bridge.Value) error {
			_, err := g.sendTo(f, self, request{Op: setProperty, Member: index}, v)
			return err
		},
	}
	if !editable {
		return property
	}
	property.Reread = func(f bridge.Frame, self any, held bool) (bridge.Value, error) {
		return g.sendTo(f, self, request{Op: rereadProperty, Member: index, Held: held})
	}
	property.Edit = func(f bridge.Frame, self any, e bridge.Edit) (bridge.Value, error) {
		sent, values := &edit{Path: e.Path, Remove: e.Remove}, []bridge.Value{}
		for _, item := range e.Items {
			if item.Value != nil {
				item.From, values = -1, append(values, item.Value)
			}
			sent.From = append(sent.From, item.From)
		}
		return g.sendTo(f, self, request{Op: editProperty, Member: index, Edit: sent}, values...)
	}
	return property
}

// Serve answers a request of the Host's, which is always to run a callback.
func (g *Guest) Serve(ctx context.Context, m *Message) (*Message, error) {
	g.callbacksMutex.Lock()
	callback, ok := g.callbacks.values[m.Request.Ref]
	g.callbacksMutex.Unlock()
	args, err := g.unpack(m)
	if err != nil || !ok {
		return nil, ErrGarbled
	}
	var reply *Message
	err = callback.CallWith(ctx,
		func(f bridge.Frame) (values []bridge.Value, err error) {
			values = make([]bridge.Value, len(args))
			for i := 0; i < len(args) && err == nil; i++ {
				values[i], err = g.replay(f, args[i])
			}
			return values, err
		},
		(&capture{g, &reply}).ReadScript)
	return reply, err
}

// replay builds a value in the engine from the nodes that the host has sent.
func (g *Guest) replay(f bridge.Frame, n *node) (bridge.Value, error) {
	items := make([]bridge.Value, len(n.items))
	for i, item := range n.items {
		var err error
		if items[i], err = g.replay(f, item); err != nil {
			return nil, err
		}
	}
	switch n.kind {
	case kindNoAnswer:
		return f.NoAnswer(), nil
	case bridge.KindNull:
		return f.Null(), nil
	case bridge.KindBool:
		return f.NewBool(n.number != 0), nil
	case bridge.KindNumber:
		return f.NewNumber(n.number), nil
	case bridge.KindBigInt:
		wide, _ := new(big.Int).SetString(string(n.data), 10)
		return f.NewBigInt(wide), nil
	case bridge.KindString:
		return f.NewText(string(n.data))
	case bridge.KindBytes:
		return f.NewBytes(n.data), nil
	case bridge.KindUnits16:
		return f.NewUnits16(itemsOf[uint16](n.data)), nil
	case bridge.KindUnits32:
		return f.NewUnits32(itemsOf[uint32](n.data)), nil
	case bridge.KindVector:
		return f.NewVector(n.vector()), nil
	case bridge.KindList:
		return n.replayIntegers(f, borrow(f, n, f.NewList(items))), nil
	case bridge.KindMap:
		table, err := g.replayMap(f, n, items)
		if err != nil {
			return nil, err
		}
		return n.replayIntegers(f, borrow(f, n, table)), nil
	case kindValue:
		return replayValue(f, n, items[0])
	case kindError:
		return f.NewError(g.Decode(n.readErr)), nil
	case kindTask:
		return g.promise(f, n.ref)
	case kindRecord:
		return borrow(f, n, f.NewRecord(n.keys, items)), nil
	case bridge.KindFunction:
		g.arrived++
		return f.NewFunction(g.function(n)), nil
	case bridge.KindObject:
		g.arrived++
		return f.NewObject(g.object(f, n)), nil
	}
	return f.Nothing(), nil
}
