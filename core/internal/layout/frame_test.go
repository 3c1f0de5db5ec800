package layout

import (
	"bytes"
	"testing"
)

func TestFrame(t *testing.T) {
	for text, want := range map[string]Framing{
		"":                                      {",", 0},
		"name\nAda Lovelace\nBen Jonson":        {",", 0},
		"name\nAda\nBen\nJonson, Ben":           {",", 0},
		"name,note\nAda,likes tea\nDi,room 12":  {",", 0},
		"name;price\nAda;1,5\nBen;2,5":          {";", 0},
		"a\tb, c\nd\te, f":                      {"\t", 0},
		"Our staff\n\nname|town\nAda|Rye":       {"|", 2},
		"Staff,,\n,,\nname,town,x\nAda,Rye,y":   {",", 2},
		"By,Al\n\nname,town,x\na,b,c\nd,e,f":    {",", 2},
		"name,town\na,b,c\nd,e,f":               {",", 0},
		"sep=;\na;b,c\nd;e,f":                   {";", 1},
		"# made today\nname,town\n#1,Rye":       {",", 1},
		"#id,town\n1,Rye":                       {",", 0},
		"n,note\na,\"x;y\nz;w\nq;r\"\nb,c":      {",", 0},
		"name x y\na 1 2\nb 3 4":                {Spaces, 0},
		"\"n\" \"x\"\n\"a b\" 1\n\"c d e\" 2.5": {Spaces, 0},
	} {
		if got := Frame(bytes.Split([]byte(text), []byte("\n")), Options{}); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
