package luavm

import (
	"fmt"
	"testing"
)

func BenchmarkCoroutine(b *testing.B) {
	for _, c := range []struct{ name, source string }{
		{"switch", `local f = coroutine.wrap(function() while true do coroutine.yield(1) end end)
			for _ = 1, %d do f() end`},
		{"create", `local function f() coroutine.yield(1) end for _ = 1, %d do coroutine.wrap(f)() end`},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			if _, err := output(b, "bench", fmt.Sprintf(c.source, b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}
