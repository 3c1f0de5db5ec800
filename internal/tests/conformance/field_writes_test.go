package conformance

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/runtime/script"
)

type (
	gear struct {
		Name   string
		Tags   []string
		Note   *string
		serial int
	}
	spot struct {
		X     int
		Inner struct{ Y int }
		Marks []int
		id    int
	}
	hero struct {
		HP     int
		Inv    map[string]int
		Tags   []string
		Gear   []gear
		Worn   map[string]*gear
		Groups map[string][]int
		ByID   map[int]string `json:"by_id"`
		Data   any
		Pair   [2]int
		Stats  struct{ Buffs map[string]time.Duration }
		Spots  []spot
		Blob   []byte
		Vector floats.Vector
		Empty  []int
		None   map[string]int
	}
)

func (s spot) Double() int { return 2 * s.X }
func (s *spot) Move()      { s.X++ }

func (h *hero) Gold() int      { return h.Inv["gold"] }
func (h *hero) FirstByte() int { return int(h.Blob[0]) }
func (h *hero) Tag(tag string) { h.Tags = append(slices.Clip(h.Tags), tag) }
func (h *hero) Drop()          { h.Gear = h.Gear[1:] }

func newHero() *hero {
	h := &hero{
		Inv: map[string]int{"gold": 1, "gem": 2}, Tags: []string{"b", "a", "c"},
		Gear: []gear{{Name: "z", serial: 1}, {Name: "y", Tags: []string{"t"}, serial: 2}},
		Worn: map[string]*gear{"head": {Name: "cap", Note: new("old"), serial: 3}}, Groups: map[string][]int{"a": {1}},
		ByID: map[int]string{7: "x"}, Data: map[string]any{"n": 1, "list": []any{int8(2), time.Second}},
		Spots: []spot{{X: 1, id: 5}}, Blob: []byte{1, 2}, Vector: floats.Vector{F64: []float64{1, 2}},
	}
	h.Stats.Buffs = map[string]time.Duration{}
	return h
}

type fieldWrite struct {
	lua, js string
	// want makes the same change in Go. problem is a part of the error that must follow it.
	want    func(h *hero)
	problem string
}

func checkFieldWrites(t *testing.T, cases []fieldWrite) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules(), ModuleGlobals: true})
		for _, c := range cases {
			body := pick(c.lua, c.js)
			if body == "" {
				continue
			}
			source := pick("function f(e) "+body+" end",
				`function assert(ok) { if (!ok) throw new Error("assertion failed") }; function f(e) { `+body+" }")
			if err := vm.Run(t.Context(), "main", source); err != nil {
				t.Fatal(err)
			}
			got, want := newHero(), newHero()
			sharer := *got
			_, err := script.Call[any](t.Context(), vm, "f", got)
			if c.want != nil {
				c.want(want)
			}
			if (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%s: got the error %v, want %q", body, err, c.problem)
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s:\n got %+v\nwant %+v", body, got, want)
			}
			if !reflect.DeepEqual(&sharer, newHero()) {
				t.Errorf("%s changed memory of the host's in place: %+v", body, sharer)
			}
		}
	})
}

func tags(all ...string) func(*hero) { return func(h *hero) { h.Tags = append([]string{}, all...) } }

