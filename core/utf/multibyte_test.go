package utf

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"
)

// plainRecoding is what a conversion gives when it takes one character at a time, with no kernel.
type plainRecoding struct {
	out  []byte
	bad  int         // the offset of the error, or -1
	ends map[int]int // for a length of output, the length of the source that gave it
}

func recodePlainly(src []byte, from, to Encoding, replace bool) plainRecoding {
	c := Converter{decoder: newDecoder(from), encoder: newEncoder(to), options: Options{Replace: replace}}
	p := plainRecoding{bad: -1, ends: map[int]int{0: 0}}
	for i := 0; i < len(src); {
		r, mark, size := c.decoder.next(src[i:], true)
		if r != escape {
			if r < 0 && !replace {
				p.bad = i
				return p
			} else if r < 0 {
				r = utf8.RuneError
			}
			for _, r := range []rune{r, mark}[:1+count(mark != 0)] {
				out, failure := c.put(p.out, r)
				if p.out = out; failure != nil {
					p.bad = i
					return p
				}
			}
			p.ends[len(p.out)] = i + size
		}
		i += size
	}
	p.out = c.encoder.finish(p.out)
	return p
}

var (
	awkwardRunes = []rune("\x00\x1b\x0e\n\\~¥‾〜～−¢￢ｱﾟéЖ€ḿ\ue7c7\ufffd😀𠂇丨")
	awkwardBytes = []string{toASCII, toRoman, toKanji, "\x1b$@", "\x1b(I", "\x1b$(D", "\x1b", "\x1b$(", "\x1b\n", "\n",
		"~{", "~}", "\\", "\x80", "\x8e", "\x8f", "\xff", "\x88\x62", "\xe0\x81\x81", "\xed\xa0\x80", "\xc1\x81", "\xd8\xd8"}
)

// mixedText has runs of ASCII and of the given characters. If it is awkward, it has rare and missing ones too.
func mixedText(random *rand.Rand, characters []rune, awkward bool) (text []byte) {
	for range random.IntN(60) {
		for kind, length := random.IntN(3), random.IntN(12); length > 0; length-- {
			r := characters[random.IntN(len(characters))]
			if kind == 0 {
				r = ' ' + random.Int32N(95)
			} else if awkward && random.IntN(12) == 0 {
				r = awkwardRunes[random.IntN(len(awkwardRunes))]
			}
			text = utf8.AppendRune(text, r)
		}
	}
	return text
}

func TestMultibyteKernelsAgreeWithSingleCharacters(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 7))
	others := append([]Encoding{UTF8, UTF8, UTF8, UTF8, lookUp(t, "gb18030"), lookUp(t, "euc-jp")}, unicodeForms...)
	for i, set := range charsets {
		if set.codec == nil {
			continue
		}
		enc := firstLegacy + Encoding(i)
		characters := slices.DeleteFunc(repertoire(enc), func(r rune) bool { return r > 0xFFFF && r%64 != 0 })
		for range 400 {
			from, to := enc, others[random.IntN(len(others))]
			if random.IntN(2) == 0 {
				from, to = to, from
			}
			src := recodePlainly(mixedText(random, characters, random.IntN(2) == 0), UTF8, from, true).out
			for range random.IntN(2) * random.IntN(12) {
				src = slices.Insert(src, random.IntN(len(src)+1), []byte(awkwardBytes[random.IntN(len(awkwardBytes))])...)
			}
			checkAgainstSingleCharacters(t, random, src, from, to)
		}
	}
}

func checkAgainstSingleCharacters(t *testing.T, random *rand.Rand, src []byte, from, to Encoding) {
	t.Helper()
	if got, want := offsetOf(Validate(src, from)), recodePlainly(src, from, UTF8, false).bad; got != want {
		t.Fatalf("Validate(% x, %s) fails at %d, want %d", src, from, got, want)
	}
	for _, replace := range []bool{false, true} {
		want, c := recodePlainly(src, from, to, replace), NewConverter(from, to, Options{Replace: replace, KeepBOM: true})
		// The bytes past the capacity show whether a kernel has written there.
		memory, room := make([]byte, 2*len(src)+32), random.IntN(2*len(src)+1)
		got, rest := memory[:0:room], src
		var err error
		for len(rest) > 0 && err == nil {
			n := min(len(rest), 1+random.IntN(1<<random.IntN(14)))
			got, err = c.Convert(got, rest[:n], n == len(rest))
			rest = rest[n:]
		}
		if !bytes.Equal(got, want.out) || offsetOf(err) != want.bad || slices.Max(memory[room:]) != 0 {
			t.Fatalf("%s to %s: % x gives\n% x, %v; want\n% x, offset %d", from, to, src, got, err, want.out, want.bad)
		}
		for length, read := 0, 0; to == UTF8 && replace && length < len(got); {
			next := min(len(got), length+1+random.IntN(300))
			for want.ends[next] == 0 {
				next++
			}
			if read += c.SourceLength(src[read:], next-length); read != want.ends[next] {
				t.Fatalf("%s: %d bytes of text come from %d of % x, want %d", from, next, read, src, want.ends[next])
			}
			length = next
		}
	}
}

func TestEveryPairOfISO2022JPIsReadAsItIsAlone(t *testing.T) {
	random, src := rand.New(rand.NewPCG(8, 1)), []byte(nil)
	for code := range 1 << 16 {
		src = append(append(src, toKanji...), byte(code>>8), byte(code))
	}
	for _, name := range []string{"iso-2022-jp", "cp50221"} {
		enc := lookUp(t, name)
		checkAgainstSingleCharacters(t, random, src, enc, UTF8)
		checkAgainstSingleCharacters(t, random, recodePlainly(src, enc, UTF8, true).out, UTF8, enc)
	}
}
