package conformance

import (
	"math/big"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/runtime/script"
)

type (
	tally struct {
		Counts []int
		Marks  []byte
	}
	// bufferedID makes its text from memory that the host can change.
	bufferedID struct{ text []byte }
	lockedNote struct {
		mutex sync.Mutex
		Text  string
	}
	chainLink  struct{ Next *chainLink }
	namedItems []any
)

func (t tally) Total() int { return len(t.Counts) }

func (b bufferedID) MarshalText() ([]byte, error) { return b.text, nil }

func (b *bufferedID) UnmarshalText(text []byte) error {
	b.text = text
	return nil
}

func eight[T any](item T) []T { return slices.Repeat([]T{item}, 8) }

func TestALargeFieldComesBackAsASmallOneDoes(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		given := record{"l": eight(int64(1 << 60))}
		inCallback := pick("inside(function() local _ = r.l end)", "inside(() => { r.l })") + "; return r"
		expectResult(t, withFunction(t, engine, inCallback, record{"inside": func(f func()) { f() }}), given, given)

		type untyped struct{ L []any }
		expectResult(t, withFunction(t, engine, "return r", nil), untyped{eight[any](int64(1 << 60))}, given)

		keeper := withFunction(t, engine, pick("if s then return k.l end k = r", "if (s) return k.l; globalThis.k = r"), nil)
		expectResult(t, keeper, struct{}{}, record{"l": eight(1)})
		expectResult[any](t, keeper, eight[any](1.0), nil, true)

		text := []byte("a")
		expectResult(t, keeper, struct{}{}, record{"l": eight(bufferedID{text})})
		text[0] = 'b'
		expectResult(t, keeper, eight("a"), nil, true)
	})
}

func TestLimitsHoldForWhatIsNotConverted(t *testing.T) {
	const most = 1 << 16
	long := strings.Repeat("x", most/2)
	var deep *chainLink
	for range 600 {
		deep = &chainLink{deep}
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{MaxBytes: most})
		if _, err := vm.Eval(t.Context(), pick(
			"function f(r) return r end function drop() end function thrice(r, s) r.s = s or r.s return {r, r, r} end",
			"function f(r) { return r } function drop() {} function thrice(r, s) { if (s) r.s = s; return [r, r, r] }",
		)); err != nil {
			t.Fatal(err)
		}
		fits := record{"l": slices.Repeat([]any{1}, most/20)}
		expectResult(t, vm, fits, fits)
		for i, c := range []struct {
			function, want string
			args           []any
		}{
			{"drop", "bytes allowed", list(record{"l": make([]bool, most/2)})},
			{"drop", "bytes allowed", list(record{"l": eight(long)})},
			{"drop", "chan int cannot pass", list(record{"l": make([]chan int, 8)})},
			{"drop", "map[bool]int cannot pass", list(record{"l": eight(map[bool]int{true: 1})})},
			{"thrice", "bytes allowed", list(record{"a": long})},
			{"thrice", "bytes allowed", list(record{"a": long}, 1)},
			{"thrice", "bytes allowed", list([]string{long})},
			{"thrice", "bytes allowed", list(logLine{Msg: long})},
		} {
			if _, err := script.Call[any](t.Context(), vm, c.function, c.args...); err == nil ||
				!strings.Contains(err.Error(), c.want) {
				t.Errorf("case %d gave %v", i, err)
			}
		}
		_, err := script.Call[any](t.Context(), withFunction(t, engine, "", nil), "f", record{"l": eight(deep)})
		if err == nil || !strings.Contains(err.Error(), "nested more than") {
			t.Errorf("a deep field gave %v", err)
		}
	})
}

func TestAStructWithMethodsComesBackWithItsEdits(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		echo := withFunction(t, engine, "return r", nil)
		expectResult[any](t, echo, tally{}, tally{})
		expectResult[any](t, echo, []*tally{{}}, []*tally{{}})

		edit := withFunction(t, engine, pick("r.counts[1] = 7; r.counts[2] = 7; r.marks = 'b'",
			"r.counts[0] = 7; r.counts[1] = 7; r.marks[0] = 98")+"; return r", nil)
		onlyCounts := withFunction(t, engine, pick("r.counts[1] = 7; r.counts[2] = 7",
			"r.counts[0] = 7; r.counts[1] = 7")+"; return r", nil)
		fresh := func() tally { return tally{make([]int, 500), []byte("a")} }
		want := fresh()
		want.Counts[0], want.Counts[1] = 7, 7
		expectResult(t, onlyCounts, want, fresh())
		expectResult(t, onlyCounts, want, new(fresh()))
		want.Marks = []byte("b")
		expectResult(t, edit, want, fresh())
	})
}

func TestWhatHasNoCopyComesBackByTheTable(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		echo := withFunction(t, engine, "return r", nil)
		expectResult[any](t, echo, 5.0, script.Copy(5))
		expectResult(t, echo, record{"a": "x", "l": eight[any](record{"k": 1.0})},
			record{"a": script.Copy("x"), "l": eight(bindings.Pairs{Keys: []string{"k"}, Values: []any{1}})})
		expectResult[any](t, withFunction(t, engine, "", nil), nil, (*logLine)(nil))

		got, err := script.Call[record](t.Context(), echo, "f", record{"a": script.Async(func() {}), "b": func() {}})
		if err != nil || reflect.TypeOf(got["a"]) != reflect.TypeOf(got["b"]) {
			t.Errorf("the functions are %#v, %v", got, err)
		}

		note := &lockedNote{Text: "a"}
		note.mutex.Lock()
		expectResult(t, echo, &lockedNote{Text: "a"}, note)
		expectResult(t, echo, record{"l": eight[any](record{"text": "a"})}, record{"l": eight(note)})

		rounded := big.NewFloat(1).SetMode(big.ToZero)
		expectResult(t, echo, rounded, rounded)
	})
}

func TestTheHostMayUseASliceOfKeysAgain(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, _ func(lua, js string) string) {
		echo, pairs := withFunction(t, engine, "return r", nil), bindings.Pairs{Keys: []string{""}, Values: list(true)}
		for _, key := range []string{"a", "a", "a", "b", "é"} {
			pairs.Keys[0] = key
			expectResult(t, echo, record{key: true}, pairs)
		}
	})
}

// These would take exponential and quadratic time if each level looked at those below it again.
func TestDeepValuesAreVisitedOnce(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var badText any = record{"\xff": 1}
		for range 60 {
			badText = record{"a": list(badText, "\xff"), "b": record{"\xff": 1}}
		}
		expectResult(t, withFunction(t, engine, "return r", nil), badText, badText)

		var given, want any = namedItems{1, 1}, list(1, 2.0)
		for range 900 {
			given, want = namedItems{given}, list(want)
		}
		visits := 0 // a getter can count them
		vm := withFunction(t, engine, pick("local t = r while #t == 1 do t = t[1] end t[2] = 2",
			"let t = r; while (t.length == 1) t = t[0]; Object.defineProperty(t, 1, {get: () => (visit(), 2)})",
		)+"; return r", record{"visit": func() { visits++ }})
		if expectResult(t, vm, want, given); visits > 2 {
			t.Errorf("the innermost item was read %d times", visits)
		}
	})
}
