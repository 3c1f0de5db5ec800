package std

import (
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/bridge"
)

var (
	bitsType    = b.Derive(b.Int, checkBits, nil)
	decimalType = b.Derive(b.Word(".", ","), b.Pure1(func(mark string) byte { return mark[0] }),
		func(mark byte) string { return string(rune(mark)) })
)

func checkBits(bits int) (int, error) {
	if bits != 32 && bits != 64 {
		return 0, fault.New(fault.Argument, "expected 32 or 64, got %d", bits)
	}
	return bits, nil
}

func bitsField[S any](in func(*S) *int) b.Field[S] {
	return b.NewField("bits", "The width of each number: 64 (the default) or 32.", bitsType, in)
}

func decimalField[S any](in func(*S) *byte) b.Field[S] {
	return b.NewField("decimal", "The decimal mark.", decimalType, in)
}

type formatOptions struct {
	sep    *string
	digits int
}

func floatsModule() b.Module {
	var (
		v, x, y = b.Vector.Arg("v"), b.Vector.Arg("a"), b.Vector.Arg("b")
		bits    = bitsField(func(o *floats.Options) *int { return &o.Bits })
		width   = b.Options("WidthOptions", bits).Arg("options")
		parsing = b.Options("ParseOptions", bits,
			b.NewField("sep", "What stands between numbers; by default any run of space.", b.String,
				func(o *floats.Options) *string { return &o.Sep }),
			decimalField(func(o *floats.Options) *byte { return &o.Decimal }))
		formatting = b.Options("FormatOptions",
			b.NewField("sep", "What stands between numbers; by default a space.", b.Optional(b.String),
				func(o *formatOptions) **string { return &o.sep }),
			b.NewField("digits", "Significant digits; by default the fewest that read back exactly.", b.IntBetween(1, 800),
				func(o *formatOptions) *int { return &o.digits }))
		scanResult = b.Record("Scan",
			b.NewField("values", "The numbers read.", b.Vector, func(s *chunked.Scanned) *floats.Vector { return &s.Values }),
			b.NewField("consumed", "How many bytes they took.", b.Int, func(s *chunked.Scanned) *int { return &s.Consumed }))
	)
	return b.NewModule("floats", "Numbers from text and back, and arithmetic on vectors. The grammar is C's strtod.",
		b.Func3("parse", "Reads numbers. Each token must be wholly a number; Fortran's 2.5D+02 is one.", chunked.Parse,
			b.Caller, b.Bytes.Arg("s"), parsing.Arg("options"), b.Vector).Example(`"1,5; 2e3", {"sep": ";", "decimal": ","}`),
		b.Func3("scan", "Reads numbers leniently, up to where none starts.", chunked.Scan, b.Caller, b.Bytes.Arg("s"), width,
			scanResult).Example(`"1-2 3x"`),
		b.Func3("format", "Writes numbers as text.", format, b.Caller, v, formatting.Arg("options"), b.String).
			Example(`[0.1, 1234.56], {"digits": 3}`),
		b.Func2("vector", "Copies numbers into a new vector.", b.Pure2(newVector), b.Vector.Arg("list"), width, b.Vector).
			Example(`[1, 2.5], {"bits": 32}`),
		b.Func2("dot", "Gives the dot product.", floats.Dot, x, y, b.Float).Example(`[1, 2], [3, 4]`),
		b.Func1("norm", "Gives the Euclidean length.", b.Pure1(floats.Norm), v, b.Float).Example(`[3, 4]`),
		b.Func1("sum", "Adds up the numbers.", b.Pure1(floats.Sum), v, b.Float).Example(`[1, 2, 3]`),
		b.Func2("add", "Adds two vectors, giving a new one.", floats.Add, x, y, b.Vector).Example(`[1, 2], [3, 4]`),
		b.Func2("scale", "Multiplies each number by k, giving a new vector.", b.Pure2(floats.Scale), v, b.Float.Arg("k"),
			b.Vector).Example(`[1, 2], 0.5`),
		b.Func0("stats", "Starts statistics over the columns of many rows.",
			func() (*floats.Stats, error) { return new(floats.Stats), nil }, statsType),
	)
}

var statsType = b.Handle("Stats", "Running statistics for each column. NaN is skipped, and counted as missing.",
	func(self b.Param[*floats.Stats]) []b.Member {
		column := func(name, doc string, get func(*floats.Stats) floats.Vector) b.Member {
			return b.Func1(name, doc, b.Pure1(get), self, b.Vector)
		}
		add := func(stats *floats.Stats, row floats.Vector, caller *b.Instance) (b.None, error) {
			const bytesPerColumn = 80
			if stats.Count() == 0 {
				bridge.Of(caller).Grown.Add(bytesPerColumn * int64(row.Len()))
			}
			return b.None{}, stats.Add(row)
		}
		return []b.Member{
			b.Func3("add", "Takes in a row.", add, self, b.Vector.Arg("v"), b.Caller, b.Nothing).Example(`[1, 2]`),
			b.Func1("count", "Counts the rows.", b.Pure1((*floats.Stats).Count), self, b.Int),
			column("sum", "Gives each column's total.", (*floats.Stats).Sum),
			column("mean", "Gives each column's mean.", (*floats.Stats).Mean),
			column("std", "Gives each column's sample standard deviation.", (*floats.Stats).Std),
			column("min", "Gives each column's least value.", (*floats.Stats).Min),
			column("max", "Gives each column's greatest value.", (*floats.Stats).Max),
			column("missing", "Counts each column's NaNs.", (*floats.Stats).Missing),
			b.Summary(self, statsSummary),
		}
	})

func format(caller *b.Instance, v floats.Vector, o formatOptions) (string, error) {
	sep := " "
	if o.sep != nil {
		sep = *o.sep
	}
	if err := caller.Reserve(v.Len(), len(sep)+max(o.digits, 1)); err != nil {
		return "", err
	}
	return chunked.Format(caller, v, sep, o.digits)
}

func newVector(list floats.Vector, o floats.Options) floats.Vector {
	if o.Bits != 32 && list.Bits() == 64 {
		return floats.Vector{F64: slices.Clone(list.F64)}
	}
	if o.Bits == 32 && list.Bits() == 32 { // By way of a double, a signalling NaN would become quiet.
		return floats.Vector{F32: slices.Clone(list.F32)}
	}
	v := floats.Make(o.Bits, list.Len(), list.Len())
	for i := range list.Len() {
		v.Set(i, list.At(i))
	}
	return v
}
