package utf

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

// A lone character is too short for a kernel, so it takes the plain path.
func TestByteTablesAgreeWithSingleCharacters(t *testing.T) {
	random, replace := rand.New(rand.NewPCG(4, 2)), Options{Replace: true}
	for i := range charsets {
		enc := firstLegacy + Encoding(i)
		if enc.byteTable() == nil {
			continue
		}
		var src, text, mixed, encoded []byte
		for range 4000 {
			piece := bytes.Repeat([]byte{byte(random.IntN(256))}, 1+random.IntN(2)*random.IntN(12))
			for _, b := range piece {
				src = append(src, b)
				text, _ = Recode(text, []byte{b}, enc, UTF8, replace)
			}
		}
		for _, r := range string(text) {
			if random.IntN(20) == 0 {
				r = random.Int32N(0x3000)
			}
			mixed = append(mixed, string(r)...)
			encoded, _ = Recode(encoded, []byte(string(r)), UTF8, enc, replace)
		}
		if got, _ := Recode(nil, src, enc, UTF8, replace); !bytes.Equal(got, text) {
			t.Errorf("%s is decoded differently in bulk", enc)
		}
		if got, _ := Recode(nil, mixed, UTF8, enc, replace); !bytes.Equal(got, encoded) {
			t.Errorf("%s is encoded differently in bulk", enc)
		}
		if got := NewConverter(enc, UTF8, replace).SourceLength(src, len(text)); got != len(src) {
			t.Errorf("%s: measured %d bytes, want %d", enc, got, len(src))
		}
	}
}