func TestAWriteIntoAFieldReachesGo(t *testing.T) {
	swapGear := func(h *hero) { slices.Reverse(h.Gear) }
	checkFieldWrites(t, []fieldWrite{
		{lua: `e.inv.gold = 99; assert(e.inv.gold == 99 and e:gold() == 99)`,
			js: `e.inv.gold = 99; assert(e.inv.gold === 99 && e.gold() === 99)`, want: func(h *hero) { h.Inv["gold"] = 99 }},
		{lua: `local k = "new"; e.inv[k] = 3; rawset(e.inv, "gem", nil)`, js: `Object.assign(e.inv, {new: 3}); delete e.inv.gem`,
			want: func(h *hero) { h.Inv = map[string]int{"gold": 1, "new": 3} }},
		{lua: `for k in pairs(e.inv) do e.inv[k] = nil end; assert(json.encode(e.inv) == "{}")`,
			js: `for (const k in e.inv) e.inv[k] = undefined`, want: func(h *hero) { clear(h.Inv) }},
		{lua: `setmetatable({}, {__newindex = e.inv}).gold = 5; setfenv(function() gem = 6 end, e.inv)()`,
			js: `Reflect.set(e.inv, "gold", 5); with (e.inv) gem = 6`, want: func(h *hero) { h.Inv["gold"], h.Inv["gem"] = 5, 6 }},
		{lua: `e.tags[1] = "x"`, js: `e.tags[0] = "x"`, want: tags("x", "a", "c")},
		{lua: `table.insert(e.tags, "d"); e.tags[#e.tags + 1] = "e"`,
			js: `e.tags.push("d"); Array.prototype.push.apply(e.tags, ["e"])`, want: tags("b", "a", "c", "d", "e")},
		{lua: `table.insert(e.tags, 1, "y"); table.insert(e.tags, 1, "x")`, js: `assert(e.tags.unshift("x", "y") === 5)`,
			want: tags("x", "y", "b", "a", "c")},
		{lua: `assert(table.remove(e.tags, 1) == "b"); e.tags[#e.tags] = nil`,
			js: `assert(e.tags.shift() === "b" && e.tags.pop() === "c")`, want: tags("a")},
		{js: `assert(e.tags.splice(1, 1, "x", "y").join() === "a")`, want: tags("b", "x", "y", "c")},
		{js: `assert(e.tags.splice().length === 0 && e.tags.splice(-2).join() === "a,c")`, want: tags("b")},
		{js: `e.tags.splice(9, 9, "z"); e.tags.splice(1.5, -1, "y"); e.tags.splice(-Infinity, 1); e.tags.splice(NaN, 0)`,
			want: tags("y", "a", "c", "z")},
		{js: `Array.prototype.splice.call(e.tags, 0, 2)`, want: tags("c")},
		{js: `e.tags.length = 0`, want: tags()},
		{js: `e.tags.fill("x", 1).copyWithin(0, 2)`, want: tags("x", "x", "x")},
		{lua: `table.sort(e.tags)`, js: `assert(e.tags.sort() === e.tags)`, want: tags("a", "b", "c")},
		{lua: `table.sort(e.gear, function(a, b) return a.name < b.name end)`, js: `e.gear.reverse()`, want: swapGear},
		{lua: `e.gear[2].name = "w"; table.insert(e.gear[1].tags, "n")`, js: `e.gear[1].name = "w"; e.gear[0].tags.push("n")`,
			want: func(h *hero) { h.Gear[1].Name, h.Gear[0].Tags = "w", []string{"n"} }},
		{lua: `e.worn.head.name = "hat"; e.worn.head.note = nil`, js: `e.worn.head.name = "hat"; e.worn.head.note = null`,
			want: func(h *hero) { h.Worn["head"].Name, h.Worn["head"].Note = "hat", nil }},
		{lua: `table.insert(e.gear, {}); e.gear[3].name = e.gear[3].name .. "n"`, js: `e.gear.push({}); e.gear[2].name += "n"`,
			want: func(h *hero) { h.Gear = append(h.Gear, gear{Name: "n"}) }},
		{lua: `for _, k in ipairs{"a", "b", "b"} do e.groups[k] = e.groups[k] or {}; table.insert(e.groups[k], 2) end`,
			js:   `for (const k of "abb") { e.groups[k] ??= []; e.groups[k].push(2) }`,
			want: func(h *hero) { h.Groups = map[string][]int{"a": {1, 2}, "b": {2, 2}} }},
		{lua: `e.by_id["8"] = "y"`, js: `e.by_id[8] = "y"`, want: func(h *hero) { h.ByID[8] = "y" }},
		{lua: `e.data.bag = {}; e.data.bag.k = true; table.insert(e.data.list, 1, "x")`,
			js: `e.data.bag = {}; e.data.bag.k = true; e.data.list.unshift("x")`, want: func(h *hero) {
				h.Data = map[string]any{"n": 1, "bag": map[string]any{"k": true}, "list": []any{"x", int8(2), time.Second}}
			}},
		{lua: `e.pair[2] = 4`, js: `e.pair[1] = 4`, want: func(h *hero) { h.Pair[1] = 4 }},
		{lua: `e.stats.buffs.haste = "1s"; assert(e.stats.buffs.haste == 1e9)`, js: `e.stats.buffs.haste = "1s"`,
			want: func(h *hero) { h.Stats.Buffs["haste"] = time.Second }},
		{lua: `e.empty[1] = 1; e.none.k = 2`, js: `e.empty[0] = 1; e.none.k = 2`,
			want: func(h *hero) { h.Empty, h.None = []int{1}, map[string]int{"k": 2} }},
		{lua: `e.spots[1].x = 3; e.spots[1]:move(); e.spots[1].inner.y = e.spots[1]:double(); e.spots[1].marks[1] = 9`,
			js:   `e.spots[0].x = 3; e.spots[0].move(); e.spots[0].inner.y = e.spots[0].double(); e.spots[0].marks.push(9)`,
			want: func(h *hero) { h.Spots[0].X, h.Spots[0].Inner.Y, h.Spots[0].Marks = 4, 8, []int{9} }},
		{js: `e.blob[0] = 7; assert(e.firstByte() === 7); e.blob[1] = e.blob[0] + 1`,
			want: func(h *hero) { h.Blob = []byte{7, 8} }},
		{lua: `e.vector[1] = 7`, js: `e.vector[0] = 7`, want: func(h *hero) { h.Vector.F64[0] = 7 }},
		{lua: `e.inv.gold = 5; error("late")`, js: `e.inv.gold = 5; throw new Error("late")`, problem: "late",
			want: func(h *hero) { h.Inv["gold"] = 5 }},
	})
}

