package pattern

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLongPatternAndSubjectNeedNoStack(t *testing.T) {
	var m Matcher
	p, err := m.Compile(strings.Repeat("a?", 300_000) + ".-$")
	if err != nil {
		t.Fatal(err)
	}
	match, found, err := m.Find(p, strings.Repeat("a", 2<<20), 0)
	if err != nil || !found || match != (Span{0, 2 << 20}) {
		t.Fatal(match, found, err)
	}
}

func TestFindPlainAcrossWindows(t *testing.T) {
	var m Matcher
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		subject := strings.Repeat("a", 16*stepsPerPoll*(1+random.IntN(2))-4+random.IntN(12)) + "bc"
		text, from := []string{"abc", "aab", "c", "cd", ""}[random.IntN(5)], random.IntN(4)
		want := strings.Index(subject[from:], text)
		match, found, err := m.FindPlain(text, subject, from)
		if err != nil || found != (want >= 0) || found && match != (Span{from + want, from + want + len(text)}) {
			t.Fatal(text, len(subject), from, match, found, err)
		}
	}
}

// FuzzFind checks the bounds of a match, and that skipping to a likely first byte changes nothing.
func FuzzFind(f *testing.F) {
	f.Add("(%a+)()%s-%1", "say it it")
	f.Add("%f[^%z]%b()[a-%%]?$", "(a(b))")
	f.Add("^(.-)[", "x")
	errTooLong := errors.New("too long")
	f.Fuzz(func(t *testing.T, source, subject string) {
		polls := 0
		m := Matcher{Stop: func() error {
			if polls++; polls > 50 {
				return errTooLong
			}
			return nil
		}}
		p, err := m.Compile(source)
		if err != nil {
			return
		}
		match, found, err := m.Find(p, subject, 0)
		if found && (match.Start < 0 || match.Start > match.End || match.End > len(subject)) {
			t.Fatalf("match %v is outside the subject", match)
		}
		for i := 0; found && i < p.Captures(); i++ {
			span, isPosition, err := m.Capture(p, i)
			if err == nil && !isPosition && (span.Start < match.Start || span.Start > span.End || span.End > match.End) {
				t.Fatalf("capture %v is outside the match %v", span, match)
			}
		}
		plain := *p
		plain.first = nil
		want, wantFound, wantErr := m.Find(&plain, subject, 0)
		if wantErr != errTooLong && err != errTooLong && (match != want || found != wantFound || err != wantErr) {
			t.Fatal(match, found, err, "want", want, wantFound, wantErr)
		}
	})
}
