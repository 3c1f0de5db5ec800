package std

import (
	"cmp"
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/internal/plainjson"
)

type jsonOptions struct {
	indent b.Either[int, string]
	nan    bool
}

func jsonDecodingFields[S any](in func(*S) *plainjson.Options) []b.Field[S] {
	return []b.Field[S]{
		b.NewField("big_ints", "Give an integer from 2^53 up as a decimal string in Lua, and as a BigInt in JavaScript.",
			b.Bool, func(o *S) *bool { return &in(o).BigInts }),
		b.NewField("nan", "Take NaN, Infinity and -Infinity, as Python writes them.",
			b.Bool, func(o *S) *bool { return &in(o).NaN }),
	}
}

var decodeOptions = b.Options("JsonDecodeOptions", append(jsonDecodingFields(itself[plainjson.Options]),
	errorsField(func(o *plainjson.Options) *bool { return &o.Replace }))...)

func jsonModule() b.Module {
	indent := b.NewField("indent", "Spread the output over lines, indented by this many spaces or by this string.",
		b.OneOf(b.IntBetween(0, 16), b.String), func(o *jsonOptions) *b.Either[int, string] { return &o.indent })
	nan := b.NewField("nan", "Write NaN, Infinity and -Infinity, as Python does.", b.Bool,
		func(o *jsonOptions) *bool { return &o.nan })
	return b.NewModule("json",
		"JSON that never changes a value silently: bad UTF-8, a cycle, NaN or an integer that a double would round "+
			"is an error.",
		b.Func3("decode", "Reads one JSON value. Nulls are json.null, so they keep their position in Lua.", decodeJSON,
			b.Caller, b.Bytes.Arg("s"), decodeOptions.Arg("options"), b.Data).Example(`"{\"a\": [1, null]}"`),
		b.Func3("encode", "Writes JSON. An empty Lua table is [] unless it was decoded from an object.", encodeJSON,
			b.Caller, b.Of[plainjson.Input]().Arg("value"), b.Options("JsonOptions", indent, nan).Arg("options"),
			b.String).Example(`{"a": [1, true]}`),
		b.Const("null", "JSON's null.", b.Data, nil),
	)
}

func encodeJSON(caller *b.Instance, value plainjson.Input, o jsonOptions) (string, error) {
	indent := strings.Repeat(" ", o.indent.First) + o.indent.Second
	return value.Encode(plainjson.Style{Indent: indent, NaN: o.nan}, chunked.StepCheck(caller))
}

func decodeJSON(caller *b.Instance, text []byte, o plainjson.Options) (any, error) {
	return plainjson.Parse(text, o, jsonLimit(caller))
}

func jsonLimit(caller *b.Instance) plainjson.Limit {
	return plainjson.Limit{Bytes: caller.MaxBytes(), Check: func(count, size int) error {
		return cmp.Or(caller.Err(), caller.Reserve(count, size))
	}}
}