func TestAFieldsCopyFollowsWhatBecomesOfIt(t *testing.T) {
	checkFieldWrites(t, []fieldWrite{
		{lua: `local t = e.tags; table.insert(t, "d"); e.tags = t; table.insert(t, "e")`,
			js: `const t = e.tags; t.push("d"); e.tags = t; t.push("e")`, want: tags("b", "a", "c", "d", "e")},
		{lua: `local old = e.tags; e.tags = {"n"}; table.remove(old); old.k = 1; assert(#old == 2)`,
			js: `const old = e.tags; e.tags = ["n"]; old.shift(); old.k = 1; old.length = 9; delete old[0]`, want: tags("n")},
		{lua: `local t = e.tags; e:tag("d"); table.insert(t, "e"); assert(#e.tags == 5)`,
			js: `const t = e.tags; e.tag("d"); t.push("e"); assert(e.tags.length === 5)`, want: tags("b", "a", "c", "d", "e")},
		{lua: `local inv = e.inv; e:gold(); e.inv.gold = 2; inv.gem = inv.gold`,
			js: `const inv = e.inv; e.gold(); e.inv.gold = 2; inv.gem = inv.gold`, want: func(h *hero) { h.Inv["gold"] = 2 }},
		{lua: `local second = e.gear[2]; local first = table.remove(e.gear, 1); first.name, second.name = "gone", "w"`,
			js:   `const second = e.gear[1], first = e.gear.shift(); first.name = "gone"; second.name = "w"`,
			want: func(h *hero) { h.Gear = h.Gear[1:]; h.Gear[0].Name = "w" }},
		{lua: `local first = e.gear[1]; e:drop(); first.name = "w"`, js: `const first = e.gear[0]; e.drop(); first.name = "w"`,
			want: (*hero).Drop, problem: "read the field again"},
		{lua: `local g = table.remove(e.gear); e.worn.hand = g; g.name = "w"`,
			js: `const g = e.gear.pop(); e.worn.hand = g; g.name = "w"`, problem: "has been moved",
			want: func(h *hero) { h.Gear, h.Worn["hand"] = h.Gear[:1], &gear{Name: "y", Tags: []string{"t"}} }},
		{js: `const t = Object.freeze(e.tags); e.tags.push("d"); assert(Object.isFrozen(t) && t.length === 3)`,
			want: tags("b", "a", "c", "d")},
	})
}

