package wire

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// A snapshot is taken for every failure, whether or not the host decodes it, so these limits keep it small.
const (
	snapshotValues = 10_000
	snapshotBytes  = 1 << 20
	snapshotDepth  = 100
)

// errorFields are those that any error may have. Decode ignores them if the host's struct has no such fields.
var errorFields = []string{"message", "name", "cause"}

// Snapshot is a copy of a thrown value, which needs neither its VM nor its process.
// It is plain data, and any goroutine may decode it.
type Snapshot struct {
	_       struct{} `cbor:",toarray"`
	Dialect *bridge.Dialect
	Value   Message
}

// ObjectReader is for a language whose objects are not all plain data.
type ObjectReader interface {
	// ErrorKeys lists the fields of one of the language's error objects. For other values, ok is false.
	ErrorKeys(v bridge.Value) (keys []string, ok bool)
	// IsGetter reports whether reading a field would run script code.
	IsGetter(v bridge.Value, key string) bool
}

// Target returns the value to pass to an adapter's conversion, so that the conversion fills s. objects may be nil.
func (s *Snapshot) Target(objects ObjectReader) hostvalue.PortableTarget {
	return &snapshotter{into: s, objects: objects, values: snapshotValues, bytes: snapshotBytes}
}

// snapshotter is the copier of a thrown value. It runs no script code, and keeps nothing of the VM's.
type snapshotter struct {
	into    *Snapshot
	objects ObjectReader
	frame   bridge.Frame
	// open holds the containers that it is inside of.
	open []any
	// values and bytes are what it may still copy.
	values, bytes int
}

// snapshotErrors encodes the errors of all snapshots. They hold nothing of a VM.
var snapshotErrors Errors

func (s *snapshotter) ReadScript(f bridge.Frame, v bridge.Value) error {
	s.frame, s.into.Dialect = f, f.Instance().Dialect
	copied := orFailure(s.copy(v))
	s.into.Value.Tokens = make([]token, 0, 1+len(copied.keys)+len(copied.items))
	return flatten(&s.into.Value, []*node{copied}, anyNode)
}

// orFailure keeps the error of a part that could not be copied, for Decode to report if that part is wanted.
func orFailure(n *node, err error) *node {
	if err != nil {
		return &node{kind: bridge.KindOther, readErr: snapshotErrors.Encode(err)}
	}
	return n
}

func (s *snapshotter) spend(values, bytes int) error {
	if values > s.values || bytes > s.bytes {
		s.values, s.bytes = -1, -1 // looking at further large parts would take time too
		return errSnapshotSize
	}
	s.values, s.bytes = s.values-values, s.bytes-bytes
	return nil
}

var errSnapshotSize = fault.New(fault.Limit,
	"at most %d values and %d bytes of it are kept; throw less", snapshotValues, snapshotBytes)

func (s *snapshotter) copy(v bridge.Value) (*node, error) {
	if err := s.spend(0, 0); err != nil {
		return nil, err
	}
	f := s.frame
	if s.objects != nil {
		if keys, ok := s.objects.ErrorKeys(v); ok {
			return s.copyFields(v, keys)
		}
	}
	kind := f.Kind(v)
	switch kind {
	case bridge.KindList:
		return copyList(f, s, v)
	case bridge.KindEntries:
		return copyMap(f, s, v)
	case bridge.KindMap:
		keys, err := f.Keys(v)
		if err != nil {
			return nil, err
		}
		return s.copyFields(v, keys)
	case bridge.KindFunction, bridge.KindObject:
		return nil, fault.New(fault.Argument, "%s does not outlast its call; throw plain data", f.Describe(v))
	}
	if err := s.spend(0, sizeOf(f, v)); err != nil {
		return nil, err
	}
	n := copyScalar(f, &snapshotErrors, v, kind)
	if kind != bridge.KindString {
		n.data = bytes.Clone(n.data) // the script can still change a typed array
	}
	return n, nil
}

