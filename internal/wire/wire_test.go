package wire

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"reflect"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	"github.com/sennit/sennit/internal/lua/adapter"
)

// run joins a Host to a Guest in this process, and runs Lua source that may use the host's globals.
func run(t *testing.T, globals map[string]any, source string, result any) error {
	t.Helper()
	state := lua.NewState()
	defer state.Close()
	binding, err := adapter.New(state)
	if err != nil {
		t.Fatal(err)
	}
	var guest *Guest
	host := NewHost(bridge.NewInstance(bridge.Of(binding.Instance()).Dialect),
		func(request *Message) (*Message, error) { return guest.Serve(t.Context(), request) })
	guest = NewGuest(func(request *Message) (*Message, error) { return host.Serve(request), nil })
	offer, err := host.Offer(nil, globals)
	if err != nil {
		t.Fatal(err)
	}
	_, proxies, err := guest.Accept(offer)
	if err != nil {
		t.Fatal(err)
	}
	for name, proxy := range proxies {
		value, err := binding.ToLua(state, name, proxy)
		if err != nil {
			t.Fatal(err)
		}
		state.SetGlobal(name, value)
	}
	if err := state.DoString(source); err != nil {
		return err
	}
	var reply *Message
	if err := binding.FromLua(state, "result", state.Get(1), guest.Result(&reply)); err != nil {
		return err
	}
	return host.Result(reply, result)
}

func TestDataComesBackAsItWent(t *testing.T) {
	want := map[string]any{"list": []any{1.5, "\xff", true, nil, []any{}}, "map": map[string]any{"": "empty key"}}
	var got any
	err := run(t, map[string]any{"data": want, "echo": func(x any) any { return x }}, "return echo(data)", &got)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
}

type basket struct{ Items []string }

func (b *basket) Each(visit func(string) string) (joined string) {
	for _, item := range b.Items {
		joined += visit(item)
	}
	return joined
}

