package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/runtime/script"
)

type record = map[string]any

type (
	level    string
	envelope struct{ Trace string }
	logLine  struct {
		Msg    string
		Status int
		At     time.Time
		Offset int64 `json:"-"`
		source string
	}
	richLine struct {
		*envelope
		Msg    string
		Extra  any
		Tags   []string
		Failed error
		Next   *logLine
		offset int
	}
)

var sampleTime = time.Date(2026, 3, 5, 6, 7, 8, 9, time.FixedZone("here", 3600))

func series[T int | int64 | float64](from T, count int) (items []T) {
	for i := range count {
		items = append(items, from+T(i))
	}
	return items
}

// lentValues gives new values each time, so that a test can tell whether the ones that it passed have changed.
func lentValues() record {
	return record{
		"int": 200, "int8": int8(-3), "ns": int64(1798888965123456789), "u64": uint64(7), "f32": float32(0.1),
		"zero": math.Copysign(0, -1), "time": sampleTime, "duration": time.Minute, "num": json.Number("12"),
		"level": level("info"), "bytes": []byte{255, 0}, "raw": json.RawMessage(`{"a":1}`), "nobytes": []byte(nil),
		"list": []any{}, "nolist": []string(nil), "map": record{}, "nomap": record(nil), "nil": nil,
		"nilpointer": (*logLine)(nil), "floats": []float64{1}, "wide": series[int64](1<<60, 20), "array": [2]int{1, 2},
		"big": new(big.Int).Lsh(big.NewInt(1), 80), "address": netip.MustParseAddr("10.0.0.1"), "count": new(5),
		"vector": floats.Vector{F32: []float32{1, 2}}, "ids": map[int]uint16{1: 2}, "error": errors.ErrUnsupported,
		"line": logLine{"m", 200, sampleTime, 9, "s"}, "pointer": &logLine{Msg: "m", source: "s"},
		"rich":   richLine{&envelope{"t"}, "m", 3, nil, errors.ErrUnsupported, nil, 4},
		"nested": record{"items": []any{1, record{"id": int64(1 << 60)}}}, "latin1": "caf\xe9",
		"deep":  record{"names": []string{"caf\xe9"}, "n": 1},
		"large": record{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5, "f": 6, "g": 7, "h": series(0, 9), "i": []byte{1}},
	}
}

// withFunction starts a VM whose function f takes r, and has the body.
func withFunction(t *testing.T, engine script.Engine, body string, globals record) *script.VM {
	t.Helper()
	vm := start(t, engine, script.Config{Modules: std.Modules(), ModuleGlobals: true, Globals: globals})
	source := both("function f(r, s) "+body+" end", "function f(r, s) {"+body+"}")[engine.Name()]
	if _, err := vm.Eval(t.Context(), source); err != nil {
		t.Fatal(err)
	}
	return vm
}

func expectResult[R any](t *testing.T, vm *script.VM, want R, args ...any) R {
	t.Helper()
	got, err := script.Call[R](t.Context(), vm, "f", args...)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v\nwant %#v", got, err, want)
	}
	return got
}

func TestAnUnchangedValueKeepsItsGoType(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		echo := withFunction(t, engine, "return r", nil)
		change := withFunction(t, engine, "r.added = 1; return r", nil)
		copier := withFunction(t, engine, pick("return {v = r.v}", "return {...r}"), nil)
		for name := range lentValues() {
			value, want := lentValues()[name], lentValues()[name]
			expectResult(t, echo, record{"v": want}, record{"v": value})
			expectResult[any](t, echo, record{"v": want}, record{"v": value})
			passed := record{"v": value}
			expectResult(t, change, record{"v": want, "added": 1.0}, passed)
			if !reflect.DeepEqual(passed, record{"v": want}) {
				t.Errorf("the host's %s has become %v", name, passed)
			}
			if name != "latin1" {
				expectResult(t, copier, record{"v": want}, record{"v": value})
				expectResult(t, echo, []any{want}, []any{value})
			}
			if !slices.Contains([]string{"latin1", "error", "nilpointer"}, name) {
				expectResult(t, echo, want, value)
			}
		}
		expectResult(t, echo, lentValues(), lentValues())
	})
}

