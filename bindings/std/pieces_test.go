package std

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/bindings/std/internal/plainjson"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/core/utf"
)

var gbk, _ = utf.Lookup("gbk")

func newCaller(t *testing.T) *b.Instance {
	L := lua.NewState()
	t.Cleanup(L.Close)
	caller, err := luabind.Preload(L)
	if err != nil {
		t.Fatal(err)
	}
	return caller
}

func TestPiecesAgreeWithTheWhole(t *testing.T) {
	caller := newCaller(t)
	same := func(name string, equal bool, err, wantErr error) {
		t.Helper()
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !equal {
			t.Errorf("%s differs: %v, want %v", name, err, wantErr)
		}
	}
	for _, sep := range []string{" ", ";", "  "} {
		for _, tail := range []string{"7", "", "é 1", "\xff"} {
			s := strings.Repeat("1.25"+sep+"-3e2"+sep, stride/4) + tail
			o := floats.Options{Sep: strings.TrimPrefix(sep, " "), Bits: 32 * len(sep)}
			got, err := parse(caller, []byte(s), o)
			want, wantErr := floats.Parse([]byte(s), o)
			same("parse", slices.Equal(got.F32, want.F32) && slices.Equal(got.F64, want.F64), err, wantErr)
			read, err := scan(caller, []byte(s), floats.Options{})
			want, consumed, wantErr := floats.Scan([]byte(s), 64)
			same("scan", slices.Equal(read.values.F64, want.F64) && read.consumed == consumed, err, wantErr)
			written, err := formatInPieces(caller, want, sep, 0)
			same("format", written == string(floats.Format(nil, want, sep, 0)), err, nil)
			list, err := fields(caller, s)
			same("fields", slices.Equal(list, text.Fields(s)), err, nil)
			erased, err := eraseSpaces(caller, s)
			same("erase_spaces", erased == text.EraseSpaces(s), err, nil)
			src := []byte("\ufeff" + strings.Repeat("€", stride) + tail)
			out, err := recode(caller, src, utf.Auto, utf.UTF16, utf.Options{})
			whole, wantErr := utf.Recode(nil, src, utf.Auto, utf.UTF16, utf.Options{})
			same("recode", slices.Equal(out, whole), err, wantErr)
			units, err := convertUnits(caller, src, utf.UTF8ToUTF16)
			wholeUnits, wantErr := utf.UTF8ToUTF16(nil, src)
			same("units", slices.Equal(units, wholeUnits), err, wantErr)
			list, err = split(caller, s, sep)
			same("split", slices.Equal(list, strings.Split(s, sep)), err, nil)
			sound, err := valid(caller, []byte(s), gbk)
			same("valid", sound == (utf.Validate([]byte(s), gbk) == nil), err, nil)
		}
	}
}

func TestCountInPiecesAgreesWithTheWhole(t *testing.T) {
	caller, random := newCaller(t), rand.New(rand.NewPCG(3, 4))
	mixed := make([]byte, 2*stride+5)
	for i := range mixed {
		mixed[i] = "aab"[random.IntN(3)]
	}
	for _, haystack := range []string{string(mixed), strings.Repeat("a", 2*stride+1)} {
		for _, needle := range []string{"", "a", "aa", "aaa", "aba", "c", haystack[stride-40 : stride+40], haystack[:stride+1]} {
			for _, overlap := range []bool{false, true} {
				got, err := count(caller, []byte(haystack), []byte(needle), countOptions{&overlap})
				if want, wantErr := text.Count(haystack, needle, overlap); got != want || (err == nil) != (wantErr == nil) {
					t.Errorf("%.9q, overlap %v: got %d, %v; want %d", needle, overlap, got, err, want)
				}
			}
		}
	}
}

func TestDecodeAcceptsExactlyJSON(t *testing.T) {
	caller, random := newCaller(t), rand.New(rand.NewPCG(1, 2))
	tokens := []string{"[", "]", "{", "}", ",", ":", `"a"`, `"a":`, "1", "0", "null", " "}
	for range 100000 {
		var source []byte
		for range random.IntN(8) {
			source = append(source, tokens[random.IntN(len(tokens))]...)
		}
		if _, err := decodeJSON(caller, source, plainjson.Options{}); (err == nil) != json.Valid(source) {
			t.Fatalf("%s: %v", source, err)
		}
	}
}

func TestLongCallsWatchTheContext(t *testing.T) {
	caller, s := newCaller(t), strings.Repeat("1 ", stride)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	_ = caller.Do(ctx, func(context.Context) error {
		for name, err := range map[string]error{
			"parse":        second(parse(caller, []byte(s), floats.Options{})),
			"scan":         second(scan(caller, []byte(s), floats.Options{})),
			"format":       second(formatInPieces(caller, floats.Vector{F64: make([]float64, stride)}, " ", 0)),
			"fields":       second(fields(caller, s)),
			"erase_spaces": second(eraseSpaces(caller, s)),
			"units":        second(convertUnits(caller, []byte(s), utf.UTF8ToUTF16)),
			"count":        second(count(caller, []byte(s), []byte("1 1"), countOptions{})),
			"split":        second(split(caller, s, " ")),
			"valid":        second(valid(caller, []byte(s), gbk)),
			"recode":       second(recode(caller, []byte(s), utf.UTF8, utf.UTF16, utf.Options{})),
			"decode":       second(decodeJSON(caller, []byte("["+strings.Repeat("1,", stride)+"1]"), plainjson.Options{})),
			"encode":       second(encodeJSON(caller, make([]any, stride), jsonOptions{})),
		} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %v", name, err)
			}
		}
		return nil
	})
}
