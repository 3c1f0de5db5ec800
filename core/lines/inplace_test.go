package lines

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/utf"
)

// Under every name, a true file is converted in place as it is elsewhere, and its UTF-8 is then left alone.
func TestInPlaceTellsTrueFilesFromUTF8(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 1))
	sentences := []string{
		"Le café est fermé.", "Съешь ещё этих булок.", "Καλημέρα κόσμε.", "今日は良い天気です。", "我们上山去看日出", "안녕 하세요.",
		"שלום עולם", "مرحبا بالعالم", "สวัสดีครับ", "नमस्ते दुनिया", "Grüße aus Köln", "Plain words.",
	}
	for _, known := range utf.Descriptions() {
		from := must(utf.Lookup(known.Name))
		if resolved, _ := utf.DetectBOM(nil, from); resolved == utf.UTF8 {
			continue
		}
		for _, sentence := range sentences {
			text := strings.Repeat(sentence+[]string{"\n", "\r\n"}[random.IntN(2)], 1+random.IntN(1<<random.IntN(8)))
			c := Conversion{From: from, InPlace: true, Replace: random.IntN(2) == 0}
			source, err := utf.Convert(nil, []byte(text), utf.UTF8, from)
			var out bytes.Buffer
			if err == nil {
				if err := Convert(&out, iotest.HalfReader(bytes.NewReader(source)), c); err != nil || out.String() != text {
					t.Errorf("%s: %q became %.40q, %v", from, sentence, &out, err)
				}
			}
			err = Convert(io.Discard, iotest.OneByteReader(strings.NewReader(text)), c)
			if refused := err != nil && strings.Contains(err.Error(), "UTF-8 already"); refused == (string(source) == text) {
				t.Errorf("%s: the UTF-8 of %q gives %v", from, sentence, err)
			}
		}
	}
}

// A stray byte or a cut character does not make legacy text of UTF-8, nor does a chance sequence make UTF-8.
func TestInPlaceTellsDamagedUTF8(t *testing.T) {
	french, ascii := "Le café est fermé à midi.\n", strings.Repeat("plain\n", 50_000)
	for _, c := range []struct{ from, source, want string }{
		{"windows-1252", french + "\x92", "offset 29: the file is UTF-8 but for 1 bad byte,"},
		{"latin1", "\xe9" + ascii + french + "\xe9" + french, "offset 0: the file is UTF-8 but for 2 bad bytes,"},
		{"latin1", ascii + "\xe9" + french, "offset 300000: the file is UTF-8 but"},
		{"gbk", "我们上山去看日出\xe5\x87", "offset 24: the file is UTF-8 but for 2 bad bytes,"},
		{"koi8-r", strings.Repeat("\ufffd", 5), "UTF-8 already"},
		{"windows-1252", "caf\xe9 \xc9\xbb", ""},
		{"gbk", "\xc1\xaa\xcd\xa8\xd2\xbb\xd6\xb1", ""},
	} {
		for _, in := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader, iotest.DataErrReader} {
			conversion := Conversion{From: must(utf.Lookup(c.from)), InPlace: true}
			err := Convert(io.Discard, in(strings.NewReader(c.source)), conversion)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("%s, %.40q: got %v, want %q", c.from, c.source, err, c.want)
			}
		}
	}
}