func TestOnlyWhatTheScriptChangesIsConverted(t *testing.T) {
	line := func(status int) logLine { return logLine{"m", status, sampleTime, 9, "s"} }
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		for _, c := range []struct {
			lua, js     string
			given, want any
		}{
			{"r.a = r.a + 1", "", record{"a": 1, "b": 2}, record{"a": 2.0, "b": 2}},
			{"r.a = nil", "delete r.a", record{"a": 1, "b": 2}, record{"b": 2}},
			{"r.a = nil", "r.a = undefined", record{"a": 1, "b": []int{2}}, record{"b": []int{2}}},
			{"r.a = '1'", "", record{"a": 1}, record{"a": "1"}},
			{"r.m.x = 1", "", record{"m": record{"n": 2}, "k": 3}, record{"m": record{"n": 2, "x": 1.0}, "k": 3}},
			{"r.x = 1", "", record(nil), record{"x": 1.0}},
			{"r.l[2] = 0", "r.l[1] = 0", record{"l": []int{1, 2}}, record{"l": []any{1, 0.0}}},
			{"table.remove(r.l)", "r.l.pop()", record{"l": series(0, 9)}, record{"l": []any{0, 1, 2, 3, 4, 5, 6, 7}}},
			{"r.n = #r.l", "r.n = r.l.length", record{"l": series(0, 9)}, record{"l": series(0, 9), "n": 9.0}},
			{"r.l = 1", "", record{"l": series(0, 9), "k": series(0, 9)}, record{"l": 1.0, "k": series(0, 9)}},
			{"r.l = nil", "delete r.l", record{"l": series(0, 9)}, record{}},
			{"r = {inner = r.l}", "r = {inner: r.l}", record{"l": []int{1}}, record{"inner": []int{1}}},
			{"r = {r[2]}", "r = r.slice(1)", []record{{"a": 1}, {"a": 2}}, []any{record{"a": 2}}},
			{"r.b = 'a'", "r.b = 'a'", record{"b": "caf\xe9", "c": "\xff"}, record{"b": "a", "c": "\xff"}},
			{"r.b = nil", "delete r.b", record{"b": "caf\xe9"}, record{}},
			{"r.status = 1", "", line(200), record{"msg": "m", "status": 1.0, "at": sampleTime}},
			{"r.ids['1'] = 0", "", record{"ids": map[int]int{1: 1, 2: 2}}, record{"ids": record{"1": 0.0, "2": 2}}},
			{"setmetatable(r, {})", "Object.freeze(r)", record{"l": series(0, 9), "a": 1}, nil},
			{"for _ in pairs(r) do end", "r[Symbol()] = Object.entries(r)", record{"l": series(0, 9), "a": 1}, nil},
			{"r.a = r.a", "Object.defineProperty(r, 'a', {get: () => 1})", record{"l": series(0, 9), "a": 1}, nil},
		} {
			if c.js == "" {
				c.js = c.lua
			}
			if c.want == nil {
				c.want = c.given
			}
			expectResult(t, withFunction(t, engine, pick(c.lua, c.js)+"; return r", nil), c.want, c.given)
		}
		edit := withFunction(t, engine, pick("r.b = 'b'", "r.b[0] = 98")+"; return r", nil)
		want := both("b", "")[engine.Name()]
		if got, _ := script.Call[record](t.Context(), edit, "f", record{"b": []byte("a")}); got["b"] != any(want) &&
			!reflect.DeepEqual(got["b"], []byte("b")) {
			t.Errorf("the edited bytes are %#v", got["b"])
		}
		expectResult[any](t, withFunction(t, engine, "return r + s", nil), 2.0, 2, 0)
	})
}

func TestAStructThatComesBackKeepsItsHiddenFields(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		edit := withFunction(t, engine, "r.msg = 'new'; return r", nil)
		expectResult(t, edit, logLine{"new", 200, sampleTime, 9, "s"}, logLine{"m", 200, sampleTime, 9, "s"})
		expectResult(t, edit, &logLine{Msg: "new", source: "s"}, &logLine{Msg: "m", source: "s"})
		rich := func(msg, trace string) richLine {
			return richLine{&envelope{trace}, msg, 3, nil, errors.ErrUnsupported, &logLine{source: "s"}, 4}
		}
		expectResult(t, edit, rich("new", "t"), rich("m", "t"))
		given := rich("m", "t")
		expectResult(t, withFunction(t, engine, "r.trace = 'new'; return r", nil), rich("m", "new"), given)
		if given.Trace != "t" {
			t.Error("the script wrote to the host's embedded struct")
		}
		removed := withFunction(t, engine, pick("r.msg = nil", "delete r.msg")+"; return r", nil)
		expectResult(t, removed, logLine{source: "s"}, logLine{Msg: "m", source: "s"})
		// Another record must not take on what is hidden in the one that was passed.
		other := withFunction(t, engine, pick("return {msg = r.msg}", "return {msg: r.msg}"), nil)
		expectResult(t, other, logLine{Msg: "m"}, logLine{Msg: "m", source: "s"})
	})
}

