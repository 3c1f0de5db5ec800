package linereader

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

func TestCountCRLFs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 5000 {
		text := make([]byte, i%40)
		for j := range text {
			text[j] = "\r\n\r\n\x8d\x8a\x0c\x0b"[random.IntN(8)]
		}
		if got, want := countCRLFs(text), bytes.Count(text, []byte("\r\n")); got != want {
			t.Fatalf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestMarksOutliveTheWindow(t *testing.T) {
	const line = "é😀 x\n"
	source, _ := utf.Convert(nil, []byte(strings.Repeat(line, 20000)+strings.Repeat("plain\n", 90000)), utf.UTF8,
		utf.UTF16LE)
	r, _ := NewReader(bytes.NewReader(source), Options{Encoding: utf.UTF16LE})
	marks := map[int]Mark{}
	for i := 0; ; i++ {
		if _, err := r.Next(); err != nil {
			break
		}
		if i < 20000 && i%6007 == 0 {
			marks[i] = r.Mark()
		}
	}
	for i, mark := range marks {
		if e := mark.Locate(fault.New(fault.Format, ""), []byte(line), strings.Index(line, "x")); e.Offset != int64(12*i+8) {
			t.Errorf("line %d: got the offset %d", i+1, e.Offset)
		}
	}
}
