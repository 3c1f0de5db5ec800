package plainjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestScalarsAndIndentAgreeWithTheStandardEncoder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("a|bcdefgh| |!|#|\"|\\|]|,|:|\x00|\x1f|\b|\f|\n|\x7f|é|\u2028|\u2029|\u2027|🎉|<", "|")
	for round := range 5000 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		if round%100 == 0 {
			text = strings.Repeat(text+"🎉", pieceSize/4)
		}
		number := math.Ldexp(math.Round(random.NormFloat64()*1e3)/10, random.IntN(100)-60)
		var want bytes.Buffer
		standard := json.NewEncoder(&want)
		standard.SetEscapeHTML(false)
		standard.SetIndent("", "\t")
		err := standard.Encode([]any{[]any{}, map[string]any{text: []any{number}}, text})
		compact, ok := Write(unlimited, 3, func(w *Writer) bool {
			return w.Open('[', 1, 3) && w.Open('[', 2, 0) && w.Close(']') && w.Open('{', 2, 1) && w.Key(text) &&
				w.Open('[', 3, 1) && w.Number(number) && w.Close(']') && w.Close('}') && w.Text(text) && w.Close(']')
		})
		if got, _ := Indent(compact, "\t", unlimited.Check); err != nil || !ok || got+"\n" != want.String() {
			t.Fatalf("got %s, want %s", got, &want)
		}
	}
}

func TestForeseenKeysChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	keys := []string{"", "a", "ab", `a\"`, `a\\`, `\u0061`, `a\":1,\"b`, "b", "é", strings.Repeat("k", 65)}
	var object func(depth int) string
	object = func(depth int) string {
		count := random.IntN(4)
		if random.IntN(50) == 0 {
			count = 2 * mostSharedKeys
		}
		var fields []string
		for i := range count {
			key, value := keys[random.IntN(len(keys)-count/10%2)], fmt.Sprint(i)
			if count > mostSharedKeys {
				key = fmt.Sprint(random.IntN(1000))
			} else if depth < 3 && random.IntN(2) == 0 {
				value = object(depth + 1)
			}
			fields = append(fields, `"`+key+`":`+value)
		}
		return "{" + strings.Join(fields, ",") + "}"
	}
	var all []string
	for range 3000 {
		text := object(0)
		compareWithStandard(t, text)
		compareWithStandard(t, strings.Replace(text, `\`, "", 1))
		all = append(all, text)
	}
	compareWithStandard(t, "["+strings.Join(all, ",")+"]")
}
