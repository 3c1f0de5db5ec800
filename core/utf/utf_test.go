package utf

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func checkAgainstPlain(t *testing.T, src []byte, from Encoding) {
	t.Helper()
	runes, bad := plainDecode(src, from)
	if got := offsetOf(Validate(src, from)); got != bad {
		t.Fatalf("Validate(% x, %v): offset %d, want %d", src, from, got, bad)
	}
	for _, to := range unicodeForms {
		got, err := Convert(nil, src, from, to)
		if offsetOf(err) != bad || !bytes.Equal(got, plainEncode(runes, to)) {
			t.Fatalf("Convert(%.200x, %v, %v) = %.200x, %v; want offset %d", src, from, to, got, err, bad)
		}
	}
}

func TestEveryScalarRoundTrips(t *testing.T) {
	var all []rune
	for r := range rune(utf8.MaxRune + 1) {
		if utf8.ValidRune(r) {
			all = append(all, r)
		}
	}
	if len(all) != 1112064 {
		t.Fatal(len(all))
	}
	for _, from := range unicodeForms {
		checkAgainstPlain(t, plainEncode(all, from), from)
	}
	narrow, wide := []byte(string(all)), utf16.Encode(all)
	points := make([]uint32, len(all))
	for i, r := range all {
		points[i] = uint32(r)
	}
	checkUnits(t, UTF8ToUTF16, narrow, wide)
	checkUnits(t, UTF8ToUTF32, narrow, points)
	checkUnits(t, UTF16ToUTF8, wide, narrow)
	checkUnits(t, UTF16ToUTF32, wide, points)
	checkUnits(t, UTF32ToUTF8, points, narrow)
	checkUnits(t, UTF32ToUTF16, points, wide)
	if length, err := Length(string(all)); length != len(all) || err != nil {
		t.Errorf("Length = %d, %v", length, err)
	}
}

func checkUnits[From any, To byte | uint16 | uint32](t *testing.T, convert func([]To, []From) ([]To, error), src []From,
	want []To) {
	t.Helper()
	if got, err := convert([]To{7}, src); err != nil || got[0] != 7 || !slices.Equal(got[1:], want) {
		t.Errorf("%T: wrong result, error %v", convert, err)
	}
	if got, err := convert(nil, nil); err != nil || len(got) != 0 {
		t.Errorf("%T of nothing = %v, %v", convert, got, err)
	}
}

func TestAgreesWithPlainVersion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
		for _, from := range unicodeForms {
			checkAgainstPlain(t, damage(random, plainEncode(randomText(random, random.IntN(150)), from)), from)
		}
	}
}

func TestStreamsMayBeCutAnywhere(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sources := slices.Concat(unicodeForms, []Encoding{Auto, UTF16, UTF32, lookUp(t, "gb18030"), lookUp(t, "shift_jis"),
		lookUp(t, "iso-2022-jp")})
	for range 8000 {
		from, to := sources[random.IntN(len(sources))], sources[random.IntN(len(sources))]
		options := Options{Replace: random.IntN(2) == 0, BOM: random.IntN(2) == 0, KeepBOM: random.IntN(2) == 0}
		text := "表a" + string(randomText(random, random.IntN(12))) + "日本"
		src, _ := Recode(nil, []byte(text), UTF8, from, Options{Replace: true, BOM: random.IntN(2) == 0})
		src = damage(random, src)
		want, wantErr := Recode(nil, src, from, to, options)
		converter := NewConverter(from, to, options)
		var got []byte
		var err error
		for rest, final := src, false; !final && err == nil; {
			cut := min(random.IntN(5), len(rest))
			final = len(rest) == 0
			got, err = converter.Convert(got, rest[:cut], final)
			rest = rest[cut:]
		}
		if !bytes.Equal(got, want) || offsetOf(err) != offsetOf(wantErr) {
			t.Fatalf("% x from %v to %v, %+v: % x, %v; want % x, %v", src, from, to, options, got, err, want, wantErr)
		}
	}
}

func lookUp(t *testing.T, name string) Encoding {
	t.Helper()
	enc, err := Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return enc
}

