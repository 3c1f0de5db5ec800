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
	"x;=1+1": "x;'=1+1", "x,=1+1": "x,'=1+1", "x\t=1+1": "x\t'=1+1", "x\r\n=1+1": "x\r\n'=1+1", "x\r@A1": "x\r'@A1",
	"x; =1": "x;' =1", "x;-A1": "x;'-A1", "x; -2+3": "x;' -2+3", `x;"=1"`: `x;'"=1"`, "x;'=1": "x;''=1",
	"x, @SUM(A1)": "x,' @SUM(A1)", "x;\u200b＝1": "x;'\u200b＝1", "=a;=b,=c": "'=a;'=b,'=c", "x;-1,5+A1": "x;'-1,5+A1",
	"x;=y": "x;'=y", "x;-1-1": "x;'-1-1", "x\n-2*3;y": "x\n'-2*3;y", "x\n- 2+3": "x\n'- 2+3", "x;+$A$1:B2": "x;'+$A$1:B2",
	"x\n- a+LOG10 (1)": "x\n'- a+LOG10 (1)", "x;-T (1)": "x;'-T (1)",
	"x;＠ＳＵＭ\u200b（1）": "x;'＠ＳＵＭ\u200b（1）", "x;-(1)": "x;'-(1)",
	"x;+cmd|y": "x;'+cmd|y", "x, -'//h/b.xls'!A1": "x,' -'//h/b.xls'!A1", "x;-[b]s!A1": "x;'-[b]s!A1",
	"x,\t+\tcmd|y": "x,\t'+\tcmd|y", "x;-": "x;'-", "x;-a&": "x;'-a&", `x, -a< "`: `x,' -a< "`,
}

var ordinaryTexts = []string{
	"", " ", "a=b", "-5", "-1.5e-3", "-1,5", "-.5", "+3", "-", "－", "-12%", "'tis", "'007", "'", "'-5", "it's, 'so'",
	"a, -5", "x; - y", "1;-2;-3", "1,-2.5", "a,-,b", "thanks, @ada!", "Berlin, +49 30 1234", "é;", "a\n\nb", "日本,語",
	"To do:\n- milk\n- 1/2 cup of R&D\n  - see https://a.org/b?c=d\n-eggs!\n+ 10:30\n- Q1\n- 2024-01-02",
	"Title\n-----\ntext", "Yours,\n-- \nAda", "hi\n@ada look,@bob_1,@eve", "cc, @joe123", "['a','@bob','-v']",
	"Ada\n+44 20 7946 0000;+1 (555) 010-0100", "Ada, +1-555-0100", "3 dB;-5 dB", "<!--\n-->",
	"Buy:\n- red apples (if ripe)", "1,-2\n-3,-4e-5",
}

func TestEscapeFormula(t *testing.T) {
	for text, want := range escapedFormulas {
		if got := EscapeFormula(text); got != want || UnescapeFormula(got) != text {
			t.Errorf("%q became %q, not %q, and then %q", text, got, want, UnescapeFormula(got))
		}
	}
	for _, text := range ordinaryTexts {
		if escaped, unescaped := EscapeFormula(text), UnescapeFormula(text); escaped != text || unescaped != text {
			t.Errorf("%q became %q and %q", text, escaped, unescaped)
		}
	}
}

var (
	plainNumber = regexp.MustCompile(`^(-|[-+][.,]?\d[\d.,]*([eE][-+]?\d+)?%?)$`)
	running     = regexp.MustCompile(`^[ \t\x{a0}\x{200b}]*([=＝]|[-+@](.*x\(|.*\||\d+\+\d+$))`)
)

func checkEscape(t *testing.T, text string) {
	escaped := EscapeFormula(text)
	if back := UnescapeFormula(escaped); back != text {
		t.Fatalf("%q became %q, and came back as %q", text, escaped, back)
	}
	if strings.IndexAny(escaped, "=+-@") == 0 && !plainNumber.MatchString(escaped) {
		t.Fatalf("%q became the formula %q", text, escaped)
	}
	for _, separator := range ",;\t" {
		cells := strings.FieldsFunc(escaped, func(r rune) bool { return r == separator || r == '\r' || r == '\n' })
		for _, cell := range cells {
			if running.MatchString(cell) {
				t.Fatalf("%q became %q, which holds the formula %q", text, escaped, cell)
			}
		}
	}
}

func TestEscapedTextHoldsNoFormulaAndComesBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("''=+--@＝－,;\t\r\n \"\u00a0\u200b15.e%x(|!")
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
