package std

import (
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std/internal/plainjson"
)

type jsonOptions struct{ indent b.Either[int, string] }

func jsonModule() b.Module {
	indent := b.NewField("indent", "Spread the output over lines, indented by this many spaces or by this string.",
		b.OneOf(b.IntBetween(0, 16), b.String), func(o *jsonOptions) *b.Either[int, string] { return &o.indent })
	return b.NewModule("json", "JSON that never changes a value silently: bad UTF-8, a cycle, NaN or an integer that a double would round is an error.",
		b.Func2("decode", "Reads one JSON value. Nulls are json.null, so they keep their place in Lua.", decodeJSON,
			b.Caller, b.Bytes.Arg("s"), b.Data).Example(`"{\"a\": [1, null]}"`),
		b.Func3("encode", "Writes JSON. An empty Lua table is [] unless it was decoded from {}.", encodeJSON,
			b.Caller, b.Data.Arg("value"), b.Options("JsonOptions", indent).Arg("options"), b.String).Example(`{"a": [1, true]}`),
		b.Const("null", "JSON's null.", b.Data, nil),
	)
}

func encodeJSON(caller *b.Instance, value any, o jsonOptions) (string, error) {
	return plainjson.Encode(value, strings.Repeat(" ", o.indent.First)+o.indent.Second, watchful(caller))
}

func decodeJSON(caller *b.Instance, text []byte) (any, error) {
	return plainjson.Decode(text, watchful(caller))
}
