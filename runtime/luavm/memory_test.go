package luavm_test

import (
	"context"
	"errors"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

const maxMemory = 2 << 20

// shapes has ways to make one item, for a script to keep or drop. i counts the items.
var shapes = map[string]string{
	"numbers":        `return i + 0.5`,
	"empty tables":   `return {}`,
	"records":        `return {id = i, name = "n" .. i, tags = {1, 2}}`,
	"grown lists":    `local t = {} for j = 1, 300 do t[j] = j end return t`,
	"inserted":       `local t = {} for j = 1, 300 do table.insert(t, j) end return t`,
	"maps":           `local t = {} for j = 1, 70 do t["k" .. j] = j end return t`,
	"raw maps":       `local t = {} for j = 1, 70 do rawset(t, j + 0.5, j) end return t`,
	"sparse lists":   `local t = {} for j = 1, 200 do t[j * 1000] = j end return t`,
	"queues":         `local t = {} for j = 1, 999 do t[j] = j end for j = 1, 900 do table.remove(t, 1) end return t`,
	"unpacked":       `return {long:byte(1, 2000)}`,
	"short strings":  `return tostring(i)`,
	"joined strings": `return long:sub(1, 900) .. i`,
	"long strings":   `return ("x"):rep(100000)`,
	"formatted":      `return ("%s%d"):format(long, i)`,
	"closures":       `local a, b = i, {} return function() return a, b end`,
	"coroutines":     `local c = coroutine.create(function() coroutine.yield() end) coroutine.resume(c) return c`,
	"deep stacks": `local function down(n) if n == 0 then coroutine.yield() else down(n - 1) end end
		local f = coroutine.wrap(down) f(150) return f`,
	"open upvalues": `return coroutine.wrap(function() local a, big = 1, long .. i
		coroutine.yield(function() return a end) end)()`,
	"iterators": `return (long .. i):gmatch("x")`,
	"chunks":    `return loadstring(("do local a = f(1, 'c" .. i .. "') + g.h end "):rep(20))`,
	"constants": `local t = {} for j = 1, 50 do t[j] = ("'%d.%d'"):format(i, j) end
		return loadstring("return {" .. table.concat(t, ",") .. "}")`,
	"errors":       `return select(2, pcall(json.decode, "{"))`,
	"messages":     `return select(2, pcall(function() return i.x end))`,
	"proxies":      `local p = newproxy(true) getmetatable(p).text = long .. i return p`,
	"JSON":         `return json.decode('{"a": [1, 2, "' .. long:sub(1, 300) .. i .. '"], "b": {"c": "d"}}')`,
	"split":        `return text.split(("abc,"):rep(100) .. i, ",")`,
	"vectors":      `return floats.parse(("1 "):rep(500))`,
	"tensors":      `return base:add(i)`,
	"tensor views": `return base:rename({N = "M"})`,
	"rows":         `rows = rows or files.rows("t.csv") return rows()`,
	"open rows":    `local r = files.rows("t.csv") r() return r`,
	"open lines":   `local r = files.lines("t.csv") r() return r`,
	"open records": `local r = files.records("t.csv") r() return r`,
	"small rows":   `local r = files.rows("s.csv") r() return r`,
	"small lines":  `local r = files.lines("s.csv") r() return r`,
	"unread lines": `return files.lines("s.csv")`,
	"writers":      `local w = files.create(i .. ".txt") w:write("x") return w`,
	"statistics":   `local s = floats.stats() s:add(wide) return s`,
	"far lines":    `local r = files.lines("t.csv") for _ = 1, 5e4 do r() end return r`,
	"far rows":     `local r = files.rows("t.csv") for _ = 1, 5e4 do r() end return r`,
	"from Go":      `return record(i)`,
	"some rows":    `rows = rows or files.rows("t.csv") rows() rows() return rows().values`,
	"patterns":     `return ("a"):gmatch(long .. i)`,
	"emptied weak tables": `local t = setmetatable({}, {__mode = "k"})
		for j = 1, 99 do t[j + 0.5] = j end for j = 2, 99 do t[j + 0.5] = nil end return t`,
	"weak keys": `local key = {} cache[key] = long .. i return key`,
}

var tables = fstest.MapFS{
	"t.csv": {Data: []byte("name,a,b\n" + strings.Repeat("some name,1,2\n", 100000))},
	"s.csv": {Data: []byte("a,b\n1,2\n3,4\n")},
}

func shapeScript(shape string) string {
	return `local long, cache, rows = ("y"):rep(5000), setmetatable({}, {__mode = "k"})
		local wide = floats.parse(("1 "):rep(1000))
		local base = tensor.new(wide, {"N"})
		local function make(i) ` + shape + ` end
		local kept, made = {}, 0
		local function keep(count) for _ = 1, count do made = made + 1; kept[made] = make(made); progress(made) end end
		return {keep = keep, drop = function(count) for i = made + 1, made + count do make(i) end end}`
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // a weak reference or an interned constant takes two
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func countingVM(t *testing.T, limit int64, source string, globals map[string]any) *script.VM {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	vm, err := script.New(luavm.Engine(), script.Config{
		MaxMemory: limit, Modules: std.Modules(std.ReadFrom(tables), std.WriteTo(root)), ModuleGlobals: true,
		Globals: globals,
	})
	if err == nil {
		t.Cleanup(func() { _ = vm.Close() })
		err = vm.Run(t.Context(), "main.lua", source)
	}
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

func isOverMemory(err error) bool {
	return errors.Is(err, script.ErrLost) && script.AsError(err).Code == fault.Limit &&
		strings.Contains(err.Error(), "MaxMemory")
}

// The test finds how many items a VM has when it is stopped, and then weighs that many on Go's own heap.
func TestMaxMemoryIsWithinAFactorOfTwoOfTheHeap(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			made := 0
			start := func(limit int64) func(string, int) error {
				vm := countingVM(t, limit, shapeScript(shape), map[string]any{
					"progress": func(count int) { made = count },
					"record":   func(i int) any { return map[string]any{"id": i, "body": strings.Repeat("z", 1000)} },
				})
				return func(function string, count int) error {
					_, err := script.Call[struct{}](t.Context(), vm, function, count)
					return err
				}
			}
			if err := start(maxMemory)("keep", maxMemory); !isOverMemory(err) {
				t.Fatalf("after %d items: %v", made, err)
			}
			time.Sleep(25 * time.Millisecond) // a timer keeps the dropped VM for a moment
			count, before := made, liveHeap()
			if err := start(1<<40)("keep", count); err != nil { // a VM with no limit shares more of its memory
				t.Fatal(err)
			}
			ratio := float64(liveHeap()-before) / maxMemory
			if t.Logf("stopped at %.2f of the limit", ratio); ratio < 0.5 || ratio > 2 {
				t.Errorf("that is %d items", count)
			}
			call := start(maxMemory)
			if err := errors.Join(call("keep", int(float64(count)*0.48/ratio)), call("drop", 2*count)); err != nil {
				t.Errorf("with under half of the limit kept, and garbage: %v", err)
			}
		})
	}
}

