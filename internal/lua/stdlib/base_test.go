package stdlib

import (
	"strconv"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std"
)

func TestVectors(t *testing.T) {
	const body = `local v, sum = require("sennit.floats").parse("1.5 2 3"), 0
	for i, x in ipairs(v) do sum = sum + i * x end
	return sum, table.concat(v, ","), unpack(v, 2, 4)`
	for L, want := range map[*lua.LState]string{stock(t): "error", repaired(t): "14.5 1.5,2,3 2 3 nil"} {
		if _, err := luabind.Preload(L, std.Modules()...); err != nil {
			t.Fatal(err)
		}
		if got := answer(t, L, body); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzParseInBase(f *testing.F) {
	f.Add("-0xfF", uint8(14))
	f.Add("9007199254740993", uint8(8))
	f.Fuzz(func(t *testing.T, digits string, choice uint8) {
		base := int(choice)%35 + 2
		got, ok := parseInBase(digits, base)
		if want, err := strconv.ParseInt(digits, base, 64); err == nil && (!ok || got != float64(want)) {
			t.Errorf("%q in base %d: got %v, want %d", digits, base, got, want)
		}
	})
}

func BenchmarkLoops(b *testing.B) {
	for _, loop := range []string{"ipairs", "pairs"} {
		for name, open := range map[string]func(testing.TB) *lua.LState{"stock": stock, "repaired": repaired} {
			b.Run(loop+"/"+name, func(b *testing.B) {
				L := open(b)
				if err := L.DoString(`local t = {} for i = 1, 1e4 do t[i] = i end return function() for _ in ` + loop +
					`(t) do end end`); err != nil {
					b.Fatal(err)
				}
				for b.Loop() {
					L.Push(L.Get(1))
					L.Call(0, 0)
				}
			})
		}
	}
}
