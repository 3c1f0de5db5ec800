package node

import (
	"strings"
	"testing"
)

// FuzzDatePattern checks that each token of a pattern is read again as itself, once literal text has been quoted.
func FuzzDatePattern(f *testing.F) {
	for _, seed := range []string{"h 'o''clock' a", "y年M月d日", "{1} 'at' {0}", "'open", "{0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		for _, token := range parseDatePattern(source) {
			written := strings.Repeat(string(token.letter), token.width)
			if token.letter == 0 {
				quotes := len(token.text) - len(strings.TrimLeft(token.text, "'"))
				written = strings.Repeat("''", quotes) + "'" + strings.ReplaceAll(token.text[quotes:], "'", "''")
			}
			if again := parseDatePattern(written); len(again) != 1 || again[0] != token {
				t.Fatalf("%q has the token %v, which is read again as %v", source, token, again)
			}
		}
	})
}