func TestMaxMemoryCountsArgumentsThatAreKept(t *testing.T) {
	for name, argument := range map[string]func() any{
		"text":       func() any { return strings.Repeat("z", 1e4) },
		"a field":    func() any { return map[string]any{"id": 1, "body": strings.Repeat("z", 1e4)} },
		"a long one": func() any { return map[string]any{"id": 1, "list": slices.Repeat([]any{0.5}, 600)} },
	} {
		vm := countingVM(t, maxMemory, `local kept = {} function keep(x) kept[#kept + 1] = x end`, nil)
		var err error
		held := 0
		for ; err == nil && held < 2*maxMemory; held += 1e4 {
			_, err = script.Call[struct{}](t.Context(), vm, "keep", argument())
		}
		if !isOverMemory(err) || held < maxMemory/2 {
			t.Errorf("%s: at %d bytes: %v", name, held, err)
		}
	}
}

func TestMaxMemoryCannotBeCaughtOrEvaded(t *testing.T) {
	for name, source := range map[string]string{
		"pcall":            `t = {} while true do pcall(function() while true do t[#t + 1] = {} end end) end`,
		"xpcall":           `xpcall(function() local t = {} for i = 1, 1e7 do t[i] = i end end, survived) survived()`,
		"coroutine":        `coroutine.resume(coroutine.create(function() local l while true do l = {l} end end)) survived()`,
		"callback":         `pcall(each, function() local s = "x" while true do s = s .. s end end) survived()`,
		"one string":       `pcall(string.rep, "x", 1e8) survived()`,
		"the last step":    `t = text.split(("a,"):rep(2e5), ",")`,
		"fields":           `local t = {} for i = 1, 1e7 do t[i .. ""] = true end`,
		"a host's list":    `for i = 1, 1e3 do local s = ("x"):rep(1e5) subscribe(function() return s end) end`,
		"its own weak key": `local t = setmetatable({}, {__mode = "k"}) for i = 1, 1e6 do local k = {} t[k] = k end`,
	} {
		t.Run(name, func(t *testing.T) {
			var subscribed []func() error
			vm := countingVM(t, maxMemory, `old = true`, map[string]any{
				"survived":  func() { t.Error("the script went on") },
				"each":      func(f func() error) error { return f() },
				"subscribe": func(f func() error) { subscribed = append(subscribed, f) },
			})
			err := vm.Run(t.Context(), "grow.lua", source)
			if !isOverMemory(err) || script.AsError(err).File != "grow.lua" {
				t.Errorf("got %v", err)
			}
			if got, err := vm.Eval(t.Context(), "old"); got != nil || err != nil {
				t.Errorf("the next call gave %v, %v", got, err)
			}
		})
	}
}

