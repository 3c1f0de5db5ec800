package text

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

func header(offsets ...byte) (s string) {
	for _, offset := range offsets {
		s += string([]byte{offset, 0, 0, 0, 0, 0, 0, 0})
	}
	return s
}

func TestPackGoldenBytes(t *testing.T) {
	mixed := []string{"é", "", "\uFEFF😀"}
	for _, c := range []struct {
		list []string
		enc  utf.Encoding
		want string
	}{
		{nil, utf.UTF8, header(0)},
		{[]string{"alpha", "beta"}, utf.Auto, header(0, 5, 9) + "alphabeta"},
		{mixed, utf.UTF8, header(0, 2, 2, 9) + "\xc3\xa9\xef\xbb\xbf\xf0\x9f\x98\x80"},
		{mixed, utf.UTF16, header(0, 2, 2, 8) + "\xe9\x00\xff\xfe\x3d\xd8\x00\xde"},
		{mixed, utf.UTF16BE, header(0, 2, 2, 8) + "\x00\xe9\xfe\xff\xd8\x3d\xde\x00"},
		{mixed, utf.UTF32, header(0, 4, 4, 12) + "\xe9\x00\x00\x00\xff\xfe\x00\x00\x00\xf6\x01\x00"},
	} {
		if got, err := Pack(c.list, c.enc); err != nil || string(got) != c.want {
			t.Errorf("Pack(%q, %v) = %q, %v", c.list, c.enc, got, err)
		}
		if got, err := ByteLength(c.list, c.enc); err != nil || got != len(c.want)-8*(len(c.list)+1) {
			t.Errorf("ByteLength(%q, %v) = %d, %v", c.list, c.enc, got, err)
		}
		if got, err := Unpack([]byte(c.want), len(c.list), c.enc); err != nil || !slices.Equal(got, c.list) {
			t.Errorf("Unpack(%q, %v) = %q, %v", c.want, c.enc, got, err)
		}
	}
}

func TestUnpackRefuses(t *testing.T) {
	good := header(0, 1, 3) + "abc"
	for _, c := range []struct {
		data   string
		count  int
		code   fault.Code
		offset int64
	}{
		{good, -1, fault.Argument, 0},
		{good, 1, fault.Format, 0},
		{good, 3, fault.Format, 0},
		{good, math.MaxInt, fault.Format, 0},
		{"", 0, fault.Format, 0},
		{good + "d", 2, fault.Format, 24},
		{good[:len(good)-1], 2, fault.Format, 16},
		{header(1, 3) + "abc", 1, fault.Format, 0},
		{header(0, 2, 1, 3) + "abc", 3, fault.Format, 16},
		{header(0, 1, 3) + "aé"[:2] + "c", 2, fault.Encoding, 25},
	} {
		_, err := Unpack([]byte(c.data), c.count, utf.UTF8)
		var e *fault.Error
		if !errors.As(err, &e) || e.Code != c.code || e.Offset != c.offset {
			t.Errorf("Unpack(%q, %d): %v", c.data, c.count, err)
		}
	}
}

func TestPackRefusesBadText(t *testing.T) {
	_, err := Pack([]string{"a", "b\xff"}, utf.UTF8)
	var e *fault.Error
	if !errors.As(err, &e) || e.Code != fault.Encoding || e.Offset != 1 {
		t.Error(err)
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(header(0, 2, 4)+"a\x00b\x00"), 2)
	f.Fuzz(func(t *testing.T, data []byte, count int) {
		for _, enc := range []utf.Encoding{utf.UTF8, utf.UTF16, utf.UTF32BE} {
			if list, err := Unpack(data, count, enc); err == nil {
				if again, err := Pack(list, enc); err != nil || !bytes.Equal(again, data) {
					t.Errorf("%q in %v packs back as %q, %v", data, enc, again, err)
				}
			}
		}
	})
}