func TestAWriteThatGoCannotHoldIsAnError(t *testing.T) {
	checkFieldWrites(t, []fieldWrite{
		{lua: `e.inv.gold = "much"`, js: `e.inv.gold = "much"`, problem: "field `inv`: key \"gold\": expected"},
		{lua: `pcall(table.insert, e.tags, 1); assert(#e.tags == 3)`,
			js: `try { e.tags.push(1) } catch {}; assert(e.tags.length === 3)`},
		{lua: `e.tags[9] = "x"`, js: `e.tags[9] = "x"`, problem: "cannot have a gap"},
		{lua: `e.tags[0] = "x"`, js: `e.tags[-1] = "x"`, problem: "cannot have a gap"},
		{lua: `e.tags[1] = nil`, js: `delete e.tags[0]`, problem: "expected a string"},
		{lua: `e.tags.n = "x"`, js: `e.tags.n = "x"`, problem: "is a list"},
		{lua: `e.by_id[7] = nil`, problem: "its keys are strings"},
		{lua: `e.by_id.k = "x"`, js: `e.by_id.k = "x"`, problem: "a key that is a Go int"},
		{lua: `e.inv[true] = 1`, js: `e.inv[Symbol()] = 1`, problem: "stands for a Go map"},
		{js: `Object.defineProperty(e.inv, "k", {get() {}})`, problem: "only plain data"},
		{js: `e.tags.length = 9`, problem: "add items with push"},
		{lua: `e.gear[1].title = "x"`, js: `e.gear[0].title = "x"`, problem: `unknown field "title"`},
		{lua: `e.gear[1].name = nil`, js: `delete e.gear[0].name`, problem: "cannot be removed"},
		{lua: `table.insert(e.pair, 1)`, js: `e.pair.push(1)`, problem: "cannot grow"},
	})
}

func TestAFieldReadsAsPlainData(t *testing.T) {
	checkFieldWrites(t, []fieldWrite{{
		lua: `local t = e.tags
			assert(type(t) == "table" and getmetatable(t) == nil and #t == 3 and table.concat(t) == "bac" and unpack(t) == "b")
			assert(rawget(t, 1) == "b" and next(e.inv) == "gem" and json.encode(e.groups) == '{"a":[1]}')
			for i, tag in ipairs(t) do assert(t[i] == tag) end
			e.tags = {unpack(t)}; e.groups = {a = e.groups.a}`,
		js: `const t = e.tags
			assert(Array.isArray(t) && t instanceof Array && [...t].join("") === "bac" && [0].concat(t).length === 4)
			assert(JSON.stringify(e.groups) === '{"a":[1]}' && json.encode(e.groups) === '{"a":[1]}' && "gem" in e.inv)
			assert(Object.entries({...e.inv}).join() === "gem,2,gold,1" && t.toSorted()[0] === "a" && t[3] === undefined)
			e.tags = t.map(tag => tag); e.groups = {a: e.groups.a}`,
	}})
	var printed strings.Builder
	vm := start(t, engines[1], script.Config{Stdout: &printed, Globals: map[string]any{"e": newHero()}})
	if _, err := vm.Eval(t.Context(), `console.log("%o", e.inv, e.groups)`); err != nil ||
		printed.String() != "{ gem: 2, gold: 1 } { a: [ 1 ] }\n" {
		t.Errorf("printed %q, %v", printed.String(), err)
	}
}

func TestAChangeByGoIsSeenAtTheNextRead(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		h := newHero()
		for i := range 500 { // enough for the script's edits to wait in a draft
			h.Inv[fmt.Sprint(i)] = i
		}
		earn := func() { h.Inv["gold"]++ }
		visit := func(callback func()) int { earn(); callback(); return h.Inv["gold"] }
		vm := start(t, engine, script.Config{Globals: map[string]any{"e": h, "earn": earn, "visit": visit}})
		for _, want := range []float64{7, 25} {
			got, err := vm.Eval(t.Context(), pick(
				`e.inv.gold = e.inv.gold + 1; earn(); return visit(function() e.inv.gold = e.inv.gold * 2 - 1 end)`,
				`e.inv.gold++; earn(); visit(() => { e.inv.gold = e.inv.gold * 2 - 1 })`))
			if got != want {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
			h.Inv["gold"] += 3
		}
	})
}

