package std

import (
	"context"
	"math"
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/tensor"
)

const tensorModuleName = "tensor"

// tensorParam is the receiver of a tensor's method.
type tensorParam = b.Param[*tensor.Tensor]

var (
	axisNamesType = b.List(nameType)
	countType     = b.IntBetween(0, math.MaxInt)
	shapeType     = b.List(countType)
	dimArg        = b.String.Arg("dim")
	dimsArg       = b.Derive(b.OneOf(b.String, b.Strings), b.Pure1(asList), nil).Arg("dims")
	axisKeyType   = b.Derive(b.OneOf(b.String, b.Position), b.Pure1(asKey), nil)
)

// tensorContext is the context of the running call, with the VM's limit on the size of a tensor.
func tensorContext(caller *b.Instance) context.Context {
	return tensor.WithMaxBytes(caller.Context(), caller.MaxBytes())
}

func tensorModule(g *grants) b.Module {
	return b.NewModule(tensorModuleName, "Dense arrays of numbers whose axes have names, and may have labels. "+
		"Axes pair by name, never by position.", slices.Concat(tensorFunctions, tensorFileFunctions(g))...)
}

var tensorFunctions = []b.Member{
	b.Func4("new", "Copies numbers into a tensor, from nested lists, or from a flat list or vector with `shape`.",
		newTensor, b.Caller, b.Of[nestedNumbers]().Arg("values"), axisNamesType.Arg("names"),
		tensorOptions.Arg("options"), tensorType,
	).Example(`[[1, 2], [3, 4]], ["N", "C"], {"labels": {"C": ["x", "y"]}}`),
	b.Func3("range", "Gives the positions along a new axis, for masks and one-hot codes.", rangeTensor,
		b.Caller, nameType.Arg("name"), countType.Arg("size"), tensorType).Example(`"N", 3`),
	b.Func3("concat", "Joins tensors along an axis. Their other axes must agree, in any order.", concatTensors,
		b.Caller, b.List(tensorType).Arg("list"), dimArg, tensorType,
	).Example(`[{"tensor.new": [[1, 2], ["N"]]}, {"tensor.new": [[3], ["N"]]}], "N"`),
}

var tensorType = b.Handle("Tensor", "An array of 32-bit or 64-bit floats with named axes. It never changes.",
	func(self tensorParam) []b.Member {
		return slices.Concat(tensorAccessors(self), tensorArithmetic(self), tensorComparisons(self),
			tensorReductions(self), tensorSelections(self), tensorReshapes(self),
			[]b.Member{b.Summary(self, (*tensor.Tensor).String)})
	})

func tensorAccessors(self tensorParam) []b.Member {
	return []b.Member{
		b.Func1("names", "Lists the names of the axes.", b.Pure1(axisNames), self, b.Strings),
		b.Func1("shape", "Lists the sizes of the axes.", b.Pure1(axisSizes), self, shapeType),
		b.Func2("size", "Gives the size of an axis.", axisSize, self, dimArg, b.Int).Example(`"N"`),
		b.Func2("labels", "Lists the labels of an axis, or gives no answer if it has none.", axisLabels,
			self, dimArg, b.Optional(b.Strings)).Example(`"C"`),
		b.Func1("bits", "Gives the width of each number: 32 or 64.", b.Pure1((*tensor.Tensor).Bits), self, b.Int),
		b.Func1("dtype", "Gives the type that the tensor was stored in and is saved in, such as f16 or i64. "+
			"Calls that only pick or rearrange keep it; others give f32 or f64.", b.Pure1((*tensor.Tensor).DType),
			self, b.String),
		b.Func2("values", "Copies the numbers into a flat vector, the last axis fastest.", copyValues,
			b.Caller, self, b.Vector),
		b.Func1("item", "Gives the number in a tensor that has just one.", (*tensor.Tensor).Item, self, b.Float).
			ExampleOn(`{"tensor.new": [[7], ["N"]]}`),
	}
}

func tensorArithmetic(self tensorParam) []b.Member {
	result, operand := self.Type(), b.OneOf(self.Type(), b.Float)
	var members []b.Member
	binary := func(name, doc string, op binaryOperation) {
		members = append(members,
			b.Func3(name, doc+", which is a number, or a tensor whose axes pair by name.", op.method,
				b.Caller, self, operand.Arg("x"), result).Example(`2`),
			b.Operator(b.Func3(name, doc, op.operator, b.Caller, operand.Arg("left"), operand.Arg("right"), result)))
	}
	binary("add", "Adds x", (*tensor.Tensor).Add)
	binary("sub", "Subtracts x", (*tensor.Tensor).Sub)
	binary("mul", "Multiplies each number by x", (*tensor.Tensor).Mul)
	binary("div", "Divides each number by x", (*tensor.Tensor).Div)
	binary("pow", "Raises each number to the power x", (*tensor.Tensor).Pow)
	unary := func(name, doc string, op unaryOperation) b.Member {
		return b.Func2(name, doc, op.method, b.Caller, self, result)
	}
	return append(members,
		b.Operator(unary("unm", "Changes the sign of each number.", (*tensor.Tensor).Neg)),
		unary("exp", "Gives e to the power of each number.", (*tensor.Tensor).Exp),
		unary("log", "Gives the natural logarithm of each number.", (*tensor.Tensor).Log),
		unary("tanh", "Gives the hyperbolic tangent of each number.", (*tensor.Tensor).Tanh),
		unary("sqrt", "Gives the square root of each number.", (*tensor.Tensor).Sqrt),
		unary("abs", "Gives the magnitude of each number.", (*tensor.Tensor).Abs),
		b.Func4("contract", "Multiplies by other and sums over dims, without building the product.", contractTensors,
			b.Caller, self, result.Arg("other"), dimsArg, result).Example(`{"tensor.new": [[1, 10], ["C"]]}, "C"`),
	)
}

