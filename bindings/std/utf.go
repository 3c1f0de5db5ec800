package std

import (
	"encoding/binary"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/utf"
)

var (
	encodingType = b.Derive(b.String, utf.Lookup, nil)
	replaceType  = b.Derive(b.Word("strict", "replace"), b.Pure1(func(word string) bool { return word == "replace" }), nil)
)

func errorsField[S any](in func(*S) *bool) b.Field[S] {
	return b.NewField("errors", `"strict" (the default) raises at bad input; "replace" puts U+FFFD there.`, replaceType,
		in)
}

func bomField[S any](in func(*S) *bool) b.Field[S] {
	return b.NewField("bom", "Begin the output with a byte order mark.", b.Bool, in)
}

func utfModule() b.Module {
	var (
		errors  = errorsField(func(o *utf.Options) *bool { return &o.Replace })
		bom     = bomField(func(o *utf.Options) *bool { return &o.BOM })
		keepBOM = b.NewField("keep_bom", "Keep a leading byte order mark, as U+FEFF.", b.Bool,
			func(o *utf.Options) *bool { return &o.KeepBOM })

		bytes    = b.Bytes.Arg("bytes")
		encoding = encodingType.Arg("encoding")
		units16  = b.Units16.Arg("units")
		units32  = b.Units32.Arg("units")
	)
	return b.NewModule("utf", "Unicode validation and conversion. Encodings are named, never guessed.",
		b.Func4("decode", "Turns bytes into text. With no encoding a byte order mark decides, else UTF-8.", decode,
			b.Caller, bytes, encoding.Or(utf.Auto), b.Options("DecodeOptions", errors, keepBOM).Arg("options"), b.String,
		).Example(`"h\u0000i\u0000", "utf-16le"`),
		b.Func4("encode", "Turns text into bytes.", encode,
			b.Caller, b.UncheckedString.Arg("s"), encoding, b.Options("EncodeOptions", errors, bom).Arg("options"), b.Bytes,
		).Example(`"é", "utf-16be", {"bom": true}`),
		b.Func5("convert", "Decodes and encodes in one pass.", chunked.Recode,
			b.Caller, bytes, encodingType.Arg("from"), encodingType.Arg("to"),
			b.Options("ConvertOptions", errors, bom, keepBOM).Arg("options"), b.Bytes,
		).Example(`"café", "utf-8", "latin1"`),
		b.Func3("valid", "Tells whether bytes are well formed. With no encoding a byte order mark decides, else UTF-8.",
			chunked.Valid,
			b.Caller, bytes, encoding.Or(utf.Auto), b.Bool,
		).Example(`"abc", "utf-16le"`),
		b.Func1("length", "Counts code points.", utf.Length, b.String.Arg("s"), b.Int).Example(`"añ😀"`),

		b.Func2("utf8_to_utf16", "Converts UTF-8 bytes to UTF-16 code units.", allocating(utf.UTF8ToUTF16), b.Caller, bytes,
			b.Units16).Example(`"a😀"`),
		b.Func2("utf8_to_utf32", "Converts UTF-8 bytes to code points.", allocating(utf.UTF8ToUTF32), b.Caller, bytes,
			b.Units32).Example(`"a😀"`),
		b.Func2("utf16_to_utf8", "Converts UTF-16 code units to UTF-8 bytes.", allocating(utf.UTF16ToUTF8), b.Caller, units16,
			b.Bytes).Example(`[104, 233]`),
		b.Func2("utf16_to_utf32", "Converts UTF-16 code units to code points.", allocating(utf.UTF16ToUTF32), b.Caller,
			units16, b.Units32).Example(`[55357, 56832]`),
		b.Func2("utf32_to_utf8", "Converts code points to UTF-8 bytes.", allocating(utf.UTF32ToUTF8), b.Caller, units32,
			b.Bytes).Example(`[104, 233]`),
		b.Func2("utf32_to_utf16", "Converts code points to UTF-16 code units.", allocating(utf.UTF32ToUTF16), b.Caller,
			units32, b.Units16).Example(`[128512]`),
	)
}

// allocating wraps an appending conversion so that it returns new memory, which the script may keep.
func allocating[From, To any](convert func([]To, []From) ([]To, error)) func(*b.Instance, []From) ([]To, error) {
	unitSize := binary.Size(*new(To))
	return func(caller *b.Instance, src []From) ([]To, error) {
		if err := caller.Reserve(len(src)/4, unitSize); err != nil { // a character takes four units at most
			return nil, err
		}
		out, err := chunked.ConvertUnits(caller, src, convert)
		if err != nil {
			return nil, err
		}
		return out, caller.Reserve(len(out), unitSize)
	}
}

func decode(caller *b.Instance, src []byte, from utf.Encoding, o utf.Options) (string, error) {
	out, err := chunked.Recode(caller, src, from, utf.UTF8, o)
	return chunked.TakeString(out), err
}

func encode(caller *b.Instance, s b.UncheckedText, to utf.Encoding, o utf.Options) ([]byte, error) {
	if s.Flaw != nil && !o.Replace {
		return nil, s.Flaw
	}
	o.KeepBOM = true // in text, U+FEFF is a character like any other
	return chunked.Recode(caller, chunked.AsBytes(s.Text), utf.UTF8, to, o)
}
