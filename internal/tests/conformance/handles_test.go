package conformance

import (
	"fmt"
	"os"
	"strings"
	"testing"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

// lengthsModule stays in the host, so that a worker reaches its operators and its summary through the link.
func lengthsModule() b.Module {
	length := b.Handle("Length", "", func(self b.Param[float64]) []b.Member {
		operand := b.OneOf(self.Type(), b.Float)
		subtract := func(x, y b.Either[float64, float64]) float64 { return x.First + x.Second - y.First - y.Second }
		return []b.Member{
			b.Func1("metres", "", b.Pure1(func(x float64) float64 { return x }), self, b.Float),
			b.Operator(b.Func2("sub", "", b.Pure2(subtract), operand.Arg("left"), operand.Arg("right"), self.Type())),
			b.Operator(b.Func1("unm", "", b.Pure1(func(x float64) float64 { return -x }), self, self.Type())),
			b.Summary(self, func(x float64) string { return fmt.Sprintf("%g m\n\x1b\xff", x) }),
		}
	})
	return b.NewModule("lengths", "",
		b.Func1("of", "", b.Pure1(func(x float64) float64 { return x }), b.Float.Arg("metres"), length))
}

func TestOperatorsOfAHostsHandle(t *testing.T) {
	scripttest.Run(t, everyEngine, script.Config{Modules: []b.Module{lengthsModule()}},
		Case{Source: both(`(lengths.of(5) - lengths.of(2) - 1):metres()`, ""), Want: 2},
		Case{Source: both(`(10 - -lengths.of(2)):metres()`, ""), Want: 12},
		Case{Source: both(`true - lengths.of(2)`, ""), Code: fault.Argument, Message: "argument 1 (`left`)"},
		Case{Source: both(`lengths.of(2) + 1`, ""), Code: script.Runtime, Message: "arithmetic"},
		Case{Source: both(`lengths.of(2).sub == nil`, `lengths.of(2).sub === undefined`), Want: true},
	)
}

func TestOnlyAPromptSummarizesHandles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("in.csv", []byte("a,b\n1,2\n3,4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cases := []struct{ lua, js, class, summary string }{
		{`lengths.of(2)`, `lengths.of(2)`, "Length", "2 m\n" + `\x1b\xff`},
		{`tensor.new({7}, {"N"})`, `tensor.new([7], ["N"])`, "Tensor", "tensor [N: 1], 64 bits\n  7"},
		{`h = floats.stats() h:add{1, 2} return h`, `h = floats.stats(); h.add([1, 2]); h`,
			"Stats", "<Stats: 1 row, 2 columns>"},
		{`h = files.lines("in.csv") h() return h`, `h = files.lines("in.csv"); h.next(); h`,
			"Lines", `<Lines "in.csv": 1 line read, open>`},
		{`h = files.rows("in.csv") for _ in h do end return h`, `h = files.rows("in.csv"); [...h]; h`,
			"Rows", `<Rows "in.csv": 2 rows read, closed>`},
		{`h = files.create("out") h:write("abc") h:abort() return h`, `h = files.create("out"); h.write("abc"); h.abort(); h`,
			"Writer", `<Writer "out": 3 bytes written, dropped>`},
		{`h = files.create_table("out", {"a"}) h:write{1} return h`, `h = files.createTable("out", ["a"]); h.write([1]); h`,
			"TableWriter", `<TableWriter "out": 1 row written, open>`},
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		modules := append(std.Modules(std.AllFiles()), lengthsModule())
		vm := start(t, engine, script.Config{Modules: modules, ModuleGlobals: true})
		show := func(source string, prompt bool) string {
			shown, err := vm.Show(t.Context(), script.Entry{Name: "entry", Source: source, Prompt: prompt})
			if err != nil {
				t.Errorf("%s: %v", source, err)
			}
			return shown
		}
		for _, c := range cases {
			if got := show(pick(c.lua, c.js), true); got != c.summary {
				t.Errorf("a prompt shows %q, want %q", got, c.summary)
			}
			want := pick("<"+c.class+">", c.class+" {}")
			if c.class == "Tensor" { // A value is printed as a prompt shows it.
				want = c.summary
			}
			if got := show("_", false); got != want {
				t.Errorf("-p shows %q, want %q", got, want)
			}
			firstLine, _, _ := strings.Cut(c.summary, "\n")
			if got := show(pick("{_}", "[_]"), true); !strings.Contains(got, firstLine) {
				t.Errorf("inside a list, a prompt shows %q", got)
			}
		}
	})
}
