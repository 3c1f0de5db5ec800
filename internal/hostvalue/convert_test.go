package hostvalue_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
	jsadapter "github.com/sennit/sennit/internal/js/adapter"
	"github.com/sennit/sennit/internal/lua/adapter"
)

// engine is a bare Lua state, which is the smallest real frame to convert through.
type engine struct {
	*adapter.Binding
	state *lua.LState
}

func newEngine(t *testing.T) engine {
	state := lua.NewState()
	t.Cleanup(state.Close)
	binding, err := adapter.New(state)
	if err != nil {
		t.Fatal(err)
	}
	return engine{binding, state}
}

// eval sets the global x, and reads what source returns into target.
func (e engine) eval(x any, source string, target any) error {
	value, err := e.ToLua(e.state, "x", x)
	if err != nil {
		return err
	}
	e.state.SetGlobal("x", value)
	if err := e.state.DoString(source); err != nil {
		return err
	}
	defer e.state.SetTop(0)
	return e.FromLua(e.state, "result", e.state.Get(1), target)
}

type Audit struct{ CreatedAt time.Time }

type order struct {
	*Audit
	UserID uint64
	Note   string `json:"x-note"`
	Secret string `json:"-"`
	Wait   time.Duration
	Counts map[int8][]float32
}

func TestAStructComesBackAsItWent(t *testing.T) {
	audit := &Audit{time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC)}
	for _, sent := range []order{
		{audit, math.MaxUint64, "a", "", time.Second, map[int8][]float32{-1: {0.5}}},
		{Counts: map[int8][]float32{}},
	} {
		var got order
		if err := newEngine(t).eval(sent, "return x", &got); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("sent %+v, got %+v, %v", sent, got, err)
		}
	}
}

func TestFieldsHaveTheNamesOfTheLanguageOrTheirTags(t *testing.T) {
	var got string
	err := newEngine(t).eval(order{Audit: &Audit{}}, `local names = {}
		for name in pairs(x) do names[#names + 1] = name end
		table.sort(names)
		return table.concat(names, " ")`, &got)
	if want := "counts created_at user_id wait x-note"; got != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestReadSaysWhatDoesNotFit(t *testing.T) {
	for _, c := range []struct {
		source string
		target any
		want   string
	}{
		{`return 128`, new(int8), "from -128 to 127, got 128"},
		{`return -1`, new(uint32), "from 0 to 4294967295"},
		{`return 1e39`, new(float32), "too large for a 32-bit float"},
		{`return "1"`, new(int), "expected an integer, got a string"},
		{`return {1, 2}`, new([3]int), "a list of 3 items, got 2"},
		{`return {user_di = 1}`, new(order), `did you mean "user_id"`},
		{`return {wait = "2 days"}`, new(order), "is not a duration"},
		{`return {counts = {["7"] = {1, "a"}}}`, new(order), `key "counts": key "7": item 2: expected a number`},
		{`return {counts = {["200"] = {}}}`, new(order), "a key that is a Go int8"},
		{`local t = {}; t[1] = t; return t`, new(any), "contains itself"},
		{`local t = {}; for i = 1, 1001 do t = {t} end; return t`, new(any), "nested more than 1000 deep"},
		{`return 1`, new(chan int), "cannot pass"},
	} {
		if err := newEngine(t).eval(nil, c.source, c.target); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestAValueThatSharesItsPartsIsBoundedBothWays(t *testing.T) {
	e, shared := newEngine(t), []any{}
	bridge.Of(e.Instance()).MaxBytes = 1 << 16
	for range 60 {
		shared = []any{shared, shared}
	}
	for _, err := range []error{
		e.eval(shared, "", nil),
		e.eval(nil, `local t = {}; for i = 1, 60 do t = {t, t} end; return t`, new(any)),
	} {
		if err == nil || !strings.Contains(err.Error(), "65536 bytes allowed") {
			t.Errorf("got %v", err)
		}
	}
}

type cart struct{ Items []string }

func (c *cart) Count() int { return len(c.Items) }

func TestAnEditReplacesASharedFieldAndLeavesTheOldValue(t *testing.T) {
	old := []string{"tea", "bread"}
	shared, copied := &cart{old}, &cart{old}
	vm := goja.New() // a bare Lua state does not pass such writes on
	binding, err := jsadapter.New(vm)
	if err != nil {
		t.Fatal(err)
	}
	carts, err := binding.ToJS("carts", []any{shared, hostvalue.Copy{Value: copied}})
	if err := errors.Join(err, vm.Set("carts", carts)); err != nil {
		t.Fatal(err)
	}
	if _, err := vm.RunString(`for (const cart of carts) { cart.items[0] = "milk"; cart.items.push("jam") }`); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(shared.Items, " "); got != "milk bread jam" {
		t.Errorf("the shared struct has %s", got)
	}
	if old[0] != "tea" || len(copied.Items) != 2 {
		t.Errorf("the old slice is now %v, and the copied struct %v", old, copied)
	}
}

func TestFunctionsAndCallbacksFollowTheirGoTypes(t *testing.T) {
	sum := func(each func(int) (int, bool), numbers ...int) (total int) {
		for _, number := range numbers {
			if changed, ok := each(number); ok {
				total += changed
			}
		}
		return total
	}
	var got int
	err := newEngine(t).eval(sum, `return x(function(n) if n > 1 then return 10 * n end end, 1, 2, 3)`, &got)
	if got != 50 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	err = newEngine(t).eval(func() (a, b int) { return 1, 2 }, "", nil)
	if err == nil || !strings.Contains(err.Error(), "return a struct") {
		t.Errorf("for two results, got %v", err)
	}
}
