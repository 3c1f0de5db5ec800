package plainjson

import (
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
)

// asStandard gives a decoded value as encoding/json would have.
func asStandard(value any) any {
	switch value := value.(type) {
	case *big.Int:
		nearest, _ := value.Float64()
		return nearest
	case []any:
		for i, item := range value {
			value[i] = asStandard(item)
		}
	case bindings.Pairs:
		items := map[string]any{}
		for i, key := range value.Keys {
			items[key] = asStandard(value.Values[i])
		}
		return items
	}
	return value
}

func compareWithStandard(t *testing.T, text string) {
	text = " " + strings.ToValidUTF8(text, "?") // only we drop a byte order mark
	got, err := Decode([]byte(text), Options{BigInts: true, Replace: true}, unlimited)
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code == fault.Limit {
		return
	}
	var want any
	if wantErr := json.Unmarshal([]byte(text), &want); wantErr != nil {
		if err == nil && !json.Valid([]byte(text)) {
			t.Fatalf("%q was taken", text)
		}
	} else if err != nil || !reflect.DeepEqual(asStandard(got), want) {
		t.Fatalf("%q gave %#v, %v, not %#v", text, got, err, want)
	}
}

func TestParserAgreesWithTheStandardOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, c := range []struct{ before, pieces, after string }{
		{"", `[ ] { } , : "a" "b": 1 true false null nul ` + "\r \n \t \x00 \v", ""},
		{"[", "- + 0 1 9 . e E , 1234567890123456", "]"},
		{`"`, `\ \ u \u \ud83c \udf89 00e9 D800 + _ n t b f r / " é x ` + "\n \x7f", `"`},
	} {
		pieces := strings.Split(c.pieces, " ")
		for range 30_000 {
			text := c.before
			for range random.IntN(7) {
				text += pieces[random.IntN(len(pieces))]
			}
			compareWithStandard(t, text+c.after)
		}
	}
}

func FuzzParserAgreesWithTheStandardOne(f *testing.F) {
	f.Add(`{"a\n\u00e9\ud83c\udf89\ud83c": [-0.5e+3, 12345678901234567890, true, null, {}], "": false}`)
	f.Fuzz(compareWithStandard)
}
