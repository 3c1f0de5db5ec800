package unitext

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"

	"github.com/sennit/sennit/core/fault"
)

var forms = []norm.Form{norm.NFC, norm.NFD, norm.NFKC, norm.NFKD}

// randomText mixes characters that have rules of their own with any others. Some texts are several strides long.
func randomText(random *rand.Rand) string {
	pieces := []string{
		"a", "Z", "@[`{", "plain words ", "\r", "\n", "\t", "é", "ß", "İ", "Σ", "ǅ", "ﬃ", "\u0301", "\u0323",
		"\u0345", "\u0344",
		"\u034f", "한", "하", "\u1112", "\u1161", "\u11ab", "ㄱ", "ㅏ", "ｶ", "ﾞ", "\u0f73", "\u0b47", "\u0b3e", "\u0600", "語",
		"👩", "\u200d", "\ufe0f", "❤", "🏽", "🇩", "🇪",
	}
	var text strings.Builder
	for range random.IntN(1 << []int{3, 3, 5, 8, 15}[random.IntN(5)]) {
		if random.IntN(8) == 0 {
			text.WriteRune(random.Int32N(1 << (7 + random.IntN(11))))
		} else {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
	}
	return text.String()
}

// The goroutines share the caches, for the race detector to see.
func TestAgreesWithTheLibraries(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(3) {
		group.Go(func() {
			random, rounds := rand.New(rand.NewPCG(seed, 9)), 60
			if testing.Short() {
				rounds = 8
			}
			for range rounds {
				compareWithLibraries(t, randomText(random))
			}
		})
	}
	group.Wait()
}

func compareWithLibraries(t *testing.T, s string) {
	for _, form := range forms {
		got, _ := Normalize(s, form, nil)
		plain, _ := appendByDefinition(nil, s, form, nil)
		if got != string(plain) {
			t.Errorf("form %d of %+.40q is %+.40q, want %+.40q", form, s, got, plain)
		}
	}
	// Sigma and Cherokee are where x/text is wrong.
	simple := strings.Map(func(r rune) rune {
		if r == 'Σ' || unicode.Is(unicode.Cherokee, r) {
			return -1
		}
		return r
	}, s)
	for c := range Fold + 1 {
		if got, _ := c.Map(simple, nil); got != c.caser().String(simple) {
			t.Errorf("case %d of %+.40q is %+.40q", c, simple, got)
		}
	}
	var want []string
	columns := 0
	for rest, state := s, -1; rest != ""; {
		grapheme, after, width, next := uniseg.FirstGraphemeClusterInString(rest, state)
		want, columns, rest, state = append(want, grapheme), columns+correctWidth(grapheme, width), after, next
	}
	if got, _ := Graphemes(s, nil); !slices.Equal(got, want) {
		t.Errorf("%+.40q has %d graphemes, want %d", s, len(got), len(want))
	}
	if got, _ := Width(s, nil); got != columns {
		t.Errorf("%+.40q has the width %d, want %d", s, got, columns)
	}
}

func FuzzAgreesWithTheLibraries(f *testing.F) {
	f.Add("Straße e\u0301\u0323 👩\u200d👩 ㄱㅏ\r\n")
	f.Fuzz(func(t *testing.T, s string) { compareWithLibraries(t, strings.ToValidUTF8(s, "")) })
}

func TestAnyNumberOfMarks(t *testing.T) {
	for _, n := range []int{30, 31, 100, 2 * stride} {
		s := "a" + strings.Repeat("\u0301\u0323", n) + "b"
		tail := strings.Repeat("\u0323", n-1) + strings.Repeat("\u0301", n) + "b"
		for form, want := range map[norm.Form]string{norm.NFC: "ạ" + tail, norm.NFKD: "a\u0323" + tail} {
			if got, _ := Normalize(s, form, nil); got != want {
				t.Errorf("form %d of %d marks is %+.80q", form, 2*n, got)
			}
		}
		if got, _ := Graphemes(s, nil); len(got) != 2 {
			t.Errorf("%d marks make %d graphemes", 2*n, len(got))
		}
		marks := strings.Repeat("\u0301", n)
		if got, _ := Lower.Map("Α"+marks+"Σ"+marks+"Α"+marks+"Σ", nil); got != "α"+marks+"σ"+marks+"α"+marks+"ς" {
			t.Errorf("sigma between %d marks is %+.80q", n, got)
		}
	}
}

func TestEndlessGraphemeIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("the text is long")
	}
	_, err := Width("abc"+strings.Repeat("\U000e0100", longestGrapheme/4), nil)
	if e, ok := errors.AsType[*fault.Error](err); !ok || e.Code != fault.Limit || e.Offset != 2 {
		t.Errorf("got %v", err)
	}
}

func TestLongWorkIsCheckedAndStopped(t *testing.T) {
	stop := errors.New("stop")
	for name, work := range map[string]func(string, Check) error{
		"normalize": func(s string, c Check) error { _, err := Normalize(s, norm.NFC, c); return err },
		"lower":     func(s string, c Check) error { _, err := Lower.Map(s, c); return err },
		"graphemes": func(s string, c Check) error { _, err := Graphemes(s, c); return err },
		"width":     func(s string, c Check) error { _, err := Width(s, c); return err },
	} {
		for _, unit := range []string{"a", "é", "\u0301", "\u1161", "🇩"} {
			if (name == "graphemes" || name == "width") && (unit == "\u0301" || unit == "\u1161") {
				unit = "a" + unit // without it the text is one grapheme, which has a limit instead
			}
			checks := 0
			err := work("ΑΣ"+strings.Repeat(unit, 8*stride), func(int) error {
				if checks++; checks >= 3 {
					return stop
				}
				return nil
			})
			if !errors.Is(err, stop) || checks != 3 {
				t.Errorf("%s of %+q: %v after %d checks", name, unit, err, checks)
			}
		}
	}
}
