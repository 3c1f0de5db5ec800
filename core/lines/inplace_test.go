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
