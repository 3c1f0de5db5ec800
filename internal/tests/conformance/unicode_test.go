package conformance

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

func TestUnicodeText(t *testing.T) {
	const family = "👨\u200d👩\u200d👧"
	marks := strings.Repeat("\u0301", 40)
	cases := []Case{
		gives("é", "text.normalize", "e\u0301"),
		gives("e\u0301\u1112\u1161\u11abﬁ", "text.normalize", "é한ﬁ", "NFD"),
		gives("fi2ガ가", "text.normalize", "ﬁ²ｶﾞㄱㅏ", "NFKC"),
		gives("fie\u0301", "text.normalize", "ﬁé", "nfkd"),
		gives("é"+marks, "text.normalize", "e\u0301"+marks, "NFC"),
		fails(fault.Argument, `"NFKD"`, "text.normalize", "a", "NFX"),
		gives("strasse σσ ᎠᎠ i\u0307", "text.fold", "Straße Σς Ꭰꭰ İ"),
		gives("STRASSE ǄFI ÉCOLE_@[`{", "text.upper", "straße ǆﬁ école_@[`{"),
		gives("οδός σας σ i\u0307", "text.lower", "ΟΔΌΣ ΣΑΣ Σ İ"),
		gives("", "text.upper", ""),
		gives(list("e\u0301", family, "🇩🇪", "🇫🇷", "\r\n", "a"), "text.graphemes", "e\u0301"+family+"🇩🇪🇫🇷\r\na"),
		{Source: both(`#text.graphemes("")`, `text.graphemes("").length`), Want: 0},
	}
	for s, columns := range map[string]int{
		"": 0, "plain": 5, "cafe\u0301": 4, "日本語": 6, family: 2, "🇩🇪": 2, "❤": 1, "❤\ufe0f": 2, "ｶﾞ": 2, "㊗": 2,
		"a\tb\n": 2, "✌🏽": 2, "1\ufe0f\u20e3": 2, "か\u3099": 2, "\u3099": 0,
	} {
		cases = append(cases, gives(columns, "text.width", s))
	}
	for _, name := range []string{"normalize", "fold", "upper", "lower", "graphemes", "width"} {
		cases = append(cases,
			Case{Source: both("text."+name+`("ab\255")`, ""), Code: fault.Encoding, Message: "offset 2"},
			Case{Source: both("", "text."+name+`("ab\ud800")`), Code: fault.Encoding, Message: "index 2"})
	}
	run(t, cases...)
}

func TestUnicodeResultsAreBounded(t *testing.T) {
	var cases []Case
	for _, call := range []string{`normalize(s, "NFD")`, `upper(s)`, `fold(s)`, `graphemes(s)`} {
		cases = append(cases, Case{
			Source: both(`local s = ("ΐ"):rep(4e5) return text.`+call, `const s = "ΐ".repeat(4e5); text.`+call),
			Code:   fault.Limit, Message: "1048576 bytes",
		})
	}
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(), MaxBytes: 1 << 20}, cases...)
}
