package wire

import (
	"encoding/binary"
	"hash/maphash"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// classInfo goes with the first object of each class.
type classInfo struct {
	_          struct{} `cbor:",toarray"`
	ID         uint64
	Name       string
	Methods    []signature
	Properties []bridge.Name
	Iterates   bool
	Pairs      bool
	// Call is the method that calling the object runs. Its index follows those of Methods and Operators.
	Call *signature
	// The indexes of Operators follow those of Methods.
	Operators  []signature
	Summarizes bool
	Copied     bool
	// Editable says for each property whether it has Reread and Edit.
	Editable []bool
}

type signature struct {
	_           struct{} `cbor:",toarray"`
	Name        string
	Params      int
	Variadic    bool
	ChangesCopy bool
}

func signatureOf(method *bridge.Function) signature {
	return signature{
		Name: method.Name.Snake, Params: len(method.Params), Variadic: method.Variadic, ChangesCopy: method.ChangesCopy,
	}
}

// identitySeed hides the host's addresses from the worker, which needs only to tell objects apart.
var identitySeed = maphash.MakeSeed()

// pack makes a message of the nodes, and keeps the functions and objects in them for the guest to refer to.
func (h *Host) pack(nodes ...*node) (*Message, error) {
	m := new(Message)
	err := flatten(m, nodes, func(n *node) (err error) {
		if object, ok := n.held.(*bridge.Object); ok && object.Class.Value != nil {
			return h.packValue(n, object)
		}
		if n.held != nil {
			n.ref, err = h.held.add(n.held)
		}
		if object, ok := n.held.(*bridge.Object); ok {
			n.number = float64(h.classID(m, object.Class))
			n.data = binary.LittleEndian.AppendUint64(nil, maphash.Comparable(identitySeed, object.Identity()))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	m.Released = h.dropped.take()
	return m, nil
}

// classID describes a class in every message that uses it, as an earlier one may never have been sent.
func (h *Host) classID(m *Message, class *bridge.Class) uint64 {
	id := h.classes[class]
	if id == 0 {
		id = uint64(len(h.classes) + 1)
		h.classes[class] = id
	}
	for _, known := range m.Classes {
		if known.ID == id {
			return id
		}
	}
	info := classInfo{ID: id, Name: class.Name, Iterates: class.Next != nil, Pairs: class.Pairs}
	info.Summarizes, info.Copied = class.Summary != nil, class.Copied
	for _, operator := range class.Operators {
		info.Operators = append(info.Operators, signatureOf(operator))
	}
	if class.Call != nil {
		info.Call = new(signatureOf(class.Call))
	}
	for _, method := range class.Methods {
		info.Methods = append(info.Methods, signatureOf(method))
	}
	for _, property := range class.Properties {
		info.Properties = append(info.Properties, property.Name)
		info.Editable = append(info.Editable, property.Edit != nil)
	}
	m.Classes = append(m.Classes, info)
	return id
}

// unpack rebuilds the nodes of a guest's message, and refuses any reference or kind that the guest could not have had.
func (h *Host) unpack(m *Message) ([]*node, error) {
	if m == nil {
		return nil, ErrGarbled
	}
	defer h.held.release(m.Released)
	return unflatten(m, func(n *node) error {
		switch n.kind {
		case bridge.KindFunction:
			h.trackCallback(n)
		case bridge.KindObject:
			n.held, _ = h.held.values[n.ref].(*bridge.Object)
			if n.held == (*bridge.Object)(nil) {
				return ErrGarbled
			}
		case bridge.KindBigInt:
			if len(n.data) > hostvalue.MostDigits {
				n.kind = bridge.KindOther
			}
		case kindValue:
			return h.unpackValue(n)
		case kindNoAnswer, kindTask, kindRecord, kindError:
			return ErrGarbled
		}
		return nil
	})
}

// Serve answers a request of the Guest's.
func (h *Host) Serve(m *Message) *Message {
	result, err := h.serve(m)
	if err != nil {
		return h.answer(nil, err)
	}
	if result == nil {
		return h.answer(h.pack())
	}
	return h.answer(h.pack(result.(*node)))
}

func (h *Host) serve(m *Message) (result bridge.Value, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = bridge.Panicked(recovered)
		}
	}()
	size := m.size()
	if limit := h.frame.instance.MaxHeld(); h.serving > 0 && size > limit-h.serving {
		h.held.release(m.Released)
		return nil, fault.New(fault.Limit, "the arguments of nested Go calls would take more than %d bytes; pass less, "+
			"or nest fewer callbacks", limit)
	}
	h.serving += size
	defer func() { h.serving -= size }()
	r := m.Request
	target := h.held.values[r.Ref]
	args, err := h.unpack(m)
	if err != nil {
		return nil, err
	}
	f := &hostFrame{h, h.frame.instance, args, size}
	if r.Op == awaitAny && len(args) == 1 {
		return awaitTasks(f, args[0].number)
	}
	if r.Op == takeResult {
		return collectTask(f, r.Ref)
	}
	if function, ok := target.(*bridge.Function); ok && r.Op == callFunction {
		return function.Call(f)
	}
	if class := h.classByID(r.Ref); r.Op == callMethod && class != nil {
		methods := append(slices.Clip(class.Methods), class.Operators...)
		if class.Call != nil {
			methods = append(methods, class.Call)
		}
		if r.Member < uint64(len(methods)) {
			return methods[r.Member].Call(f)
		}
	}
	object, ok := target.(*bridge.Object)
	switch {
	case !ok:
	case r.Op == nextItem && object.Class.Next != nil:
		item, _, err := object.Next(f)
		return item, err
	case r.Op == summarizeObject && object.Class.Summary != nil:
		return object.Class.Summary(f, object.Self)
	case r.Op == closeObject:
		return nil, object.Close()
	case r.Member < uint64(len(object.Class.Properties)):
		return serveProperty(f, r, object.Class.Properties[r.Member], object.Self)
	}
	return nil, ErrGarbled
}

func serveProperty(f *hostFrame, r request, property *bridge.Property, self any) (bridge.Value, error) {
	switch {
	case r.Op == getProperty:
		return property.Get(f, self)
	case r.Op == setProperty:
		return nil, property.Set(f, self, f.Arg(0))
	case r.Op == rereadProperty && property.Reread != nil:
		return property.Reread(f, self, r.Held)
	case r.Op != editProperty || property.Edit == nil || r.Edit == nil || len(r.Edit.Path) == 0:
		return nil, ErrGarbled
	}
	edit, next := bridge.Edit{Path: r.Edit.Path, Remove: r.Edit.Remove}, 0
	for _, from := range r.Edit.From {
		item := bridge.Item{From: from}
		if from < 0 {
			item.Value, next = f.Arg(next), next+1
		}
		edit.Items = append(edit.Items, item)
	}
	return property.Edit(f, self, edit)
}

func (h *Host) classByID(id uint64) *bridge.Class {
	for class, known := range h.classes {
		if known == id {
			return class
		}
	}
	return nil
}
