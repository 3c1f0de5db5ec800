package lines

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/compression"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func withNewline(text, newline string) string {
	if newline == "" {
		return text
	}
	return strings.NewReplacer("\r\n", newline, "\r", newline, "\n", newline).Replace(text)
}

func TestConvertAgreesWithWholeTextHoweverItIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	for round := range 400 {
		from := must(utf.Lookup(pick("utf-8", "utf-16", "utf-32be", "windows-1251", "shift_jis", "iso-2022-jp")))
		c := Conversion{Path: "in", From: from, Newline: pick("", "\n", "\r\n", "\r"), BOM: round%3 == 0}
		c.To = must(utf.Lookup(pick("utf-8", "utf-16be", "koi8-r", "gbk")))
		var text strings.Builder
		for range random.IntN(1 << random.IntN(14)) {
			text.WriteString(pick("a", "some words ", "ж", "\r", "\n", "\r\n"))
		}
		want := must(utf.Recode(nil, []byte(withNewline(text.String(), c.Newline)), utf.UTF8, c.To, utf.Options{BOM: c.BOM}))
		before := withNewline(text.String(), "\n")
		line, column := 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])
		lacking := c.To.String() == "koi8-r" && !from.Stateful()
		src := must(utf.Convert(nil, []byte(text.String()), utf.UTF8, from))
		offset := int64(len(src))
		if lacking {
			src = must(utf.Convert(nil, []byte(text.String()+"§\n§"), utf.UTF8, from))
		}
		for _, in := range []io.Reader{bytes.NewReader(src), iotest.OneByteReader(bytes.NewReader(src)),
			iotest.DataErrReader(bytes.NewReader(src))} {
			var got bytes.Buffer
			err := Convert(&got, in, c)
			e, failed := errors.AsType[*fault.Error](err)
			if !bytes.Equal(got.Bytes(), want) || failed != lacking ||
				failed && (e.Path != "in" || e.Line != line || e.Column != column || e.Offset != offset) {
				t.Fatalf("%+v: got %.60q, %v; want %.60q, line %d, column %d, offset %d", c, got.Bytes(), err, want, line, column,
					offset)
			}
		}
	}
}

func TestConvertLocatesBadInput(t *testing.T) {
	err := Convert(io.Discard, strings.NewReader("\xef\xbb\xbfa\r\né\x92"), Conversion{Path: "in", Newline: "\n"})
	if err == nil || !strings.HasPrefix(err.Error(), "in: line 2, column 2, offset 8: ") ||
		!strings.Contains(err.Error(), "`from`") {
		t.Errorf("got %v", err)
	}
}

func FuzzConvert(f *testing.F) {
	f.Add([]byte("a\r\n\xe9\r"), uint8(0), uint8(1))
	f.Add([]byte("\xff\xfea\x00\r\x00\n\x00\x00\xd8"), uint8(0), uint8(3))
	f.Add([]byte("\xcb\xcb"), uint8(0), uint8(0))
	names := []string{"auto", "utf-16", "utf-32be", "windows-1252", "ibm037", "big5", "iso-2022-jp"}
	f.Fuzz(func(t *testing.T, src []byte, from, to uint8) {
		if compression.Detect(src) != compression.None {
			return
		}
		c := Conversion{From: must(utf.Lookup(names[int(from)%len(names)])), To: must(utf.Lookup(names[int(to)%len(names)])),
			Newline: "\r\n"}
		var whole, cut bytes.Buffer
		wholeErr, cutErr := Convert(&whole, bytes.NewReader(src), c),
			Convert(&cut, iotest.OneByteReader(bytes.NewReader(src)), c)
		if whole.String() != cut.String() || (wholeErr == nil) != (cutErr == nil) || wholeErr != nil &&
			wholeErr.Error() != cutErr.Error() {
			t.Errorf("got %q, %v, and a byte at a time %q, %v", whole.Bytes(), wholeErr, cut.Bytes(), cutErr)
		}
	})
}
