package utf

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

// repertoire lists the characters that enc writes. In short tests and for Unicode it takes a sample.
func repertoire(enc Encoding) (all []rune) {
	e := newEncoder(enc.concrete())
	var scratch []byte
	for r := rune(0); r <= utf8.MaxRune; r++ {
		if r >= 0x30000 || testing.Short() || enc < firstLegacy {
			r += r / 1024
		}
		var ok bool
		if scratch, ok = e.put(scratch[:0], r); ok && utf8.ValidRune(r) {
			all = append(all, r)
		}
	}
	return all
}

// inPieces converts src as a stream that is cut at random.
func inPieces(t *testing.T, random *rand.Rand, src []byte, from, to Encoding) (out []byte) {
	for c := NewConverter(from, to, Options{}); len(src) > 0; {
		n := min(len(src), 1+random.IntN(1<<random.IntN(8)))
		var err error
		if out, err = c.Convert(out, src[:n], n == len(src)); err != nil {
			t.Fatalf("from %s to %s: %v", from, to, err)
		}
		src = src[n:]
	}
	return out
}

func TestWhatEncodesDecodesToItself(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	for i := range Descriptions() {
		enc := Encoding(i)
		characters := repertoire(enc)
		random.Shuffle(len(characters), func(i, j int) { characters[i], characters[j] = characters[j], characters[i] })
		text := []byte("a")
		for _, r := range characters {
			text = utf8.AppendRune(text, r)
			if random.IntN(4) == 0 {
				text = append(text, "a\\~ \n{"[random.IntN(6)])
			}
		}
		encoded, err := Convert(nil, text, UTF8, enc)
		if err != nil || !bytes.Equal(inPieces(t, random, text, UTF8, enc), encoded) {
			t.Fatalf("%s is written differently in pieces, or not at all: %v", enc, err)
		}
		if decoded, err := Convert(nil, encoded, enc, UTF8); !bytes.Equal(decoded, text) {
			t.Errorf("%s: the text does not come back: %v", enc, err)
		}
		if !bytes.Equal(inPieces(t, random, encoded, enc, UTF8), text) {
			t.Errorf("%s: the text does not come back in pieces", enc)
		}
		wide, _ := Convert(nil, encoded, enc, UTF16LE)
		if again, err := Convert(nil, wide, UTF16LE, enc); !bytes.Equal(again, encoded) {
			t.Errorf("%s: the bytes do not come back through UTF-16: %v", enc, err)
		}
	}
}

// Files are joined, so each must end in the state that the next begins in.
func TestStatefulTextsCanBeJoined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	characters := []rune("a~{}\\\n\r\x0e\x0f\x1b 表日ｱ¥‾〜～é$(B")
	for _, name := range []string{"iso-2022-jp", "cp50221", "hz"} {
		enc := lookUp(t, name)
		var text, joined []byte
		for range 3000 {
			var piece []byte
			for range random.IntN(5) {
				piece = utf8.AppendRune(piece, characters[random.IntN(len(characters))])
			}
			if encoded, err := Convert(nil, piece, UTF8, enc); err == nil {
				text, joined = append(text, piece...), append(joined, encoded...)
			}
		}
		if got, err := Convert(nil, joined, enc, UTF8); string(got) != string(text) || len(text) == 0 {
			t.Errorf("%s: got %.60q, %v; want %.60q", name, got, err, text)
		}
	}
}