func TestDecoding(t *testing.T) {
	for _, c := range []struct {
		encoding, src, replaced string
		bad                     int
	}{
		{"UTF8", "a\xf1\x80\x80\xe1\x80\xc2b\x80c\x80\xbfd", "a???b?c??d", 1},
		{"utf-8", "\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80", "?????????", 0},
		{"utf-8", "\xef\xbb\xbfa\xe2\x82", "a?", 4},
		{"utf-8", "\xff", "?", 0},
		{"utf-16", "\xfe\xff\x00a\xd8\x00\x00A", "a?A", 4},
		{"utf-16le", "a\x00b", "a?", 2},
		{"utf-32le", "\x00\x00\x11\x00a\x00\x00\x00", "?a", 0},
		{"latin1", "\x80\xe9", "\u0080é", -1},
		{"ascii", "a\xe9", "a?", 1},
		{"Windows-1252", "\x80\x81", "€?", 1},
		{"gbk", "\x83|\x83", "億?", 2},
		{"gb18030", "\x84\x31\xa4\x37", "?", -1},
		{"shift_jis", "\x95\\\x81 ", "表? ", 2},
		{"iso-2022-jp", "\x1b$BI=\x1b(Ba", "表a", -1},
	} {
		from := lookUp(t, c.encoding)
		got, err := Recode(nil, []byte(c.src), from, UTF8, Options{Replace: true})
		if want := strings.ReplaceAll(c.replaced, "?", "\uFFFD"); string(got) != want || err != nil {
			t.Errorf("%s %q: %q, %v; want %q", c.encoding, c.src, got, err, want)
		}
		if _, err := Recode(nil, []byte(c.src), from, UTF8, Options{}); offsetOf(err) != c.bad {
			t.Errorf("%s %q: %v; want offset %d", c.encoding, c.src, err, c.bad)
		}
	}
}

func TestEncodingWhatTheTargetLacks(t *testing.T) {
	if _, err := Convert(nil, []byte("é€"), UTF8, lookUp(t, "latin1")); offsetOf(err) != 2 {
		t.Errorf("got %v", err)
	}
	if got, _ := Recode(nil, []byte("é€"), UTF8, lookUp(t, "latin1"), Options{Replace: true}); string(got) != "\xe9?" {
		t.Errorf("got %q", got)
	}
	if got, err := Convert(nil, []byte("表"), UTF8, lookUp(t, "iso-2022-jp")); string(got) != "\x1b$BI=\x1b(B" {
		t.Errorf("got %q, %v", got, err)
	}
}

func corpusTexts(t testing.TB) []string {
	corpus := os.Getenv("SENNIT_CORPUS")
	if corpus == "" {
		t.Skip("SENNIT_CORPUS is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(corpus, "text", "*.txt"))
	if len(paths) == 0 {
		t.Fatal("the corpus has no texts")
	}
	return paths
}

func TestCorpusConvertsAmongAllForms(t *testing.T) {
	for _, path := range corpusTexts(t) {
		src, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		stored := map[string]Encoding{".utf8": UTF8, ".utf16": UTF16LE,
			".utf32": UTF32LE}[filepath.Ext(strings.TrimSuffix(path, ".txt"))]
		runes, bad := plainDecode(src, stored)
		if bad >= 0 {
			t.Fatalf("%s is bad at %d", path, bad)
		}
		for _, from := range unicodeForms {
			checkAgainstPlain(t, plainEncode(runes, from), from)
		}
	}
}

func TestConvertAllocatesNothingGivenRoom(t *testing.T) {
	src, dst := []byte(strings.Repeat("aé表😀", 50)), make([]byte, 0, 2000)
	if count := testing.AllocsPerRun(10, func() { _, _ = Convert(dst, src, UTF8, UTF16LE) }); count != 0 {
		t.Errorf("%v allocations", count)
	}
}

func FuzzConvert(f *testing.F) {
	for _, filler := range fillers {
		for _, enc := range unicodeForms {
			f.Add(plainEncode([]rune(strings.Repeat(filler, 70)), enc))
		}
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		for _, from := range unicodeForms {
			checkAgainstPlain(t, src, from)
			// Once its bad sequences are replaced, any input takes the kernels through to its end.
			checkAgainstPlain(t, plainEncode([]rune(string(src)), from), from)
		}
		for _, name := range []string{"utf-8", "utf-16", "gb18030", "big5", "euc-jp", "iso-2022-jp"} {
			if text, err := Recode(nil, src, lookUp(t, name), UTF8, Options{Replace: true}); err != nil || !utf8.Valid(text) {
				t.Fatalf("%s: %q, %v", name, text, err)
			}
		}
	})
}
