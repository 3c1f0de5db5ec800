package text

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestFormatFloatVectors(t *testing.T) {
	data, err := os.ReadFile("testdata/tostring.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var c struct {
			Args []string
			Want string
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		pattern, err := strconv.ParseUint(c.Args[0], 16, 64)
		if got := FormatFloat(math.Float64frombits(pattern)); err != nil || got != c.Want {
			t.Errorf("got %s, %v for %s", got, err, line)
		}
	}
}

func TestBoolAndGraphError(t *testing.T) {
	if got := FormatBool(true) + FormatBool(false) + GraphError("boom", -7); got != "10boom [-7]" {
		t.Error(got)
	}
}

func randomText(r *rand.Rand, longest int, pieces ...string) (s string) {
	for range r.IntN(longest + 1) {
		s += pieces[r.IntN(len(pieces))]
	}
	return s
}

func TestSpaceAgainstPlainVersions(t *testing.T) {
	const spaces = " \t\n\v\f\r"
	r := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		s := randomText(r, 8, strings.Split(spaces+"a\x00\b\x0e\x1c\u0085\u00a0\xff", "")...)
		fields := strings.FieldsFunc(s, func(c rune) bool { return strings.ContainsRune(spaces, c) })
		if !slices.Equal(Fields(s), fields) || EraseSpaces(s) != strings.Join(fields, "") ||
			Trim(s) != strings.Trim(s, spaces) ||
			s[CountSpaces(s):] != strings.TrimLeft(s, spaces) || CountNonspaces(s) != strings.IndexAny(s+" ", spaces) {
			t.Fatalf("disagreement on %q", s)
		}
	}
}

func TestSearchAgainstPlainVersions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "b", "ab", strings.Repeat("a", shortNeedle)}
	for range 10000 {
		s, needle := randomText(r, 20, pieces...), "a"+randomText(r, 3, pieces...)
		want := 0
		for i := range len(s) {
			if strings.HasPrefix(s[i:], needle) {
				want++
			}
		}
		overlapping, _ := Count(s, needle, true)
		apart, _ := Count(s, needle, false)
		split, _ := Split(s, needle)
		if overlapping != want || apart != strings.Count(s, needle) || !slices.Equal(split, strings.Split(s, needle)) {
			t.Fatalf("%q in %q: %d, %d, %q", needle, s, overlapping, apart, split)
		}
	}
}

func TestEmptyNeedle(t *testing.T) {
	_, splitErr := Split("a", "")
	_, countErr := Count("a", "", true)
	for _, err := range []error{splitErr, countErr} {
		var e *fault.Error
		if !errors.As(err, &e) || e.Code != fault.Argument {
			t.Error(err)
		}
	}
}

func BenchmarkCountRepetitive(b *testing.B) {
	s := strings.Repeat("a", 1<<20)
	b.SetBytes(int64(len(s)))
	for b.Loop() {
		_, _ = Count(s, s[:1<<16], true)
	}
}
