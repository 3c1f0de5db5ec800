package fault

import (
	"errors"
	"io/fs"
	"strings"
	"testing"
)

func TestErrorNamesThePosition(t *testing.T) {
	err := New(IO, "gone").At(0).Because(fs.ErrNotExist)
	err.Path, err.Line, err.Column = "a\x1b[2J.txt", 3, 2
	if got, want := err.Error(), `a\x1b[2J.txt: line 3, column 2, offset 0: gone`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause is lost")
	}
}

func TestQuoteCutsBetweenCharacters(t *testing.T) {
	got := Quote("x" + strings.Repeat("é", 100))
	if want := `"x` + strings.Repeat("é", 29) + `"...`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"encoding", "max_line", "trim", "N"}
	for word, want := range map[string]string{
		"encodng": "encoding", "maxLine": "max_line", "tirm": "trim", "n": "N", "C": "", "colour": "",
	} {
		if got, _ := Nearest(word, candidates); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}
