package files

import (
	"slices"
	"strings"
	"testing"
)

func TestExpandBraces(t *testing.T) {
	for pattern, want := range map[string][]string{
		"a{,b}{c,d}": {"abc", "abd", "ac", "ad"},
		"{a,{b,c}d}": {"a", "bd", "cd"},
		"{a}{b,c":    {"{a}{b,c"},
		"{{a},[,}]}": {"[,}]", "{a}"},
	} {
		got, err := expandBraces(pattern)
		if slices.Sort(got); err != nil || !slices.Equal(slices.Compact(got), want) {
			t.Errorf("%s gave %q, %v", pattern, got, err)
		}
	}
	if _, err := expandBraces(strings.Repeat("{a,b}", 40)); err == nil {
		t.Error("too many alternatives were accepted")
	}
}

func FuzzExpandBraces(f *testing.F) {
	f.Add(`{a,{b,c}}[{,]\{`)
	f.Fuzz(func(t *testing.T, pattern string) {
		expanded, _ := expandBraces(pattern)
		if len(expanded) > maxAlternatives {
			t.Errorf("%d patterns", len(expanded))
		}
		if quoted := QuoteGlob(pattern); findAlternatives(quoted) != nil {
			t.Errorf("%q still has alternatives", quoted)
		}
	})
}