// sizeOf estimates the bytes that a value without parts holds.
func sizeOf(f bridge.Frame, v bridge.Value) int {
	if data, ok := f.Bytes(v); ok {
		return len(data)
	}
	if vector, ok := f.Vector(v); ok {
		return vector.Len() * vector.Bits() / 8
	}
	if wide, ok := f.BigInt(v); ok {
		return wide.BitLen() // far more than it holds, since its digits are slow to write
	}
	text, _, _ := f.Text(v)
	return len(text)
}

func (s *snapshotter) Enter(container any, count int) error {
	if slices.Contains(s.open, container) {
		return fault.New(fault.Argument, "the value contains itself; break the cycle")
	}
	if len(s.open) >= snapshotDepth {
		return fault.New(fault.Limit, "the value is nested more than %d deep", snapshotDepth)
	}
	if err := s.spend(count, 0); err != nil {
		return err
	}
	s.open = append(s.open, container)
	return nil
}

func (s *snapshotter) Leave() { s.open = s.open[:len(s.open)-1] }

// copyFields takes errorFields last, so that a huge cause does not crowd out the other fields. One of them that cannot
// be copied does not fail the whole, since the host may not ask for it.
func (s *snapshotter) copyFields(table bridge.Value, keys []string) (*node, error) {
	keys = slices.Clone(keys)
	slices.SortStableFunc(keys, func(a, b string) int {
		return cmp.Compare(slices.Index(errorFields, a), slices.Index(errorFields, b))
	})
	return copyTable(s.frame, s, table, keys, func(key string) (*node, error) {
		n, err := s.copyField(table, key)
		if slices.Contains(errorFields, key) {
			return orFailure(n, err), nil
		}
		return n, err
	})
}

func (s *snapshotter) copyField(table bridge.Value, key string) (*node, error) {
	if err := s.spend(0, len(key)); err != nil {
		return nil, err
	}
	if s.objects != nil && s.objects.IsGetter(table, key) {
		return nil, fault.New(fault.Argument, "a getter of a thrown value is not run; throw plain data")
	}
	return s.copy(s.frame.Get(table, key))
}

// IsLuaNil reports whether the value is Lua's nil, which a call of error without an argument raises.
func (s *Snapshot) IsLuaNil() bool {
	tokens := s.Value.Tokens
	return s.Dialect != nil && s.Dialect.Nil == "nil" && len(tokens) == 1 && tokens[0].Kind == bridge.KindNil
}

// Decode fills what into points to, as a call's result would.
func (s *Snapshot) Decode(into any) error {
	value, err := first(unflatten(&s.Value, func(n *node) error {
		if n.kind == bridge.KindFunction || n.kind == bridge.KindObject {
			return ErrGarbled
		}
		return nil
	}))
	if err != nil || s.Dialect == nil {
		return ErrGarbled
	}
	host := &Host{}
	host.frame = hostFrame{host: host, instance: bridge.NewInstance(s.Dialect)}
	s.dropUnwanted(value, reflect.TypeOf(into))
	err = firstCopyError(&host.frame, value)
	if err == nil {
		err = hostvalue.Read(&host.frame, value, into)
	}
	return bridge.Within(err, "the thrown value")
}

// dropUnwanted takes the errorFields that t lacks out of an error and its causes.
func (s *Snapshot) dropUnwanted(n *node, t reflect.Type) {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == nil || t.Kind() != reflect.Struct || n.kind != bridge.KindMap {
		return
	}
	for _, key := range errorFields {
		at := slices.Index(n.keys, key)
		if at < 0 {
			continue
		}
		if field := hostvalue.FieldType(s.Dialect, t, key); field != nil {
			s.dropUnwanted(n.items[at], field)
		} else {
			n.keys, n.items = slices.Delete(n.keys, at, at+1), slices.Delete(n.items, at, at+1)
		}
	}
}

// firstCopyError returns the error of the first part of the value that was not copied, or nil.
func firstCopyError(f *hostFrame, n *node) error {
	if n.kind == bridge.KindOther {
		return f.host.Decode(n.readErr)
	}
	for i, item := range n.items {
		if err := firstCopyError(f, item); err != nil && n.keyed() {
			return bridge.WithinKey(err, n.keys[i])
		} else if err != nil {
			return bridge.WithinItem(f, err, i)
		}
	}
	return nil
}