func TestObjectsStayInTheHostAndCallbacksInTheGuest(t *testing.T) {
	shared := &basket{[]string{"a"}}
	var got struct {
		Same   *basket
		Joined string
	}
	err := run(t, map[string]any{"basket": shared},
		`basket.items = {"a", "b"}; return {same = basket, joined = basket:each(string.upper)}`, &got)
	if err != nil || got.Same != shared || got.Joined != "AB" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnErrorKeepsItsFieldsAndComesBackAsItself(t *testing.T) {
	var here, there Errors
	sent := fault.New(fault.IO, "gone").Advise(fault.Grant, "; ask").Because(fs.ErrNotExist)
	sent.Path, sent.Line = "a.txt", 3
	arrived := there.Decode(here.Encode(sent))
	known, ok := arrived.(*fault.Error)
	if !ok || known == sent || known.Error() != sent.Error() || known.Advice != sent.Advice ||
		!errors.Is(arrived, fs.ErrNotExist) || errors.Is(arrived, fs.ErrExist) {
		t.Fatalf("it arrived as %#v", arrived)
	}
	if back := here.Decode(there.Encode(arrived)); back != error(sent) {
		t.Errorf("it came back as %#v", back)
	}
	wrapped := here.Decode(there.Encode(fmt.Errorf("loading: %w", arrived)))
	if !errors.Is(wrapped, sent) || !strings.HasPrefix(wrapped.Error(), "loading: ") {
		t.Errorf("wrapped, it came back as %#v", wrapped)
	}
	chain := &bridge.Causes{Chain: []bridge.Cause{{Message: "inner"}}, Errs: []error{arrived}}
	if back := here.Decode(there.Encode(chain)); !errors.Is(back, sent) || back.Error() != "inner" {
		t.Errorf("in a chain, it came back as %#v", back)
	}
}

// newHost holds a function under the reference 2, and an object under 1.
func newHost(t *testing.T) *Host {
	host := NewHost(bridge.NewInstance(&bridge.Dialect{UTF16: true, BigInts: true}),
		func(*Message) (*Message, error) { return nil, errors.New("the guest has gone") })
	globals := map[string]any{"a": &editable{Rows: [][]int{{1}, {2}}}, "b": func(...any) {}}
	if _, err := host.Offer(nil, globals); err != nil {
		t.Fatal(err)
	}
	return host
}

type editable struct {
	Rows  [][]int
	Named map[string]any
}

func (*editable) Take([]uint16, map[int]float32, *editable) {}

func TestAHostRefusesWhatNoGuestWouldSend(t *testing.T) {
	tooDeep := make([]token, hostvalue.MaxDepth+10)
	for i := range tooDeep[1:] {
		tooDeep[i] = token{Kind: bridge.KindList, Ref: 1}
	}
	for name, tokens := range map[string][]token{
		"no value":                {},
		"two values":              {{}, {}},
		"an unknown kind":         {{Kind: kindError + 1}},
		"a kind of the host's":    {{Kind: kindTask}},
		"an unknown word":         {{Word: 1}},
		"a word past any int32":   {{Word: math.MaxUint32}},
		"a list that is cut off":  {{Kind: bridge.KindList, Ref: math.MaxUint64}, {}},
		"a key with no value":     {{Kind: bridge.KindMap, Ref: 1}, {}},
		"an object never given":   {{Kind: bridge.KindObject, Ref: 3}},
		"a function as an object": {{Kind: bridge.KindObject, Ref: 2}},
		"an unknown value type":   {{Kind: kindValue, Data: []byte("None"), Ref: 1}, {}},
		"too much nesting":        tooDeep,
	} {
		if err := newHost(t).Result(&Message{Tokens: tokens}, new(any)); !errors.Is(err, ErrGarbled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// FuzzHostServesAnyRequest makes a token of every three bytes, so that the search spends no time on CBOR, which package
// worker fuzzes.
func FuzzHostServesAnyRequest(f *testing.F) {
	list := byte(bridge.KindList)
	f.Add(byte(callFunction), byte(2), byte(0), 0, 0, 0, 0, []byte{list, 0, 1, byte(bridge.KindVector), 32, 8})
	f.Add(byte(callMethod), byte(1), byte(0), 0, 0, 0, 0,
		[]byte{byte(bridge.KindObject), 0, 1, byte(bridge.KindBytes), 3, 4})
	f.Add(byte(editProperty), byte(1), byte(0), 0, 2, 1, -1, []byte{list, 0, 0})
	f.Add(byte(editProperty), byte(1), byte(0), math.MaxInt, math.MaxInt, 0, 1, []byte{})
	f.Fuzz(func(t *testing.T, op, ref, member byte, index, length, remove, from int, data []byte) {
		if operation(op) == awaitAny {
			return // a guest may ask to wait for as long as its call lasts
		}
		path := []bridge.Step{{InList: member == 0, Index: index, Length: length}}
		m := &Message{Request: request{Op: operation(op), Ref: uint64(ref), Member: uint64(member),
			Edit: &edit{Path: path, Remove: remove, From: []int{from}}}}
		for ; len(data) >= 3; data = data[3:] {
			m.Tokens = append(m.Tokens, token{
				Kind: bridge.Kind(data[0]), Number: float64(int8(data[1])), Ref: uint64(data[2]),
				Data: data[:min(int(data[2]), len(data))],
			})
		}
		host := newHost(t)
		if failure := host.Serve(m).Failure; failure != nil && failure.Fault != nil &&
			failure.Fault.Code == fault.Panic {
			t.Errorf("%s", failure.Text)
		}
		// Nothing recovers from a panic in Decode, so one would fail the test by itself.
		snapshot := Snapshot{Dialect: host.frame.instance.Dialect, Value: *m}
		_, _ = snapshot.Decode(new(any)), snapshot.Decode(new(struct{ Cause []int }))
	})
}
