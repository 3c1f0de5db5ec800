package utf

import (
	"encoding/hex"
	"strings"
	"testing"
)

// The bytes are those of iconv. These cases need no tool, unlike the comparison of all characters.
func TestCorrectedCharactersBothWays(t *testing.T) {
	for _, c := range []struct{ encoding, text, bytes string }{
		{"big5", "麵包 港口", "c4d1a55d20b4e4a466"},
		{"big5", "═十銹▓", "a2a4a451f9d7f9fe"},
		{"big5-hkscs", "═包嘅廴", "f9f9a55d9deffbfd"},
		{"big5-hkscs", "•､‾∼♁☉／＼¥¢£", "a145a14ea1c2a1e3a1f2a1f3a241a242a244a246a247"},
		{"shift_jis", "9時〜17時", "398e9e816031378e9e"},
		{"shift_jis", "‖−¢£¬髙", "8161817c8191819281cafbfc"},
		{"cp932", "～∥－￠￡￢\ue000ⅰ", "81608161817c8191819281caf040fa40"},
		{"euc-jp", "〜～№丨", "a1c18fa2b78fa2f18fb0a9"},
		{"iso-2022-jp", "〜¥1‾\\", "1b244221411b284a5c317e1b28425c"},
		{"iso-2022-jp", "¥表¥ ", "1b284a5c1b2442493d1b284a5c1b284220"},
		{"euc-kr", "㉾", "a2e8"},
		{"gb18030", "€\ue000\ue5e5\ue76cḿ龴𠂇😀", "a2e3aaa1a3a08336c739a8bcfe59fe519439fc36"},
		{"gb18030", "\ue7c7", "8135f437"},
		{"koi8-u", "╝╬ґ", "aebead"},
	} {
		enc := lookUp(t, c.encoding)
		if got, err := Convert(nil, []byte(c.text), UTF8, enc); hex.EncodeToString(got) != c.bytes || err != nil {
			t.Errorf("%s: %s is written as %x, %v; want %s", enc, c.text, got, err, c.bytes)
		}
		encoded, _ := hex.DecodeString(c.bytes)
		if got, err := Convert(nil, encoded, enc, UTF8); string(got) != c.text || err != nil {
			t.Errorf("%s: %s is read as %q, %v; want %s", enc, c.bytes, got, err, c.text)
		}
	}
}

func TestTheOtherReadingOfASymbolIsRefusedOrReplaced(t *testing.T) {
	for _, pair := range [][2]string{{"shift_jis", "windows-31j"}, {"euc-jp", "cp51932"}, {"iso-2022-jp", "cp50221"}} {
		rows := [2][]rune{[]rune("‖−¢£¬〜"), []rune("∥－￠￡￢～")}
		for side, name := range pair {
			for i, r := range rows[1-side] {
				if name == "euc-jp" && r == '～' { // JIS X 0212 has it
					continue
				}
				enc := lookUp(t, name)
				_, err := Convert(nil, []byte(string(r)), UTF8, enc)
				if err == nil || !strings.Contains(err.Error(), pair[1-side]) {
					t.Errorf("%s: %c gives %v; want an error that names %s", enc, r, err, pair[1-side])
				}
				replaced, _ := Recode(nil, []byte(string(r)), UTF8, enc, Options{Replace: true})
				if got, _ := Convert(nil, replaced, enc, UTF8); string(got) != string(rows[side][i]) {
					t.Errorf("%s: %c is replaced by %q", enc, r, got)
				}
			}
		}
	}
}

func TestARefusalNamesAnEncodingThatHasTheCharacter(t *testing.T) {
	for _, c := range []struct{ encoding, text, use, replaced string }{
		{"shift_jis", "¥", "utf-8", "￥"}, {"cp932", "‾", "utf-8", "￣"}, {"euc-jp", "—", "utf-8", "―"},
		{"iso-2022-jp", "—", "utf-8", "―"}, {"shift_jis", "\ue000", "windows-31j", "?"}, {"shift_jis", "é", "utf-8", "?"},
		{"big5", "•", "big5-hkscs", "?"}, {"big5-hkscs", "‧", "big5", "?"}, {"big5", "¬", "utf-8", "?"},
		{"gb2312", "・", "gb18030", "?"}, {"koi8-u", "ў", "cp21866", "?"}, {"latin1", "￠", "utf-8", "?"},
	} {
		enc := lookUp(t, c.encoding)
		if _, err := Convert(nil, []byte(c.text), UTF8, enc); err == nil || !strings.Contains(err.Error(), `"`+c.use+`"`) {
			t.Errorf("%s: %s gives %v; want an error that names %s", enc, c.text, err, c.use)
		}
		replaced, _ := Recode(nil, []byte(c.text), UTF8, enc, Options{Replace: true})
		if got, _ := Convert(nil, replaced, enc, UTF8); string(got) != c.replaced {
			t.Errorf("%s: %s is replaced by %q, want %s", enc, c.text, got, c.replaced)
		}
	}
}

// x/text's own decoder is the plain version of the tables: each code that it reads is read, and alike unless corrected.
func TestCodeTablesKeepWhatTheWebReads(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads every code")
	}
	corrected := map[string]int{"shift_jis": 6, "euc-jp": 6, "gb18030": 1, "big5": 1, "big5-hkscs": 11}
	for i, set := range charsets {
		enc, changed := firstLegacy+Encoding(i), 0
		if enc.codeTable() == nil {
			continue
		}
		for code := 0x8000; code <= 0xFFFF; code++ {
			src := []byte{byte(code >> 8), byte(code)}
			want, _ := set.codec.NewDecoder().Bytes(src)
			if strings.ContainsRune(string(want), '\uFFFD') {
				continue
			}
			got, err := Convert(make([]byte, 0, code%2*16), src, enc, UTF8) // only room to spare lets the kernel run
			if err != nil {
				t.Fatalf("%s: %x: %v", enc, src, err)
			}
			changed += count(string(got) != string(want))
		}
		if changed != corrected[set.name] {
			t.Errorf("%s reads %d codes in another way, want %d", enc, changed, corrected[set.name])
		}
	}
}
