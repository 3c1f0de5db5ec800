package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/pathname"
)

func TestGlob(t *testing.T) {
	a := granted(t)
	t.Chdir(a.Write.Name())
	for _, name := range strings.Fields("b.txt a.txt .hidden.txt [x] d/c.txt d/e/f.txt d/e/g.csv .git/h.txt") {
		check(t, os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600))
	}
	if err := os.Symlink("..", "d/up"); err != nil {
		t.Skip(err)
	}
	for pattern, want := range map[string]string{
		"*.txt": "a.txt b.txt", "./?.txt": "./a.txt ./b.txt", "[!a].txt": "b.txt", ".*.txt": ".hidden.txt", "[[]x]": "[x]",
		"**/*.txt": "a.txt b.txt d/c.txt d/e/f.txt", "**/**/f.txt": "d/e/f.txt",
		"d/**": "d/c.txt d/e d/e/f.txt d/e/g.csv d/up",
		"*/":   "d/", "d/*/a.txt": "d/up/a.txt", "d//c.txt": "d/c.txt", "none/**": "", "a.txt/*": "", "none": "", "": "",
	} {
		for _, access := range []Access{a, {All: true}} {
			if got, err := access.Glob(t.Context(), pattern); err != nil || strings.Join(got, " ") != want {
				t.Errorf("%q: got %q, %v", pattern, got, err)
			}
		}
	}
	here := filepath.ToSlash(a.Write.Name())
	if got, err := (Access{All: true}).Glob(t.Context(), here+"/a.*"); err != nil ||
		strings.Join(got, " ") != here+"/a.txt" {
		t.Errorf("got %q, %v", got, err)
	}
	check(t, os.Symlink("..", "out"))
	for pattern, code := range map[string]fault.Code{"../*": fault.Denied, here + "/*": fault.Denied,
		"out/*": fault.Denied, "none/[a": fault.Argument} {
		if got, err := a.Glob(t.Context(), pattern); !has(err, code) {
			t.Errorf("%q: got %q, %v", pattern, got, err)
		}
	}
	if _, err := (Access{Write: a.Write}).Glob(t.Context(), "*"); !has(err, fault.Denied) {
		t.Errorf("with no grant to read: got %v", err)
	}
}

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
		if quoted := pathname.QuoteGlob(pattern); findAlternatives(quoted) != nil {
			t.Errorf("%q still has alternatives", quoted)
		}
	})
}
