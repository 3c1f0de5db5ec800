package table

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

var escapedFormulas = map[string]string{
	"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "-inf": "'-inf", "+": "'+",
	"\tx": "'\tx", "\rx": "'\rx", " =1": "' =1", "\n=1": "'\n'=1", "-1\n=2": "'-1\n'=2", "-1,5+A1": "'-1,5+A1",
	"'=1": "''=1", "''@x": "'''@x", "'\tx": "''\tx",
	"\u00a0=1+1": "'\u00a0=1+1", "\u200b=1+1": "'\u200b=1+1", "\ufeff\u3000+A1": "'\ufeff\u3000+A1",
	"\x00=1": "'\x00=1", "\u3164=1": "'\u3164=1", "\ufe0f@x": "'\ufe0f@x", "\u00ad-x": "'\u00ad-x",
	"＝1+1": "'＝1+1", "＋A1": "'＋A1", "－A1": "'－A1", "＠x": "'＠x",
	"x;=1+1": "x;'=1+1", "x,=1+1": "x,'=1+1", "x\t=1+1": "x\t'=1+1", "x\r\n=1+1": "x\r\n'=1+1", "x\r@y": "x\r'@y",
	"x; =1": "x;' =1", "x;-A1": "x;'-A1", "x; -2+3": "x;' -2+3", `x;"=1"`: `x;'"=1"`, "x;'=1": "x;''=1",
	"x, @SUM(A1)": "x,' @SUM(A1)", "x;\u200b＝1": "x;'\u200b＝1", "=a;=b,=c": "'=a;'=b,'=c", "x;-1,5+A1": "x;'-1,5+A1",
}

var ordinaryTexts = []string{
	"", " ", "a=b", "-5", "-1.5e-3", "-1,5", "-.5", "+3", "-", "－", "-12%", "'tis", "'007", "'", "'-5", "it's, 'so'",
	"a, -5", "x; - y", "1;-2;-3", "1,-2.5", "a,-,b", "thanks, @ada!", "Berlin, +49 30 1234", "é;", "a\n\nb", "日本,語",
}

func TestEscapeFormula(t *testing.T) {
	for text, want := range escapedFormulas {
		if got := EscapeFormula(text); got != want || UnescapeFormula(got) != text {
			t.Errorf("%q became %q, not %q, and then %q", text, got, want, UnescapeFormula(got))
		}
	}
	for _, text := range ordinaryTexts {
		var escaped, unescaped string
		allocations := testing.AllocsPerRun(5, func() { escaped, unescaped = EscapeFormula(text), UnescapeFormula(text) })
		if escaped != text || unescaped != text || allocations > 0 {
			t.Errorf("%q became %q and %q, in %v allocations", text, escaped, unescaped, allocations)
		}
	}
}

var plainNumber = regexp.MustCompile(`^(-|[-+][.,]?\d[\d.,]*([eE][-+]?\d+)?%?)$`)

func checkEscape(t *testing.T, text string) {
	escaped := EscapeFormula(text)
	if back := UnescapeFormula(escaped); back != text {
		t.Fatalf("%q became %q, and came back as %q", text, escaped, back)
	}
	for _, separator := range ",;\t" {
		cells := strings.FieldsFunc(escaped, func(r rune) bool { return r == separator || r == '\r' || r == '\n' })
		for _, cell := range append(cells, escaped) {
			if strings.IndexAny(cell, "=+-@") == 0 && !plainNumber.MatchString(cell) ||
				strings.IndexAny(strings.TrimLeft(cell, " \t\u00a0\u200b"), "=＝") == 0 {
				t.Fatalf("%q became %q, which holds the formula %q", text, escaped, cell)
			}
		}
	}
}

func TestEscapedTextHoldsNoFormulaAndComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("''=+--@＝－,;\t\r\n \"\u00a0\u200b15.e%x(")
	for range 100_000 {
		text := make([]rune, random.IntN(9))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkEscape(t, string(text))
	}
}

func FuzzEscapeFormula(f *testing.F) {
	for text := range escapedFormulas {
		f.Add(text)
	}
	f.Fuzz(checkEscape)
}
