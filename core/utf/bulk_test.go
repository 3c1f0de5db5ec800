package utf

import (
	"bytes"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var fillers = []string{"a", "é", "表", "😀", "aé表😀"}

// A kernel that gave up on good text would still get the right answer, slowly.
func TestKernelsReachTheEndOfValidText(t *testing.T) {
	random, dst := rand.New(rand.NewPCG(7, 8)), make([]byte, 4000)
	for range 500 {
		runes := slices.Concat(randomText(random, 100), randomText(random, 100), randomText(random, random.IntN(100)))
		for _, from := range unicodeForms {
			src := plainEncode(runes, from)
			for _, to := range unicodeForms {
				if read, _ := convertUnicode(dst, src, from, to); read < len(src)-32 {
					t.Fatalf("%v to %v stopped at %d of % x", from, to, read, src)
				}
				if got, want := outputSize(src, from, to), len(plainEncode(runes, to)); got != want {
					t.Fatalf("outputSize(% x, %v, %v) = %d, want %d", src, from, to, got, want)
				}
			}
		}
	}
}

func TestBadSequencesAreFoundAtEveryPosition(t *testing.T) {
	bad := map[Encoding][]string{
		UTF8: {"\x80", "\xc1\xbf", "\xc2", "\xe0\x9f\xbf", "\xe2\x82", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf",
			"\xf0\x9f", "\xf0\x9f\x98", "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xff"},
		UTF16LE: {"\x00\xd8", "\xff\xdb", "\x00\xdc", "\xff\xdf"},
		UTF16BE: {"\xd8\x00", "\xdb\xff", "\xdc\x00", "\xdf\xff"},
		UTF32LE: {"\x00\xd8\x00\x00", "\xff\xdf\x00\x00", "\x00\x00\x11\x00", "\x00\x00\x00\x80",
			"\x3d\xd8\x00\x00\x00\xde\x00\x00"},
		UTF32BE: {"\x00\x00\xd8\x00", "\x00\x00\xdf\xff", "\x00\x11\x00\x00", "\xff\xff\xff\xff"},
	}
	for from, sequences := range bad {
		for _, filler := range fillers {
			text := []rune(strings.Repeat(filler, 170))
			for at := range 170 / from.UnitSize() {
				before := plainEncode(append([]rune("abc"[:at%4]), text[:at]...), from)
				for _, sequence := range sequences {
					for _, after := range [][]rune{text[:70], []rune(strings.Repeat("z", 140))} {
						checkAgainstPlain(t, slices.Concat(before, []byte(sequence), plainEncode(after, from)), from)
					}
				}
			}
		}
	}
}

func TestEveryPairOfBytesIsJudgedAsThePlainVersionDoes(t *testing.T) {
	for _, rest := range []string{"aa", "\x80a", "\xbf\x80"} {
		for pair := range 1 << 16 {
			src := bytes.Repeat([]byte("a"), 100)
			copy(src[28+pair%5:], append([]byte{byte(pair >> 8), byte(pair)}, rest...))
			_, bad := plainDecode(src, UTF8)
			_, err := Convert(nil, src, UTF8, UTF16LE)
			if offsetOf(err) != bad || offsetOf(Validate(src, UTF8)) != bad {
				t.Fatalf("% x: %v, want offset %d", src, err, bad)
			}
		}
	}
}

func TestCharactersMayStraddlePieces(t *testing.T) {
	for _, from := range unicodeForms {
		for shift := range 4 {
			text := strings.Repeat("a", shift) + strings.Repeat("😀", pieceSize/4+40)
			checkAgainstPlain(t, append(plainEncode([]rune(text), from), 0xFF), from)
		}
	}
}

func TestConvertAllocatesItsResultOnce(t *testing.T) {
	for _, filler := range fillers {
		for _, from := range unicodeForms {
			src := plainEncode([]rune(strings.Repeat(filler, 5000)), from)
			for _, to := range unicodeForms {
				var got []byte
				allocations := testing.AllocsPerRun(3, func() { got, _ = Convert(nil, src, from, to) })
				// The race detector makes growing a slice take two.
				if allocations > 2 || cap(got) > len(got)*5/4 {
					t.Errorf("%s from %v to %v: %v allocations, %d bytes for %d", filler, from, to, allocations, cap(got), len(got))
				}
			}
		}
	}
}

// When avo runs out of registers it takes those of AVX-512, which may well assemble.
func TestAssemblyKeepsToTheRegistersOfAVX2(t *testing.T) {
	assembly, err := os.ReadFile("avx2_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b|AVX512`).Find(assembly); found != nil {
		t.Errorf("the assembly uses %s", found)
	}
}
