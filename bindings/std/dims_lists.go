package std

import (
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std/internal/named"
	"github.com/sennit/sennit/core/dimname"
)

type switched struct{ on bool }

func switchOption(typeName, name, doc string) b.Param[switched] {
	return b.Options(typeName, b.NewField(name, doc, b.Bool, func(s *switched) *bool { return &s.on })).Arg("options")
}

type matmulOptions struct{ strict, exact bool }

func dimsListMembers() []b.Member {
	var (
		list          = b.List(nameType)
		result        = b.Derive(b.Strings, nil, dimname.List.Strings)
		sizes         = b.Map(b.IntBetween(0, math.MaxInt))
		names, first  = list.Arg("names"), list.Arg("a")
		second, order = list.Arg("b"), list.Arg("order")
		dims, fresh   = list.Arg("dims"), list.Arg("new")
	)
	matmul := func(r *dimname.Rules, x, y []string, o matmulOptions) (dimname.List, error) {
		if o.exact {
			return named.MatmulExact(r, x, y)
		}
		return named.Matmul(r, x, y, o.strict)
	}
	matmulChecks := b.Options("MatmulOptions",
		b.NewField("strict", "Also require the contracted names to match.", b.Bool,
			func(o *matmulOptions) *bool { return &o.strict }),
		b.NewField("exact", "Require the contracted names, and named batch axes, to be the same, tags included.", b.Bool,
			func(o *matmulOptions) *bool { return &o.exact }))
	reduce := func(r *dimname.Rules, x, over []string, o switched) (dimname.List, error) {
		return named.Reduce(r, x, over, o.on)
	}
	check := func(r *dimname.Rules, x []string) (b.None, error) { return b.None{}, named.Check(r, x) }
	return []b.Member{
		b.Func2("check", "Raises an error unless the list is legal: no name in it can refer to another.", check,
			nameRules, names, b.Nothing).Example(`["C.in", "C.out", "*"]`),
		b.Func3("position", "Finds the one dimension that name refers to.", named.Position,
			nameRules, names, nameType.Arg("name"), b.Position).Example(`["N", "C.in"], "C"`),
		b.Func3("broadcast", "Lines two lists up at their ends, and unifies them position by position.", named.Broadcast,
			nameRules, first, second, result).Example(`["N", "*", "H"], ["C", "*"]`),
		b.Func4("matmul", "Names the result of a batched matrix product.", matmul, nameRules, first, second,
			matmulChecks.Arg("options"), result,
		).Example(`["B", "N", "C"], ["C", "D"], {"strict": true}`),
		b.Func4("contract", "Names the result of a tensor's `contract`, which pairs axes by name and sums over dims.",
			named.Contract, nameRules, first, second, dims, result).Example(`["T.q", "T.k"], ["T.k", "D"], ["T.k"]`),
		b.Func2("concat", "Unifies lists of the same rank.", named.Concat, nameRules, b.List(list).Arg("lists"), result).
			Example(`[["N", "*"], ["*", "C"]]`),
		b.Func3("refine", `Names wildcards, or adds tags. "..." keeps the names in its place.`, named.Refine,
			nameRules, names, fresh, result).Example(`["N", "*", "*"], ["...", "H", "W"]`),
		b.Func3("rename", "Makes all the replacements at once. The wildcard removes a name.", named.Rename,
			nameRules, names, b.Map(nameType).Arg("map"), result).Example(`["H", "W"], {"H": "W", "W": "H"}`),
		b.Func3("align_to", `Puts the dimensions in order, adding those that are new. "..." stands for the rest.`,
			named.AlignTo,
			nameRules, names, order, result).Example(`["N", "H", "C.in"], ["C", "..."]`),
		b.Func3("permutation", "Gives, for each place in order, the position of the dimension that goes there.",
			named.Permutation,
			nameRules, names, order, b.List(b.Position)).Example(`["N", "H", "C"], ["N", "C", "H"]`),
		b.Func4("transpose", "Swaps two dimensions.", named.Transpose,
			nameRules, names, nameType.Arg("a"), nameType.Arg("b"), result).Example(`["N", "H", "W"], "H", "W"`),
		b.Func4("reduce", "Removes dims, or all dimensions if dims is empty.", reduce, nameRules, names, dims,
			switchOption("ReduceOptions", "keep", "Keep the reduced dimensions, as at size 1."), result).
			Example(`["N", "H", "W"], ["H", "W"]`),
		b.Func4("flatten", "Replaces adjacent dimensions with one.", named.Flatten,
			nameRules, names, dims, nameType.Arg("out"), result).Example(`["N", "H", "W"], ["H", "W"], "P"`),
		b.Func4("unflatten", "Replaces one dimension with several.", named.Unflatten,
			nameRules, names, nameType.Arg("dim"), fresh, result).Example(`["N", "P"], "P", ["H", "W"]`),
		b.Func4("sizes", "Maps each name to its size, on top of those known. A name with two sizes is a mismatch.",
			named.Sizes,
			nameRules, names, b.List(b.IntBetween(0, math.MaxInt)).Arg("shape"), sizes.Arg("known").Or(nil), sizes,
		).Example(`["N", "C"], [8, 3], {"H": 32}`),
	}
}
