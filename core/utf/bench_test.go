package utf

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// overCorpus runs a job on each text. Speeds are in bytes of UTF-8.
func overCorpus(b *testing.B, name string, prepare func(text []byte) (job func())) {
	for _, path := range corpusTexts(b) {
		title, isUTF8 := strings.CutSuffix(filepath.Base(path), ".utf8.txt")
		if !isUTF8 {
			continue
		}
		b.Run(name+"/"+title, func(b *testing.B) {
			text, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			job := prepare(text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				job()
			}
		})
	}
}

func BenchmarkValidate(b *testing.B) {
	overCorpus(b, "sennit", func(text []byte) func() { return func() { _ = Validate(text, UTF8) } })
	overCorpus(b, "std", func(text []byte) func() { return func() { utf8.Valid(text) } })
}

func BenchmarkConvert(b *testing.B) {
	for _, from := range unicodeForms {
		for _, to := range unicodeForms {
			overCorpus(b, from.String()+"_"+to.String(), func(text []byte) func() {
				src, dst := plainEncode([]rune(string(text)), from), make([]byte, 0, 4*len(text))
				return func() { _, _ = Convert(dst, src, from, to) }
			})
		}
	}
}

func BenchmarkGoLibraries(b *testing.B) {
	codec := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	overCorpus(b, "std_8_16", func(text []byte) func() {
		s, dst := string(text), make([]uint16, len(text))
		return func() {
			dst = dst[:0]
			for _, r := range s {
				dst = utf16.AppendRune(dst, r)
			}
		}
	})
	overCorpus(b, "std_16_8", func(text []byte) func() {
		src, dst := utf16.Encode([]rune(string(text))), make([]byte, len(text))
		return func() {
			dst = dst[:0]
			for _, r := range utf16.Decode(src) {
				dst = utf8.AppendRune(dst, r)
			}
		}
	})
	overCorpus(b, "xtext_8_16", func(text []byte) func() {
		dst := make([]byte, 2*len(text))
		return func() { _, _, _ = codec.NewEncoder().Transform(dst, text, true) }
	})
	overCorpus(b, "xtext_16_8", func(text []byte) func() {
		src, dst := plainEncode([]rune(string(text)), UTF16LE), make([]byte, len(text))
		return func() { _, _, _ = codec.NewDecoder().Transform(dst, src, true) }
	})
}
