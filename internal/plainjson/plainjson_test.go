package plainjson

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"
)

var unlimited = Limit{math.MaxInt, func(int, int) error { return nil }}

func FuzzWhatDecodesIsWrittenBackUnchanged(f *testing.F) {
	f.Add([]byte(`{"a": [1e300, -0, null, "\ud83d\ude00\\"], "b": {}, "c": 9007199254740992}`))
	f.Add([]byte("\ufeff[\"\\ud800\"]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Decode(text, Options{}, unlimited)
		if err != nil {
			return
		}
		written, err := Encode(value, Style{}, unlimited.Check)
		if _, again := Decode([]byte(written), Options{}, unlimited); err != nil || again != nil {
			t.Fatalf("%q became %q: %v, %v", text, written, err, again)
		}
		var got, want any
		if json.Unmarshal([]byte(written), &got) != nil ||
			json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q", text, written)
		}
	})
}

func FuzzNaNChangesNothingElse(f *testing.F) {
	f.Add([]byte(`{"NaN \" NaN": [NaN, -Infinity,Infinity, 0, -1]}`))
	f.Add([]byte(`["a\\", " NaN", 0]`))
	f.Add([]byte(`[1NaN, -NaN, NaN1, {NaN: 1}]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		want, strictErr := Decode(text, Options{}, unlimited)
		got, err := Decode(text, Options{NaN: true}, unlimited)
		if strictErr == nil && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("%q gave %v, %v", text, got, err)
		}
		withNulls := strings.NewReplacer("-Infinity", "null", "Infinity", "null", "NaN", "null").Replace(string(text))
		if err == nil && !json.Valid([]byte(strings.TrimPrefix(withNulls, "\ufeff"))) {
			t.Fatalf("%q was taken", text)
		}
	})
}