func TestGoFunctionsAndCallbacksSeeUnchangedValuesToo(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var emitted, mapped record
		vm := withFunction(t, engine, "emit(r); apply("+pick("function(x) x.n = 1 return x end", "x => ({...x, n: 1})")+")", record{
			"emit":  func(r record) { emitted = r },
			"apply": func(f func(record) record) { mapped = f(record{"id": int64(1 << 60), "l": series(0, 9)}) },
		})
		expectResult(t, vm, struct{}{}, lentValues())
		if !reflect.DeepEqual(emitted, lentValues()) {
			t.Errorf("emit got %#v", emitted)
		}
		if want := (record{"id": int64(1 << 60), "l": series(0, 9), "n": 1.0}); !reflect.DeepEqual(mapped, want) {
			t.Errorf("the callback gave %#v", mapped)
		}
	})
}

func TestLentValuesShareNoMemoryWithTheHost(t *testing.T) {
	fresh := func() record {
		lines := slices.Repeat([]logLine{{Msg: "m"}}, 8)
		return record{"l": series(0.0, 9), "b": []byte{1}, "m": record{"k": []any{record{"x": 1.0}, 1, 2, 3, 4, 5, 6, 7}},
			"p": &lines, "big": slices.Repeat([]*big.Int{big.NewInt(1)}, 8)}
	}
	spoil := func(r record) {
		r["l"].([]float64)[0], r["b"].([]byte)[0], (*r["p"].(*[]logLine))[0].Msg = 9, 9, "spoiled"
		r["m"].(record)["k"].([]any)[0].(record)["x"] = 9.0
		r["big"].([]*big.Int)[0].SetInt64(9)
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := withFunction(t, engine, pick(
			"if s then return table.concat({k.l[1], k.b:byte(), k.m.k[1].x, k.p[1].msg, k.big[1]}) end k = r",
			"if (s) return [k.l[0], k.b[0], k.m.k[0].x, k.p[0].msg, k.big[0]].join(''); globalThis.k = r")+"; return r", nil)
		given := fresh()
		got := expectResult(t, vm, fresh(), given)
		if spoil(given); !reflect.DeepEqual(got, fresh()) {
			t.Errorf("the result has changed with the argument, to %v", got)
		}
		spoil(got)
		expectResult(t, vm, "011m1", nil, true)
	})
}

func TestALargeFieldLooksLikeAnyOther(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		given := record{"a": 1, "z": 2}
		for _, key := range strings.Split("bcdefg", "") {
			given[key] = series(0, 8)
		}
		want, _ := json.Marshal(given)
		expectResult(t, withFunction(t, engine, "return json.encode(r)", nil), string(want), given)
		keys := pick("local k = '' for key in pairs(r) do k = k .. key end return k", "return Object.keys(r).join('')")
		expectResult(t, withFunction(t, engine, "r.y = r.c; "+keys, nil), "abcdefgzy", given)
		keys = pick("local k = '' for key in next, r do k = k .. key end return k",
			"let k = ''; for (const key in r) k += key; return k")
		expectResult(t, withFunction(t, engine, keys, nil), "abcdefgz", given)
		expectResult(t, withFunction(t, engine, pick("return r.b == rawget(r, 'b') and getmetatable(r) == nil",
			"return r.b === Object.getOwnPropertyDescriptor(r, 'b').value"), nil), true, given)
	})
}

func TestJavaScriptIsToldOfBadTextThatItReads(t *testing.T) {
	for _, engine := range everyEngine {
		if engine.Name() != "js" {
			continue
		}
		for _, body := range []string{"return r.msg.length", "return {...r}", "return JSON.stringify(r)"} {
			_, err := script.Call[any](t.Context(), withFunction(t, engine, body, nil), "f", record{"msg": "caf\xe9"})
			if failure := script.AsError(err); err == nil || failure.Code != fault.Encoding ||
				!strings.Contains(failure.Message, `key "msg"`) {
				t.Errorf("%s gave %v", body, err)
			}
		}
	}
}

// A flat record takes a fast path. Adding a list to it, which is then taken out of the result, gives the plain one.
func TestPatchingAFlatRecordAgreesWithReadingIt(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		random := rand.New(rand.NewPCG(1, 2))
		values := []any{0, 1, 1.0, "1", true, nil, int64(1 << 60), uint64(1), sampleTime, "é"}
		edits := []string{"1", "'1'", "false", "r.k1", "r.k2", pick("nil", "undefined"), pick("json.null", "null")}
		for range 20 {
			var body strings.Builder
			for range random.IntN(4) {
				fmt.Fprintf(&body, "r.k%d = %s; ", random.IntN(20), edits[random.IntN(len(edits))])
			}
			vm := withFunction(t, engine, body.String()+"return r", nil)
			for range 10 {
				flat := record{}
				for range 1 + random.IntN(30) {
					flat[fmt.Sprint("k", random.IntN(20))] = values[random.IntN(len(values))]
				}
				other := maps.Clone(flat)
				other["list"] = []int{1}
				want, err := script.Call[record](t.Context(), vm, "f", other)
				if err != nil {
					t.Fatal(err)
				}
				delete(want, "list")
				expectResult(t, vm, want, flat)
			}
		}
	})
}
