package plainjson

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
)

func unlimited(int, int) error { return nil }

func FuzzWhatDecodesIsWrittenBackUnchanged(f *testing.F) {
	f.Add([]byte(`{"a": [1e300, -0, null, "\ud83d\ude00\\"], "b": {}, "c": 9007199254740992}`))
	f.Add([]byte("\ufeff[\"\\ud800\"]"))
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Decode(text, unlimited)
		if err != nil {
			return
		}
		written, err := Encode(value, "", unlimited)
		if _, again := Decode([]byte(written), unlimited); err != nil || again != nil {
			t.Fatalf("%q became %q: %v, %v", text, written, err, again)
		}
		var got, want any
		if json.Unmarshal([]byte(written), &got) != nil || json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &want) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q became %q", text, written)
		}
	})
}
