package stdlib

import (
	"context"
	"strconv"
	"testing"
)

// BenchmarkHotFunctions times the calls that real programs make most often.
func BenchmarkHotFunctions(b *testing.B) {
	for _, c := range []struct{ name, statement string }{
		{"nothing", `rawequal(i, i)`},
		{"type", `type(s)`},
		{"select", `select("#", s, i)`},
		{"tostring/number", `tostring(i)`},
		{"tostring/string", `tostring(s)`},
		{"tonumber", `tonumber("1234")`},
		{"unpack", `unpack(list, 1, 4)`},
		{"rawget", `rawget(list, 2)`},
		{"floor", `math.floor(i / 3)`},
		{"band", `bit.band(i, 255)`},
		{"sub/byte", `s:sub(5, 5)`},
		{"sub/word", `s:sub(5, 9)`},
		{"byte", `s:byte(5)`},
		{"char", `string.char(65)`},
		{"find/plain", `s:find("fox")`},
		{"find/pattern", `s:find("^%s*[%a_]", 4)`},
		{"find/lazy", `s:find("^(.-)dog")`},
		{"match", `s:match("(%a+) (%d+)")`},
		{"gmatch", `for _ in s:gmatch("%a+") do end`},
		{"gsub/template", `s:gsub("%s+", "_")`},
		{"gsub/none", `s:gsub('[%c"\\]', "_")`},
		{"format/words", `("%s=%d"):format("key", i)`},
		{"format/float", `("%5.2f %.14g"):format(i / 3, i / 7)`},
		{"rep", `(" "):rep(8)`},
		{"upper", `s:upper()`},
		{"lower", `s:lower()`},
		{"insert", `table.insert(list, i) table.remove(list)`},
		{"concat", `table.concat(words, " ")`},
		{"sort/numbers", `table.sort(list)`},
		{"sort/function", `table.sort(list, function(a, b) return a < b end)`},
	} {
		b.Run(c.name, func(b *testing.B) {
			L := repaired(b)
			ctx, cancel := context.WithCancel(b.Context())
			defer cancel()
			L.SetContext(ctx)
			b.ReportAllocs()
			if err := L.DoString(`local s, list, words = "the quick brown fox jumps 12 times over a lazy dog", {}, {}
				for i = 1, 20 do list[i], words[i] = i, "word" end
				for i = 1, ` + strconv.Itoa(b.N) + ` do ` + c.statement + ` end`); err != nil {
				b.Fatal(err)
			}
		})
	}
}
