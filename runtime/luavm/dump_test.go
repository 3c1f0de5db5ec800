package luavm

import (
	"strings"
	"testing"
)

func TestADumpHoldsOnlyItsOwnFunction(t *testing.T) {
	got, err := output(t, "main.lua", `local secret, t = "hidden", {}
		local function first() if secret then for _ = 1, 2 do end end return "end" end -- function
		function t:method(a, ...) return self, a, select("#", ...), secret end
		function t:bare(--[[ ) ]]) repeat until true
			error("here")
		end
		local function copy(f) return assert(load(string.dump(f))) end
		print(copy(first)(), copy(t.method)(1, 2, 3))
		print(string.dump(t.method):find("hidden"), pcall(copy(copy(t.bare))))
		print(pcall(string.dump, print))
		print(load(string.dump(first), "first", "t"))
		print((load(string.dump(first):sub(1, -2))))`)
	const want = "end\t1\t2\t1\tnil\nnil\tfalse\tmain.lua:5: here\nfalse\tunable to dump given function\n" +
		"nil\tattempt to load a binary chunk (mode is 't')\nnil\n"
	if got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func FuzzUndump(f *testing.F) {
	f.Add("2 29 3 1\n=xlocal a return function() end")
	f.Add("0 8 1 0\nreturn 1")
	e := &engine{maxSource: 1 << 12}
	f.Fuzz(func(t *testing.T, rest string) {
		if proto := e.undump(dumpHeader + rest); proto != nil && !strings.Contains(rest, proto.Source.FullName) {
			t.Errorf("the name is %q", proto.Source.FullName)
		}
	})
}