func tensorReductions(self tensorParam) []b.Member {
	options := switchOption("ReduceOptions", "skip_nan", "Count a NaN as missing. By default it makes the result NaN.")
	reduce := func(name, doc string, op reduction) b.Member {
		return b.Func4(name, doc+" along dims, or along every axis, and drops those axes.", op.method,
			b.Caller, self, dimsArg.Or(nil), options, self.Type()).Example(`"N"`)
	}
	rescale := func(name, doc string, op rescaling) b.Member {
		return b.Func3(name, doc, op.method, b.Caller, self, dimArg, self.Type()).Example(`"C"`)
	}
	return []b.Member{
		reduce("sum", "Adds up the numbers", (*tensor.Tensor).Sum),
		reduce("mean", "Takes the mean", (*tensor.Tensor).Mean),
		reduce("std", "Takes the sample standard deviation", (*tensor.Tensor).Std),
		reduce("min", "Takes the least number", (*tensor.Tensor).Min),
		reduce("max", "Takes the greatest number", (*tensor.Tensor).Max),
		reduce("norm", "Takes the Euclidean length", (*tensor.Tensor).Norm),
		b.Func4("quantile", "Takes the quantile q, from 0 to 1, along an axis, and drops that axis. "+
			"It interpolates linearly, as NumPy does by default.", quantileOfTensor,
			b.Caller, self, dimArg, b.Float.Arg("q"), self.Type()).Example(`"N", 0.5`),
		rescale("softmax", "Gives the exponentials, scaled to add up to 1 along an axis.", (*tensor.Tensor).Softmax),
		rescale("normalize", "Scales the vectors along an axis to length 1. One of zeros stays as it is.",
			(*tensor.Tensor).Normalize),
	}
}

var hitType = b.Record("Hit",
	b.NewField("position", "Where the number is on the axis.", b.Position, func(h *hit) *int { return &h.Position }),
	b.NewField("label", "Its label, if the axis has them.", b.Optional(b.String),
		func(h *hit) **string { return &h.label }),
	b.NewField("value", "The number.", b.Float, func(h *hit) *float64 { return &h.Value }),
)

func tensorSelections(self tensorParam) []b.Member {
	result := self.Type()
	return []b.Member{
		b.Func3("get", "Picks a position or a label of each axis in the map, and drops those axes.", getFromTensor,
			b.Caller, self, b.Map(b.OneOf(result, axisKeyType)).Arg("map"), result).Example(`{"C": "y"}`),
		b.Func5("slice", "Keeps count positions of an axis, from first on.", sliceTensor,
			b.Caller, self, dimArg, b.Position.Arg("first"), countType.Arg("count"), result).Example(`"N", 1, 1`),
		b.Func4("take", "Keeps the listed positions or labels of an axis, in that order. They may repeat.", takeFromTensor,
			b.Caller, self, dimArg, b.OneOf(result, b.List(axisKeyType)).Arg("list"), result,
		).Example(`"C", ["y", "x", "y"]`),
		b.Func4("shuffle", "Puts an axis in a random order. "+
			"That depends only on the seed and the size, in both languages and every release.", shuffleTensor,
			b.Caller, self, dimArg, b.Int64.Arg("seed"), result).Example(`"C", 7`),
		b.Func3("top", "Lists the k greatest numbers of a tensor of one axis, greatest first. NaN comes last.", topOfTensor,
			b.Caller, self, countType.Arg("k"), b.List(hitType),
		).Example(`2`).ExampleOn(`{"tensor.new": [[5, 9, 7], ["N"], {"labels": {"N": ["a", "b", "c"]}}]}`),
	}
}

func tensorReshapes(self tensorParam) []b.Member {
	result := self.Type()
	return []b.Member{
		b.Func3("with_labels", "Gives an axis a label for each position, or with no list takes its labels away.",
			labelTensor, self, dimArg, b.Optional(b.Strings).Arg("list"), result).Example(`"N", ["first", "second"]`),
		b.Func2("rename", "Makes all the replacements at once. The wildcard removes a name.", (*tensor.Tensor).Rename,
			self, b.Map(nameType).Arg("map"), result).Example(`{"N": "row"}`),
		b.Func2("refine", `Names the axes that have no name, or adds tags. "..." keeps the names in its place.`,
			refineTensor, self, axisNamesType.Arg("names"), result).Example(`["...", "C.in"]`),
		b.Func3("align_to", `Puts the axes in order, adding those that are new at size 1. "..." stands for the rest.`,
			alignTensor, b.Caller, self, axisNamesType.Arg("order"), result).Example(`["C", "N"]`),
		b.Func3("flatten", "Joins adjacent axes into one.", (*tensor.Tensor).Flatten,
			self, dimsArg, nameType.Arg("out"), result).Example(`["N", "C"], "P"`),
		b.Func4("unflatten", "Splits an axis into several, whose sizes multiply to its own.", unflattenTensor,
			self, dimArg, axisNamesType.Arg("names"), shapeType.Arg("shape"), result,
		).Example(`"N", ["H", "W"], [1, 2]`),
	}
}
