package utf

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

func TestWhatEncodesDecodesToItself(t *testing.T) {
	for i := range Descriptions() {
		enc := Encoding(i)
		for r := rune(0); r <= utf8.MaxRune; r += 1 + r/1024 {
			text := "a" + string(r) + "b" + string(r)
			encoded, err := Convert(nil, []byte(text), UTF8, enc)
			if err != nil {
				continue
			}
			if decoded, err := Convert(nil, encoded, enc, UTF8); string(decoded) != text {
				t.Fatalf("%s: %+q comes back as %+q, %v", enc, text, decoded, err)
			}
		}
	}
}

// Files are joined, so each must end in the state that the next begins in.
func TestStatefulTextsCanBeJoined(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	characters := []rune("a~{}\\\n\r\x0e\x0f\x1b 表日ｱ¥é$(B")
	for _, name := range []string{"iso-2022-jp", "hz"} {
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
