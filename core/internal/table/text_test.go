package table

import (
	"testing"
)

func TestFindSeparator(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      ",",
		"name\nAda Lovelace\nBen Jonson":        ",",
		"name\nAda\nBen\nJonson, Ben":           ",",
		"name,note\nAda,likes tea\nDi,room 12":  ",",
		"name;price\nAda;1,5\nBen;2,5":          ";",
		"a\tb, c\nd\te, f":                      "\t",
		"Our staff\n\nname|town\nAda|Rye":       "|",
		"Staff,,\n,,\nname,town,x\nAda,Rye,y":   ",",
		"By,Al\n\nname,town,x\na,b,c\nd,e,f":    ",",
		"name,town\na,b,c\nd,e,f":               ",",
		"sep=;\na;b,c\nd;e,f":                   ";",
		"# made today\nname,town\n#1,Rye":       ",",
		"#id,town\n1,Rye":                       ",",
		"n,note\na,\"x;y\nz;w\nq;r\"\nb,c":      ",",
		"name x y\na 1 2\nb 3 4":                Spaces,
		"\"n\" \"x\"\n\"a b\" 1\n\"c d e\" 2.5": Spaces,
	} {
		got, err := inferText(linesOf(text), true, TextOptions{Options: Options{Header: new(true)}})
		if got.Sep != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", text, got.Sep, err, want)
		}
	}
}
