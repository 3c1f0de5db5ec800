package std

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/plainjson"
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

func TestAnUnusualStartDoesNotSizeARecodedText(t *testing.T) {
	caller := newCaller(t)
	// A bad byte gives three, and a letter gives one.
	for _, c := range []struct{ bad, letters, most int }{{chunked.Size, 16 << 20, 2}, {2 << 20, 8 << 20, 4}} {
		src := []byte(strings.Repeat("\xff", c.bad) + strings.Repeat("a", c.letters))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		out, err := chunked.Recode(caller, src, gbk, utf.UTF8, utf.Options{Replace: true})
		runtime.ReadMemStats(&after)
		used := int(after.TotalAlloc - before.TotalAlloc)
		if len(out) != 3*c.bad+c.letters || cap(out) > len(out)*3/2 || used > c.most*len(out) {
			t.Errorf("%+v: allocated %d bytes and kept %d for %d, %v", c, used, cap(out), len(out), err)
		}
	}
}

func TestChunksAgreeWithTheWhole(t *testing.T) {
	caller := newCaller(t)
	same := func(name string, equal bool, err, wantErr error) {
		t.Helper()
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && !equal {
			t.Errorf("%s differs: %v, want %v", name, err, wantErr)
		}
	}
	for _, sep := range []string{" ", ";", "  "} {
		for _, tail := range []string{"7", "", "é 1", "\xff"} {
			s := strings.Repeat("1.25"+sep+"-3e2"+sep, chunked.Size/4) + tail
			o := floats.Options{Sep: strings.TrimPrefix(sep, " "), Bits: 32 * len(sep)}
			got, err := chunked.Parse(caller, []byte(s), o)
			want, wantErr := floats.Parse([]byte(s), o)
			same("parse", slices.Equal(got.F32, want.F32) && slices.Equal(got.F64, want.F64), err, wantErr)
			read, err := chunked.Scan(caller, []byte(s), floats.Options{})
			want, consumed, wantErr := floats.Scan([]byte(s), 64)
			same("scan", slices.Equal(read.Values.F64, want.F64) && read.Consumed == consumed, err, wantErr)
			written, err := chunked.Format(caller, want, sep, 0)
			same("format", written == string(floats.Format(nil, want, sep, 0)), err, nil)
			list, err := chunked.Fields(caller, s)
			same("fields", slices.Equal(list, text.Fields(s)), err, nil)
			erased, err := chunked.EraseSpaces(caller, s)
			same("erase_spaces", erased == text.EraseSpaces(s), err, nil)
			src := []byte("\ufeff" + strings.Repeat("€", chunked.Size) + tail)
			out, err := chunked.Recode(caller, src, utf.Auto, utf.UTF16, utf.Options{})
			whole, wantErr := utf.Recode(nil, src, utf.Auto, utf.UTF16, utf.Options{})
			same("recode", slices.Equal(out, whole), err, wantErr)
			units, err := chunked.ConvertUnits(caller, src, utf.UTF8ToUTF16)
			wholeUnits, wantErr := utf.UTF8ToUTF16(nil, src)
			same("units", slices.Equal(units, wholeUnits), err, wantErr)
			list, err = chunked.Split(caller, s, sep)
			same("split", slices.Equal(list, strings.Split(s, sep)), err, nil)
			sound, err := chunked.Valid(caller, []byte(s), gbk)
			same("valid", sound == (utf.Validate([]byte(s), gbk) == nil), err, nil)
		}
	}
}

func TestCountInChunksAgreesWithTheWhole(t *testing.T) {
	caller, random := newCaller(t), rand.New(rand.NewPCG(3, 4))
	mixed := make([]byte, 2*chunked.Size+5)
	for i := range mixed {
		mixed[i] = "aab"[random.IntN(3)]
	}
	for _, haystack := range []string{string(mixed), strings.Repeat("a", 2*chunked.Size+1)} {
		for _, needle := range []string{"", "a", "aa", "aaa", "aba", "c", haystack[chunked.Size-40 : chunked.Size+40],
			haystack[:chunked.Size+1]} {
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
	caller, s, list := newCaller(t), strings.Repeat("1 ", chunked.Size), make([]any, chunked.Size)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	_ = bridge.Of(caller).Do(ctx, func(context.Context) error {
		for name, err := range map[string]error{
			"parse":        second(chunked.Parse(caller, []byte(s), floats.Options{})),
			"scan":         second(chunked.Scan(caller, []byte(s), floats.Options{})),
			"format":       second(chunked.Format(caller, floats.Vector{F64: make([]float64, chunked.Size)}, " ", 0)),
			"fields":       second(chunked.Fields(caller, s)),
			"erase_spaces": second(chunked.EraseSpaces(caller, s)),
			"units":        second(chunked.ConvertUnits(caller, []byte(s), utf.UTF8ToUTF16)),
			"count":        second(count(caller, []byte(s), []byte("1 1"), countOptions{})),
			"split":        second(chunked.Split(caller, s, " ")),
			"valid":        second(chunked.Valid(caller, []byte(s), gbk)),
			"recode":       second(chunked.Recode(caller, []byte(s), utf.UTF8, utf.UTF16, utf.Options{})),
			"decode":       second(decodeJSON(caller, []byte("["+strings.Repeat("1,", chunked.Size)+"1]"), plainjson.Options{})),
			"encode":       second(plainjson.Encode(list, plainjson.Style{}, chunked.StepCheck(caller))),
		} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %v", name, err)
			}
		}
		return nil
	})
}
