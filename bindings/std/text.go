package std

import (
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/unitext"
)

type countOptions struct{ overlap *bool }

type printable = b.Either[float64, b.Either[bool, string]]

func textModule() b.Module {
	var (
		s        = b.String.Arg("s")
		valid    = b.Derive(b.String, validText, nil).Arg("s")
		delim    = b.String.Arg("delim")
		list     = b.Strings.Arg("list")
		encoding = encodingType.Arg("encoding").Or(utf.UTF8)
		form     = b.Derive(b.Word("NFC", "NFD", "NFKC", "NFKD", "nfc", "nfd", "nfkc", "nfkd"), b.Pure1(normalForm), nil).
				Arg("form").Or(norm.NFC)
		overlap = b.NewField("overlap", "Whether overlapping matches count; they do by default.", b.Optional(b.Bool),
			func(o *countOptions) **bool { return &o.overlap })
	)
	return b.NewModule("text", "String utilities. Space is bytes 9 to 13 and 32 only, and NUL is an ordinary character.",
		b.Func1("trim", "Removes space from both ends.", b.Pure1(text.Trim), s, b.String).Example(`"  a b\n"`),
		b.Func2("erase_spaces", "Removes all space.", chunked.EraseSpaces, b.Caller, s, b.String).Example(`" a b\tc "`),
		b.Func2("fields", "Cuts s at runs of space. No piece is empty.", chunked.Fields, b.Caller, s, b.Strings).
			Example(`" a  b "`),
		b.Func1("count_spaces", "Measures the run of space that s begins with.", leading(text.CountSpaces), s,
			b.StringLength).Example(`"  a b"`),
		b.Func1("count_nonspaces",
			"Measures the run of other characters that s begins with, in the language's own string units.",
			leading(text.CountNonspaces), s, b.StringLength).Example(`"abc d"`),
		b.Func3("split", "Cuts s at each delim. Empty pieces are kept.", chunked.Split, b.Caller, s, delim, b.Strings).
			Example(`"a::b::", "::"`),
		b.Func3("join", "Puts delim between the strings.", join, b.Caller, list, delim, b.String).Example(`["a", "b"], ", "`),
		b.Func4("count", "Counts the occurrences of needle.", count,
			b.Caller, b.Bytes.Arg("haystack"), b.Bytes.Arg("needle"), b.Options("CountOptions", overlap).Arg("options"), b.Int,
		).Example(`"aaaa", "aa"`),
		b.Func3("normalize", "Gives one of Unicode's normal forms, by default NFC.", chunked.Normalize,
			b.Caller, valid, form, b.String).Example(`"ﬁ²", "NFKC"`),
		b.Func2("fold", "Folds case, for comparing without regard to it.", chunked.InCase(unitext.Fold),
			b.Caller, valid, b.String).Example(`"Straße"`),
		b.Func2("upper", "Gives upper case, by Unicode's rules.", chunked.InCase(unitext.Upper),
			b.Caller, valid, b.String).Example(`"Straße"`),
		b.Func2("lower", "Gives lower case, by Unicode's rules.", chunked.InCase(unitext.Lower),
			b.Caller, valid, b.String).Example(`"ΟΔΟΣ"`),
		b.Func2("graphemes", "Cuts s into what a reader sees as characters.", chunked.Graphemes,
			b.Caller, valid, b.Strings).Example(`"né🇩🇪"`),
		b.Func2("width", "Counts the columns that s takes in a terminal.", chunked.Width, b.Caller, valid, b.Int).
			Example(`"日本 a"`),
		b.Func1("to_string", "Prints a number, boolean or string as a C++ stream does.", b.Pure1(toString),
			b.OneOf(b.Float, b.OneOf(b.Bool, b.String)).Arg("value"), b.String).Example(`1234567`),
		b.Func2("graph_error", "Puts a node's id after a message.", b.Pure2(text.GraphError),
			b.String.Arg("message"), b.Int64.Arg("id"), b.String).Example(`"no input", 7`),
		b.Func2("byte_length", "Counts the bytes that the strings take in an encoding, without a header.", text.ByteLength,
			list, encoding, b.Int).Example(`["alpha", "beta"], "utf-16"`),
		b.Func3("pack", "Packs strings into ND4J's string buffer, little-endian.", pack, b.Caller, list, encoding, b.Bytes).
			Example(`["hi"]`),
		b.Func4("unpack", "Reads count strings from ND4J's string buffer.", unpack,
			b.Caller, b.Bytes.Arg("bytes"), b.IntBetween(0, math.MaxInt32).Arg("count"), encoding, b.Strings,
		).Example(`"\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0000\u0002\u0000\u0000\u0000\u0000\u0000\u0000\u0000hi", 1`),
	)
}

// validText refuses a Lua string that is not UTF-8. It uses utf.Length, whose error advises no option that these
// functions lack.
func validText(s string) (string, error) {
	_, err := utf.Length(s)
	return s, err
}

func normalForm(name string) norm.Form {
	switch name {
	case "NFD", "nfd":
		return norm.NFD
	case "NFKC", "nfkc":
		return norm.NFKC
	case "NFKD", "nfkd":
		return norm.NFKD
	}
	return norm.NFC
}

func count(caller *b.Instance, haystack, needle []byte, o countOptions) (int, error) {
	return chunked.Count(caller, haystack, needle, o.overlap == nil || *o.overlap)
}

func leading(measure func(string) int) func(string) (string, error) {
	return func(s string) (string, error) { return s[:measure(s)], nil }
}

// joinedLength returns the length of the joined strings, or math.MaxInt if that is less. A list that repeats one long
// string can overflow a 32-bit int.
func joinedLength(list []string, delim string) int {
	total := int64(len(delim)) * int64(max(len(list)-1, 0))
	for _, item := range list {
		total += int64(len(item))
	}
	return int(min(total, math.MaxInt))
}

func join(caller *b.Instance, list []string, delim string) (string, error) {
	if err := caller.Reserve(joinedLength(list, delim), 1); err != nil {
		return "", err
	}
	return strings.Join(list, delim), nil
}

func pack(caller *b.Instance, list []string, encoding utf.Encoding) ([]byte, error) {
	if err := caller.Reserve(joinedLength(list, ""), encoding.UnitSize()); err != nil {
		return nil, err
	}
	return text.Pack(list, encoding)
}

func unpack(caller *b.Instance, data []byte, count int, encoding utf.Encoding) ([]string, error) {
	// A count that the data cannot hold is left for Unpack to explain.
	if err := caller.Reserve(min(count, len(data)/8), chunked.StringSize); err != nil {
		return nil, err
	}
	return text.Unpack(data, count, encoding)
}

func toString(value printable) string {
	switch {
	case !value.IsSecond:
		return text.FormatFloat(value.First)
	case !value.Second.IsSecond:
		return text.FormatBool(value.Second.First)
	}
	return value.Second.Second
}
