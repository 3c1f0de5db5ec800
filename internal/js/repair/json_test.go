package repair

import (
	"regexp"
	"strings"
	"testing"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

type noLimits struct{}

func (noLimits) Check(float64)  {}
func (noLimits) CheckDepth(int) {}
func (noLimits) Poll()          {}

func (noLimits) ParsePlainJSON(goja.String) goja.Value { return nil }

// describer returns a function that says what JSON.parse makes of a text.
func describer(t testing.TB, install bool) func(text string) string {
	if err := private.Check(); err != nil {
		t.Fatal(err)
	}
	vm := goja.New()
	if install {
		JSONParse(vm, noLimits{})
	}
	function, err := vm.RunString(`text => {
		const exact = (_, x) => typeof x === "number" ? [1 / x + "", x + ""].join() : x
		try { return JSON.stringify(JSON.parse(text), exact) } catch (e) { return String(e) }
	}`)
	if err != nil {
		t.Fatal(err)
	}
	describe, _ := goja.AssertFunction(function)
	return func(text string) string {
		said, err := describe(goja.Undefined(), vm.ToValue(text))
		if err != nil {
			return err.Error()
		}
		return said.String()
	}
}

func FuzzParseAgreesWithTheStockEngine(f *testing.F) {
	for _, text := range []string{
		` {"b": [1, -0, 0.5e1, 1E400, -1e-400, true, false, null], "2": {}, "1": [], "b": [[1], 2], "__proto__": 1} `,
		`"a\"\\\/\b\f\n\r\t\u00e9\u00C9é😀"`, `{"é": "é", "": 9007199254740993}`,
		``, `[1,]`, `[,1]`, `[1 2]`, `{"a" 1}`, `{"a":1,}`, `{,}`, `{1:2}`, `[1}`, `01`, `-`, `1.`, `.1`, `1e+`, `+1`, `tru`,
		`"\x"`, `"\u12g4"`, `"\`, `"a`, "\"\n\"", "1\x00", "\u00a01", `1 1`, `İ`, `"\ɮ"`,
	} {
		f.Add(text)
	}
	ours, stock, surrogate := describer(f, true), describer(f, false), regexp.MustCompile(`\\u[dD][89a-fA-F]`)
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 1000 || surrogate.MatchString(text) {
			return // the stock engine is no judge of this
		}
		if got, want := ours(text), stock(text); got != want {
			t.Errorf("%q gave %s, want %s", text, got, want)
		}
	})
}

func TestWhatTheStockEngineCannotJudge(t *testing.T) {
	describe, space := describer(t, true), strings.Repeat(" ", maxRereadLength)
	for text, want := range map[string]string{
		`{"\ud800": "\uDC00\ud83d\ude00"}`: `{"\ud800":"\udc00😀"}`,
		space + `[1, x]`:                   `SyntaxError: Unexpected 'x' in JSON at position 65540`,
		space + `{"é": `:                   `SyntaxError: Unexpected end of JSON input`,
	} {
		if got := describe(text); got != want {
			t.Errorf("%s gave %s, want %s", strings.TrimSpace(text), got, want)
		}
	}
}