func TestMaxMemoryCountsOnlyWhatIsHeld(t *testing.T) {
	hosts := strings.Repeat("word ", maxMemory)
	for name, source := range map[string]string{
		"one string many times": `local s = ("x"):rep(5e5) t = {} for i = 1, 1e4 do t[i] = s end`,
		"overlapping parts":     `local s = ("x"):rep(5e5) t = {} for i = 1, 1e4 do t[i] = s:sub(i) end`,
		"bits of long strings": `t = {} for i = 1, 300 do t[i] = (i .. ("x"):rep(2e5)):sub(1, 5) end
			assert(t[1] == "1xxxx" and t[300] == "300xx")`,
		"such bits as keys": `t = {} for i = 1, 300 do t[(i .. ("x"):rep(2e5)):match("%d+x")] = i end assert(t["7x"] == 7)`,
		"a bit of the host's string": `t = {} for w in part():gmatch("%a+") do t[#t + 1] = w local _ = ("x"):rep(1e5) end
			assert(#t == 100 and t[50] == "word")`,
		"dropped callbacks": `for i = 1, 200 do local s = ("x"):rep(1e5) each(function() return #s end) end`,
		"weak keys":         `t = setmetatable({}, {__mode = "k"}) for i = 1, 1e5 do t[{}] = i end`,
		"weak values":       `t = setmetatable({}, {__mode = "v"}) for i = 1, 200 do t[i] = {("x"):rep(1e5)} end`,
		"stale stacks": `t = {} local function waste() local a, b, c, d, e, f, g, h = 1, 2, 3, 4, 5, 6, 7, ("x"):rep(1e5) end
			for i = 1, 200 do t[i] = coroutine.wrap(function() waste() coroutine.yield() end) t[i]() end`,
	} {
		t.Run(name, func(t *testing.T) {
			before := liveHeap()
			countingVM(t, maxMemory, source, map[string]any{
				"each": func(f func() error) error { return f() }, "part": func() string { return hosts[:500] },
			})
			if held := liveHeap() - before; held > 2*maxMemory {
				t.Errorf("the VM holds %d bytes", held)
			}
		})
	}
}

