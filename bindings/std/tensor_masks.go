package std

import (
	"math"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/bridge"
)

// This file declares the methods that make and use masks, and those that give or take positions as tensors.

func tensorComparisons(self tensorParam) []b.Member {
	result, operand := self.Type(), b.OneOf(self.Type(), b.Float)
	binary := func(name, doc string, op binaryOperation) b.Member {
		return b.Func3(name, doc+" x is a number, or a tensor whose axes pair by name.", op.method,
			b.Caller, self, operand.Arg("x"), result).Example(`2`)
	}
	compare := func(name, relation string, op binaryOperation) b.Member {
		return binary(name, "Gives 1 where a number is "+relation+" x, and else 0, as for NaN.", op)
	}
	locate := func(name, extreme string, op rescaling) b.Member {
		return b.Func3(name, "Gives the position of the first "+extreme+" number along an axis, or of the first NaN, "+
			"and drops that axis.", op.positions, b.Caller, self, dimArg, result).Example(`"C"`)
	}
	return []b.Member{
		compare("gt", "greater than", (*tensor.Tensor).Gt),
		compare("ge", "at least", (*tensor.Tensor).Ge),
		compare("lt", "less than", (*tensor.Tensor).Lt),
		compare("le", "at most", (*tensor.Tensor).Le),
		compare("eq", "equal to", (*tensor.Tensor).Eq),
		binary("maximum", "Gives the greater of each number and x. A NaN spreads.", (*tensor.Tensor).Maximum),
		binary("minimum", "Gives the lesser of each number and x. A NaN spreads.", (*tensor.Tensor).Minimum),
		b.Func4("where", "Gives no where a number is 0, and yes elsewhere. Each is a number, or a tensor whose axes "+
			"pair by name.", chooseByMask, b.Caller, self, operand.Arg("yes"), operand.Arg("no"), result).Example(`1, -1`),
		locate("argmax", "greatest", (*tensor.Tensor).Argmax),
		locate("argmin", "least", (*tensor.Tensor).Argmin),
	}
}

// chooseByMask gives a number the width of the other choice, or that of the mask if both are numbers.
func chooseByMask(caller *b.Instance, mask *tensor.Tensor, yes, no tensorOrNumber) (*tensor.Tensor, error) {
	model := tensorOrNumber{First: mask}
	if !yes.IsSecond {
		model = yes
	} else if !no.IsSecond {
		model = no
	}
	return mask.Where(tensorContext(caller), asOperand(yes, model), asOperand(no, model))
}

// positions turns Go's positions into those of the script's language.
func (op rescaling) positions(caller *b.Instance, t *tensor.Tensor, dim string) (*tensor.Tensor, error) {
	positions, err := op.method(caller, t, dim)
	if err != nil || originOf(caller) == 0 {
		return positions, err
	}
	return positions.Add(tensorContext(caller), tensor.Scalar(float64(originOf(caller)), 64))
}

func rangeTensor(caller *b.Instance, name string, size int) (*tensor.Tensor, error) {
	return tensor.Range(tensorContext(caller), name, originOf(caller), size)
}

func originOf(caller *b.Instance) int { return bridge.Of(caller).Dialect.Origin }

// keyAt reads one of a script's positions, which a tensor holds as a float.
func keyAt(caller *b.Instance, position float64) (tensor.Key, error) {
	origin := originOf(caller)
	if position != math.Trunc(position) || position < float64(origin) || position > math.MaxInt32 {
		return tensor.Key{}, fault.New(fault.Argument, "the tensor holds %g, which is no position; "+
			"give whole numbers from %d up, as `argmax` does", position, origin)
	}
	return tensor.Position(int(position) - origin), nil
}

func getFromTensor(caller *b.Instance, t *tensor.Tensor, given map[string]b.Either[*tensor.Tensor, tensor.Key],
) (*tensor.Tensor, error) {
	keys := make(map[string]tensor.Key, len(given))
	for dim, key := range given {
		keys[dim] = key.Second
		if key.IsSecond {
			continue
		}
		position, err := key.First.Item()
		if err != nil {
			return nil, fault.New(fault.Mismatch, "`get` picks one position of %s, and the tensor for it has the shape %v; "+
				"use `take` for several", dim, axisSizes(key.First))
		}
		if keys[dim], err = keyAt(caller, position); err != nil {
			return nil, err
		}
	}
	return t.Get(tensorContext(caller), keys)
}

func takeFromTensor(caller *b.Instance, t *tensor.Tensor, dim string, given b.Either[*tensor.Tensor, []tensor.Key],
) (*tensor.Tensor, error) {
	if given.IsSecond {
		return t.Take(tensorContext(caller), dim, given.Second...)
	}
	if rank := len(given.First.Axes()); rank > 1 {
		return nil, fault.New(fault.Mismatch, "`take` needs positions along one axis, and these have %d axes; "+
			"join them with `flatten`", rank)
	}
	const keyBytes = 32
	positions := given.First.Values()
	if err := caller.Reserve(positions.Len(), keyBytes); err != nil {
		return nil, err
	}
	keys := make([]tensor.Key, positions.Len())
	for i := range keys {
		var err error
		if keys[i], err = keyAt(caller, positions.At(i)); err != nil {
			return nil, err
		}
	}
	return t.Take(tensorContext(caller), dim, keys...)
}
