// Package wire joins a host's modules and values to an engine in another process. Package worker carries its messages.
//
// The [Host] converts through a frame over plain copies of the script's values, so it gives the same results and errors
// as an engine's own adapter. Functions and objects stay where they are, and cross as numbers, for which the other side
// makes proxies. The host trusts nothing that the [Guest] sends.
//
// # Files
//
//   - wire.go has the API of both sides; node.go has a copied value, and flattens it into a message.
//   - host.go serves the guest's requests, through the frame in host_frame.go.
//   - guest.go makes the proxies, and builds the host's values in the engine; copy.go copies a script's values.
//   - references.go keeps a value alive until the other side has dropped its proxy.
//   - errors.go carries errors, and tasks.go async calls.
//   - snapshot.go keeps a thrown value for script.Error's Decode. Engines in the host's own process use it too.
package wire

import (
	"maps"
	"slices"
	"sync"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// Message is values on their way to the other side. It is plain data, for any encoding of structs.
type Message struct {
	_       struct{} `cbor:",toarray"`
	Request request
	Tokens  []token
	Words   [][]byte
	Classes []classInfo
	// Released lists the references that the sender has let go of.
	Released []uint64
	Failure  *Failure
	// Bounds has, in an offer, the limit of each function that has one, by "module.function".
	Bounds map[string]*bridge.Bound
}

// request says what a message asks for. It is zero in a reply. The values of the message are the arguments.
type request struct {
	_  struct{} `cbor:",toarray"`
	Op operation
	// Ref names a function or an object, or for callMethod a class. Member is the index of a method or a property.
	Ref, Member uint64
	// Held is the argument of rereadProperty, and Edit that of editProperty. Edit's new values are the message's.
	Held bool
	Edit *edit
}

// edit is a bridge.Edit without its values. From has an index for each item that is moved, and -1 for each new one.
type edit struct {
	_      struct{} `cbor:",toarray"`
	Path   []bridge.Step
	Remove int
	From   []int
}

// size estimates the bytes that the values take once they are Go's.
func (m *Message) size() (bytes int) {
	for i := range m.Tokens {
		bytes += 2*bridge.ItemSize + len(m.Tokens[i].Data)
	}
	return bytes
}

type operation uint8

// The operations of a request.
const (
	callFunction operation = iota + 1
	callMethod
	getProperty
	setProperty
	nextItem
	closeObject
	callScript
	awaitAny   // Ref is unused, and the value is how long to wait
	takeResult // Ref is a task
	summarizeObject
	rereadProperty
	editProperty
)

// Transport sends a request and returns the reply. Meanwhile it passes the other side's requests to Serve.
type Transport func(*Message) (*Message, error)

// Host is the side that has the Go values. It serves one process of one VM.
type Host struct {
	peer
	frame hostFrame
	// held has the functions and objects that the script can reach.
	held    references[any]
	classes map[*bridge.Class]uint64
	// serving is the size of the requests that have had no reply yet.
	serving int
	// identities counts the containers that have been given one.
	identities uint64
}

// NewHost returns the host's side of a new process.
func NewHost(instance *bridge.Instance, transport Transport) *Host {
	h := &Host{peer: peer{transport: transport}, classes: map[*bridge.Class]uint64{}}
	h.frame = hostFrame{host: h, instance: instance}
	instance.Remote = true
	return h
}

// Offer describes modules and globals, for Guest.Accept.
func (h *Host) Offer(mods []bindings.Module, globals map[string]any) (*Message, error) {
	modules, err := bridge.Unwrap(mods)
	if err != nil {
		return nil, err
	}
	offered, named := &node{kind: bridge.KindMap}, &node{kind: bridge.KindMap}
	hidden := &node{kind: bridge.KindMap}
	bounds := map[string]*bridge.Bound{}
	for _, module := range modules {
		members := &node{kind: bridge.KindMap}
		for _, function := range module.Functions {
			members.add(function.Name.Snake, h.frame.NewFunction(function))
			if function.Bound != nil {
				bounds[module.Name+"."+function.Name.Snake] = function.Bound
			}
		}
		for _, constant := range module.Constants {
			value, err := constant.Make(&h.frame)
			if err != nil {
				return nil, err
			}
			members.add(constant.Name.Snake, value)
		}
		offered.add(module.Name, members)
		if module.SystemCalls != nil {
			calls := &node{kind: bridge.KindMap}
			for _, function := range module.SystemCalls() {
				calls.add(function.Name.Snake, h.frame.NewFunction(function))
			}
			hidden.add(module.Name, calls)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		value, err := hostvalue.WriteNamed(&h.frame, name, globals[name])
		if err != nil {
			return nil, bridge.Within(err, name)
		}
		named.add(name, value)
	}
	offer, err := h.pack(offered, named, hidden)
	if err == nil {
		offer.Bounds = bounds
	}
	return offer, err
}

// Arguments converts a call's arguments, for Guest.Arguments.
func (h *Host) Arguments(args []any) (*Message, error) {
	nodes := make([]*node, len(args))
	for i, arg := range args {
		value, err := hostvalue.Lend(&h.frame, arg)
		if err != nil {
			return nil, err
		}
		nodes[i] = value.(*node)
	}
	return h.pack(nodes...)
}

// Result fills what target points to from a Guest's Result.
func (h *Host) Result(m *Message, target any) error {
	value, err := first(h.unpack(m))
	if err != nil {
		return err
	}
	return hostvalue.ReadResult(&h.frame, value, target)
}

// Guest is the side that has the engine.
type Guest struct {
	peer
	pacer
	callbacksMutex sync.Mutex
	callbacks      references[bridge.Callback]
	classes        map[uint64]*bridge.Class
	// objects finds the proxy for a host's object by its identity.
	objects bridge.WeakValues[string, bridge.Object]
	// tasks holds the host's tasks that are not ready, by the host's numbers.
	tasks map[uint64]*bridge.Task
}

// NewGuest returns the engine's side.
func NewGuest(transport Transport) *Guest {
	return &Guest{peer: peer{transport: transport}, classes: map[uint64]*bridge.Class{}}
}

// Accept turns a Host's offer into modules and globals that call back to it.
func (g *Guest) Accept(offer *Message) (mods []bindings.Module, globals map[string]any, err error) {
	nodes, err := g.unpack(offer)
	if err != nil {
		return nil, nil, err
	}
	for i, name := range nodes[0].keys {
		module, members := &bridge.Module{Name: name}, nodes[0].items[i]
		for j, member := range members.items {
			if member.kind == bridge.KindFunction {
				function := g.function(member)
				function.Bound = offer.Bounds[name+"."+members.keys[j]]
				module.Functions = append(module.Functions, function)
			} else {
				module.Constants = append(module.Constants,
					&bridge.Constant{Name: bridge.NameOf(members.keys[j]), Make: portable{g, member}.WriteScript})
			}
		}
		if at := slices.Index(nodes[2].keys, name); at >= 0 {
			var calls []*bridge.Function
			for _, call := range nodes[2].items[at].items {
				calls = append(calls, g.function(call))
			}
			module.SystemCalls = func() []*bridge.Function { return calls }
		}
		mods = append(mods, bindings.Module(module.Ref()))
	}
	globals = map[string]any{}
	for i, name := range nodes[1].keys {
		globals[name] = portable{g, nodes[1].items[i]}
	}
	return mods, globals, nil
}

// Arguments gives values for script.Machine's Call.
func (g *Guest) Arguments(m *Message) ([]any, error) {
	nodes, err := g.unpack(m)
	args := make([]any, len(nodes))
	for i, value := range nodes {
		args[i] = portable{g, value}
	}
	return args, err
}

// Result gives a target for script.Machine's Call or Eval, which stores the value in *into.
func (g *Guest) Result(into **Message) any { return &capture{g, into} }

// portable is a value from the host, which builds itself in the engine when an adapter converts it.
type portable struct {
	guest *Guest
	value *node
}

func (p portable) WriteScript(f bridge.Frame) (bridge.Value, error) {
	return p.guest.replay(f, p.value)
}

// capture is the target of a conversion that packs the script's value into a message.
type capture struct {
	guest *Guest
	into  **Message
}

func (c *capture) ReadScript(f bridge.Frame, v bridge.Value) error {
	copied, err := c.guest.copier(f).copy(v)
	if err == nil {
		*c.into, err = c.guest.pack(copied)
	}
	return err
}
