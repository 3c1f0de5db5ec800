package std

import (
	"cmp"
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/tensor"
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
	matmulChecks := b.Options("MatmulOptions",
		b.NewField("strict", "Also require the contracted names to match.", b.Bool,
			func(o *matmulOptions) *bool { return &o.strict }),
		b.NewField("exact", "Require the contracted names, and named batch axes, to be the same, tags included.", b.Bool,
			func(o *matmulOptions) *bool { return &o.exact }))
	return []b.Member{
		b.Func2("check", "Raises an error unless the list is legal: no name in it can refer to another.", checkList,
			nameRules, names, b.Nothing).Example(`["C.in", "C.out", "*"]`),
		b.Func3("position", "Finds the one dimension that name refers to.",
			parsing2(dimname.Position, toList, toName),
			nameRules, names, nameType.Arg("name"), b.Position).Example(`["N", "C.in"], "C"`),
		b.Func3("broadcast", "Lines two lists up at their ends, and unifies them position by position.",
			parsing2(dimname.Broadcast, toList, toList),
			nameRules, first, second, result).Example(`["N", "*", "H"], ["C", "*"]`),
		b.Func4("matmul", "Names the result of a batched matrix product.",
			parsing3(matmulNames, toList, toList, unparsed[matmulOptions]),
			nameRules, first, second, matmulChecks.Arg("options"), result,
		).Example(`["B", "N", "C"], ["C", "D"], {"strict": true}`),
		b.Func4("contract", "Names the result of a tensor's `contract`, which pairs axes by name and sums over dims.",
			parsing3(contractNames, toList, toList, toList),
			nameRules, first, second, dims, result).Example(`["T.q", "T.k"], ["T.k", "D"], ["T.k"]`),
		b.Func2("concat", "Unifies lists of the same rank.",
			concatNames, nameRules, b.List(list).Arg("lists"), result).Example(`[["N", "*"], ["*", "C"]]`),
		b.Func3("refine", `Names wildcards, or adds tags. "..." keeps the names in its place.`,
			parsing2(dimname.Refine, toList, toPattern),
			nameRules, names, fresh, result).Example(`["N", "*", "*"], ["...", "H", "W"]`),
		b.Func3("rename", "Makes all the replacements at once. The wildcard removes a name.",
			parsing2(dimname.Rename, toList, toRenaming),
			nameRules, names, b.Map(nameType).Arg("map"), result).Example(`["H", "W"], {"H": "W", "W": "H"}`),
		b.Func3("align_to", `Puts the dimensions in order, adding those that are new. "..." stands for the rest.`,
			parsing2(dimname.AlignTo, toList, toPattern),
			nameRules, names, order, result).Example(`["N", "H", "C.in"], ["C", "..."]`),
		b.Func3("permutation", "Gives, for each entry of order, the position of the dimension that goes there.",
			parsing2(dimname.Permutation, toList, toPattern),
			nameRules, names, order, b.List(b.Position)).Example(`["N", "H", "C"], ["N", "C", "H"]`),
		b.Func4("transpose", "Swaps two dimensions.",
			parsing3(dimname.Transpose, toList, toName, toName),
			nameRules, names, nameType.Arg("a"), nameType.Arg("b"), result).Example(`["N", "H", "W"], "H", "W"`),
		b.Func4("reduce", "Removes dims, or all dimensions if dims is empty.",
			parsing3(reduceNames, toList, toList, unparsed[switched]),
			nameRules, names, dims,
			switchOption("ReduceOptions", "keep", "Keep the reduced dimensions, as at size 1."), result).
			Example(`["N", "H", "W"], ["H", "W"]`),
		b.Func4("flatten", "Replaces adjacent dimensions with one.",
			parsing3(dimname.Flatten, toList, toList, toName),
			nameRules, names, dims, nameType.Arg("out"), result).Example(`["N", "H", "W"], ["H", "W"], "P"`),
		b.Func4("unflatten", "Replaces one dimension with several.",
			parsing3(dimname.Unflatten, toList, toName, toList),
			nameRules, names, nameType.Arg("dim"), fresh, result).Example(`["N", "P"], "P", ["H", "W"]`),
		b.Func4("sizes", "Maps each name to its size, on top of those known. A name with two sizes is a mismatch.",
			parsing3(sizesByName, toList, unparsed[[]int], toSizes),
			nameRules, names, b.List(b.IntBetween(0, math.MaxInt)).Arg("shape"), sizes.Arg("known").Or(nil), sizes,
		).Example(`["N", "C"], [8, 3], {"H": 32}`),
	}
}

func checkList(rules *dimname.Rules, texts []string) (b.None, error) {
	names, err := rules.ParseList(texts)
	return b.None{}, cmp.Or(err, dimname.Check(names))
}

func matmulNames(left, right dimname.List, o matmulOptions) (dimname.List, error) {
	if o.exact {
		return dimname.MatmulExact(left, right)
	}
	return dimname.Matmul(left, right, o.strict)
}

func reduceNames(names, dims dimname.List, keep switched) (dimname.List, error) {
	return dimname.Reduce(names, dims, keep.on)
}

// contractNames pairs the axes as a tensor's contract does, with every size unknown.
func contractNames(left, right, summed dimname.List) (dimname.List, error) {
	unsized := func(names dimname.List) (axes []tensor.Axis) {
		for _, name := range names {
			axes = append(axes, tensor.Axis{Name: name.String(), Size: -1})
		}
		return axes
	}
	axes, err := tensor.Pair(unsized(left), unsized(right), summed.Strings()...)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(axes))
	for i, axis := range axes {
		names[i] = axis.Name
	}
	return dimname.Rules{AllowDigits: true}.ParseList(names) // the VM's own rules have passed each of them
}

func concatNames(rules *dimname.Rules, texts [][]string) (_ dimname.List, err error) {
	lists := make([]dimname.List, len(texts))
	for i := range lists {
		if lists[i], err = rules.ParseList(texts[i]); err != nil {
			return nil, err
		}
	}
	return dimname.Concat(lists...)
}

func sizesByName(names dimname.List, shape []int, known map[dimname.Name]int) (map[string]int, error) {
	sizes, err := dimname.Sizes(names, shape, known)
	result := make(map[string]int, len(sizes))
	for name, size := range sizes {
		result[name.String()] = size
	}
	return result, err
}
