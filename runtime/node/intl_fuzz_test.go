package node

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/dop251/goja"
)

func FuzzACanonicalTagIsItsOwnCanonicalForm(f *testing.F) {
	for _, tag := range []string{"en", "SH-cyrl-dd-1996-u-foo-bar-nu-latn-kn-true-a-xx-x-1", "en-u-kn-kn-false", "en-u"} {
		f.Add(tag)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if tag := parseTag(text); tag != nil && len(tag.full) <= maxTag {
			if again := parseTag(tag.full); again == nil || again.full != tag.full {
				t.Errorf("%q gave %q, and that gave %v", text, tag.full, again)
			}
		}
	})
}

func FuzzRoundingAgreesWithBigRat(f *testing.F) {
	for _, value := range []float64{0, 1.005, 99999.9996, 1e21, 5e-324, 0.0005} {
		f.Add(value, uint8(3))
	}
	f.Fuzz(func(t *testing.T, value float64, places uint8) {
		exact, ok := new(big.Rat).SetString(strconv.FormatFloat(math.Abs(value), 'e', -1, 64))
		if !ok {
			return
		}
		got, want := decimalOfFloat(math.Abs(value)).rounded(-int(places), 1, "halfExpand"), exact.FloatString(int(places))
		if got != parseDecimal(want) {
			t.Errorf("%v gave %+v, want %s", value, got, want)
		}
	})
}

func FuzzTheQuickComparisonAgreesWithTheKeys(f *testing.F) {
	f.Add("file-010a", "file-9b", uint8(1), true, true)
	f.Add("a\u0308z", "äa", uint8(2), false, false)
	f.Add("カー", "カイ", uint8(3), false, false)
	f.Add("\u1e4f", "\u1e70", uint8(2), false, false)
	var alphabets []*alphabet
	for _, name := range []string{"en", "es", "sv", "ja", "zh", "ru"} {
		alphabets = append(alphabets, newAlphabet(name))
	}
	vm := goja.New()
	f.Fuzz(func(t *testing.T, a, b string, which uint8, numeric, ignorePunctuation bool) {
		options := collatorOptions{sensitivity: "case", numeric: numeric, ignorePunctuation: ignorePunctuation}
		c := &collator{options, alphabets[int(which)%len(alphabets)]}
		a, b = string([]rune(a)), string([]rune(b))
		whole, unplaced := c.compareWhole(a, b)
		quick := c.compareStarts(vm.ToValue(a).(goja.String), vm.ToValue(b).(goja.String))
		if quick != 0 && (quick != whole || unplaced != 0) {
			t.Errorf("%+q and %+q gave %d, and their keys %d", a, b, quick, whole)
		}
	})
}