func TestTheVMsOfAPoolLoseNoWrites(t *testing.T) {
	const callers, writes = 4, 200
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		h := newHero()
		program, err := script.Compile(engine, "main", pick(
			`function f(name, n) for i = 1, n do e.inv[name .. i] = i; table.insert(e.tags, name) end end`,
			`function f(name, n) { for (let i = 1; i <= n; i++) { e.inv[name + i] = i; e.tags.push(name) } }`))
		if err != nil {
			t.Fatal(err)
		}
		pool, err := script.NewPool(t.Context(), program, script.Config{Globals: map[string]any{"e": h}}, callers)
		if err != nil {
			t.Fatal(err)
		}
		var group sync.WaitGroup
		for _, name := range "abcd" {
			group.Go(func() {
				if _, err := script.Call[any](t.Context(), pool, "f", string(name), writes); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if err := pool.Close(); err != nil || len(h.Inv) != 2+callers*writes || len(h.Tags) != 3+callers*writes {
			t.Errorf("got %d keys and %d items, %v", len(h.Inv), len(h.Tags), err)
		}
	})
}

func TestFillingAFieldAllocatesInProportion(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		allocated := func(count int) uint64 {
			h := newHero()
			vm := start(t, engine, script.Config{Globals: map[string]any{"e": h, "n": count}})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := vm.Eval(t.Context(), pick(
				`for i = 1, n do
					e.hp = i; e.inv["k" .. i] = i; table.insert(e.gear, {name = "g"})
					e.groups.a = e.groups.a or {}; table.insert(e.groups.a, i)
				end`,
				`for (let i = 1; i <= n; i++) {
					e.hp = i; e.inv["k" + i] = i; e.gear.push({name: "g"}); e.groups.a.push(i)
					e.groups.a.unshift(i); e.groups.a.splice(1, 1)
				}`))
			runtime.ReadMemStats(&after)
			if err != nil || len(h.Inv) != count+2 || len(h.Gear) != count+2 || len(h.Groups["a"]) != count+1 {
				t.Fatalf("got %d keys and %d items, %v", len(h.Inv), len(h.Gear), err)
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		if small, large := allocated(250), allocated(1000); large > 6*small {
			t.Errorf("four times the writes took %d bytes, against %d", large, small)
		}
	})
}

// The same random edits go to a field and to a plain copy of it.
func TestRandomEditsOfAFieldAgreeWithPlainOnes(t *testing.T) {
	const lua = `local seed, plain = seed, json.decode(json.encode(e.groups))
		local function random(n) seed = seed * 48271 % 2147483647; return seed % n end
		for _ = 1, 1500 do
			local action, key, at, value = random(40), "k" .. random(3), random(1000), random(50)
			for _, groups in ipairs{e.groups, plain} do
				groups[key] = groups[key] or {}
				local t = groups[key]
				if action < 15 then table.insert(t, value)
				elseif action < 25 then table.insert(t, at % (#t + 1) + 1, value)
				elseif action < 30 then t[at % (#t + 1) + 1] = value
				elseif action < 36 then table.remove(t, at % (#t + 1))
				elseif action == 36 then table.sort(t)
				elseif action == 37 then e:gold()
				elseif at < 100 then groups[key] = nil end
			end
		end
		return {plain, e.groups}`
	const js = `let state = seed; const plain = JSON.parse(JSON.stringify(e.groups))
		const random = n => (state = state * 48271 % 2147483647) % n
		for (let step = 0; step < 1500; step++) {
			const action = random(40), key = "k" + random(3), at = random(1000), value = random(50)
			for (const groups of [e.groups, plain]) {
				groups[key] ??= []
				const t = groups[key], i = at % (t.length + 1)
				if (action < 15) t.push(value, at)
				else if (action < 25) t.splice(i, value % 3, value, value)
				else if (action < 28) t[i] = value
				else if (action < 36) t[["shift", "pop", "reverse", "sort"][action % 4]]()
				else if (action === 36) t.unshift(value, 1)
				else if (action === 37) e.gold()
				else if (at < 100) delete groups[key]
			}
		}
		return [plain, e.groups]`
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		for seed := 1; seed <= 2; seed++ {
			h := newHero()
			vm := start(t, engine, script.Config{
				Modules: std.Modules(), ModuleGlobals: true, Globals: map[string]any{"e": h, "seed": seed},
			})
			source := pick("function f() "+lua+" end", "function f() { "+js+" }")
			if err := vm.Run(t.Context(), "main", source); err != nil {
				t.Fatal(err)
			}
			got, err := script.Call[[]map[string][]int](t.Context(), vm, "f")
			if err != nil || !reflect.DeepEqual(got, []map[string][]int{h.Groups, h.Groups}) {
				t.Errorf("seed %d: Go has %v, and the script %v, %v", seed, h.Groups, got, err)
			}
		}
	})
}
