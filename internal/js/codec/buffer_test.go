package codec

import (
	"bytes"
	"testing"

	"github.com/dop251/goja"
)

func FuzzRoundTrip(f *testing.F) {
	for _, seed := range []string{"", "YQ==YQ", "a-_ +/", "\xff\x00\xd8\xe2\x82", "é😀"} {
		f.Add([]byte(seed))
	}
	vm := goja.New()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, encoding := range []string{"latin1", "hex", "base64", "base64url"} {
			text := Decode(vm, data, encoding).(goja.String)
			if got := Encode(text, encoding); !bytes.Equal(got, data) || text.Length() > DecodedLength(len(data), encoding) {
				t.Errorf("%s: %q became %q and then %q", encoding, data, text, got)
			}
			if got := Encode(Decode(vm, data, "latin1").(goja.String), encoding); len(got) > len(data) {
				t.Errorf("%s: the text %q gave %d bytes", encoding, data, len(got))
			}
		}
	})
}