// A census sees only a value's own size, so no value may keep the rest of what it was cut from.
func TestMaxMemoryLetsNoPartKeepItsWhole(t *testing.T) {
	for name, part := range map[string]string{
		"sub":            `return long:sub(-9)`,
		"an empty part":  `return long:sub(9, 1)`,
		"parts of parts": `while #long > 300 do long = long:sub(#long / 20) end return long`,
		"captures":       `return {long:match("^(yy)(y?y?)")}`,
		"find":           `return select(3, long:find("(yy)"))`,
		"gmatch":         `return long:gmatch("yy")()`,
		"gsub's capture": `local kept long:gsub("^yy", function(bit) kept = bit end) return kept`,
		"gsub's key":     `local kept = {} long:gsub("^yy", setmetatable({}, {__index = function(_, k) kept[k] = 1 end})) return kept`,
		"gsub's result":  `return (long:gsub("y+", ""))`,
		"a module's":     `return text.trim((" "):rep(1e5) .. "word")`,
		"a field":        `return text.split(long .. ",word", ",")[2]`,
		"JSON":           `return json.decode('[{"key": "text"}, "' .. long .. '"]')[1]`,
		"a host's":       `return tail(long)`,
		"a host's key":   `return keyed(long)`,
		"a queue":        `local t = {long:byte(1, 7000)} for _ = 1, 6950 do table.remove(t, 1) end return t`,
		"labels": `local labels = {N = text.split(("label,"):rep(6000) .. "last", ",")}
			return tensor.new(floats.parse(("1 "):rep(6001)), {"N"}, {labels = labels}):slice("N", 1, 2)`,
	} {
		before := liveHeap()
		countingVM(t, maxMemory, `local function part(long) `+part+` end
			kept = {} for i = 1, 60 do kept[i] = part(("y"):rep(1e5) .. i) end`, map[string]any{
			"tail":  func(text string) string { return text[len(text)-9:] },
			"keyed": func(text string) map[string]int { return map[string]int{text[:9]: 1} },
		})
		if held := liveHeap() - before; held > maxMemory {
			t.Errorf("%s: the VM holds %d bytes", name, held)
		}
	}
}

func TestMaxMemoryCountsTheGoroutinesOfSequences(t *testing.T) {
	vm := countingVM(t, maxMemory, "", map[string]any{"items": func() iter.Seq[int] { return slices.Values([]int{1, 2}) }})
	err := vm.Run(t.Context(), "main.lua", `local kept = {} for i = 1, 600 do
		kept[i] = coroutine.wrap(function() for _ in items() do coroutine.yield() end end) kept[i]() end`)
	if !isOverMemory(err) {
		t.Errorf("got %v", err)
	}
}

// Each census allocates, which tells how many there were.
func TestMaxMemoryTakesNoCensusForStringsThatOnlyPassThroughGo(t *testing.T) {
	vm := countingVM(t, maxMemory, `local long = {} for i = 1, 15 do long[i] = ("x"):rep(1e5) end
		function pass() for _ = 1, 30 do unpack(long) end end`, nil)
	allocations := testing.AllocsPerRun(3, func() {
		if _, err := script.Call[struct{}](t.Context(), vm, "pass"); err != nil {
			t.Error(err)
		}
	})
	if allocations > 1000 { // on 32 bits, each number takes one too
		t.Errorf("a call made %v allocations", allocations)
	}
}

// pauses is a bridge.Meter that only counts how often it is paused.
type pauses struct {
	bridge.Meter
	count int
}

func (p *pauses) Pause(bool) int { p.count++; return 0 }
func (p *pauses) Resume(int)     {}

func TestOnlyACallsFirstCensusIsUnmetered(t *testing.T) {
	machine, err := luavm.Engine().Start(script.Config{MaxMemory: maxMemory, MaxDepth: 100, MaxBytes: maxMemory})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = machine.Close() })
	meter, instance := new(pauses), bridge.Of(machine.Instance())
	instance.Meter, instance.MaxBytes = meter, maxMemory
	for calls := 1; calls <= 2; calls++ {
		err := instance.Do(t.Context(), func(ctx context.Context) error {
			return machine.Eval(ctx, `for i = 1, 100 do local _ = ("x"):rep(1e5) end`, new(any))
		})
		if err != nil || meter.count != calls {
			t.Errorf("%d calls paused %d times, and gave %v", calls, meter.count, err)
		}
	}
}
