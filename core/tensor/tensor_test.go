package tensor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
)

func of(values []float64, axes ...Axis) *Tensor {
	return must(New(floats.Vector{F64: values}, axes...))
}

func list(values ...float64) *Tensor { return of(values, Axis{Name: "x", Size: len(values)}) }

// axesOf reads axes written as "N=2 C.in=3".
func axesOf(text string) (axes []Axis) {
	for field := range strings.FieldsSeq(text) {
		var a Axis
		must(fmt.Sscan(strings.Replace(field, "=", " ", 1), &a.Name, &a.Size))
		axes = append(axes, a)
	}
	return axes
}

func zeros(text string) *Tensor {
	axes := must(checkAxes(axesOf(text)))
	return newTensor(axes, must(allocate(context.Background(), 64, axes)))
}

func labelled(labels ...string) *Tensor {
	return must(list(make([]float64, len(labels))...).WithLabels("x", labels))
}

func errorOf[T any](_ T, err error) error { return err }

type storedTensor struct {
	Names  []string
	Shape  []int
	Values []float64
}

func (s storedTensor) tensor() *Tensor {
	axes := make([]Axis, len(s.Names))
	for i, name := range s.Names {
		axes[i] = Axis{Name: name, Size: s.Shape[i]}
	}
	return of(s.Values, axes...)
}

func decoded[T any](text json.RawMessage) (value T) { return must(value, json.Unmarshal(text, &value)) }

func TestVectors(t *testing.T) {
	ctx := t.Context()
	binary := map[string]func(*Tensor, context.Context, *Tensor) (*Tensor, error){
		"add": (*Tensor).Add, "sub": (*Tensor).Sub, "mul": (*Tensor).Mul, "div": (*Tensor).Div,
	}
	reductions := map[string]func(*Tensor, context.Context, NaNPolicy, ...string) (*Tensor, error){
		"sum": (*Tensor).Sum, "mean": (*Tensor).Mean, "std": (*Tensor).Std,
		"min": (*Tensor).Min, "max": (*Tensor).Max, "norm": (*Tensor).Norm,
	}
	for line := range bytes.Lines(must(os.ReadFile("testdata/tensors.jsonl"))) {
		c := decoded[struct {
			Op           string
			Tensor, Want storedTensor
			Args         []json.RawMessage
		}](line)
		a, want := c.Tensor.tensor(), c.Want.tensor()
		var got *Tensor
		switch first := c.Args[0]; c.Op {
		case "add", "sub", "mul", "div":
			got = must(binary[c.Op](a, ctx, decoded[storedTensor](first).tensor()))
		case "contract":
			got = must(a.Contract(ctx, decoded[storedTensor](first).tensor(), decoded[[]string](c.Args[1])...))
		case "softmax":
			got = must(a.Softmax(ctx, decoded[string](first)))
		case "normalize":
			got = must(a.Normalize(ctx, decoded[string](first)))
		case "align_to":
			got = must(a.AlignTo(ctx, decoded[[]string](first)...))
		case "flatten":
			got = must(a.Flatten(decoded[[]string](first), decoded[string](c.Args[1])))
		default:
			got = must(reductions[c.Op](a, ctx, SpreadNaN, decoded[[]string](first)...))
		}
		if !slices.Equal(got.axes, want.axes) {
			t.Fatalf("%s gives %s", line, describe(got.axes))
		}
		checkEach(t, string(line), got, func(p point) float64 { return valueAt(want, p) })
	}
}

func TestPair(t *testing.T) {
	for _, c := range []struct{ left, right, summed, want string }{
		{"N=2 C=3", "C.in=3 H=4", "", "N=2 C=3 H=4"},
		{"C.in=3", "N=2 C=3", "", "C.in=3 N=2"},
		{"T.q=2 D=3", "T.k=4 D=3", "D", "T.q=2 T.k=4"},
		{"T.q=2 T.k=4", "T.k=4 D=3", "T.k", "T.q=2 D=3"},
		{"C=3", "C.in=3", "C.in", ""},
		{"N=-1 D=3", "N=5 D=-1 H=-1", "D", "N=5 H=-1"},
	} {
		got, err := Pair(axesOf(c.left), axesOf(c.right), strings.Fields(c.summed)...)
		if err != nil || fmt.Sprint(got) != fmt.Sprint(axesOf(c.want)) {
			t.Errorf("%+v gives %v, %v", c, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	ctx, table, words := t.Context(), zeros("N=2 D=3"), labelled("king", "queen", "king")
	get := func(from *Tensor, dim string, key Key) error { return errorOf(from.Get(ctx, map[string]Key{dim: key})) }
	for want, c := range map[string]struct {
		code fault.Code
		err  error
	}{
		"holds 2 values, and 0":           {fault.Mismatch, errorOf(New(floats.Vector{}, axesOf("N=2")...))},
		"N has size -1":                   {fault.Argument, errorOf(New(floats.Vector{}, axesOf("N=-1")...))},
		"at both":                         {fault.Name, errorOf(New(floats.Vector{}, axesOf("N=0 N=0")...))},
		"too large":                       {fault.Limit, errorOf(number.Reserve(ctx, 32, 0, math.MaxInt, 2))},
		"must be 32 or 64":                {fault.Argument, errorOf(number.Reserve(ctx, 16))},
		"D has size 3 in the first and 1": {fault.Mismatch, errorOf(table.Add(ctx, zeros("D=1")))},
		"`refine`":                        {fault.Name, errorOf(zeros("*=2").Add(ctx, list(1, 2)))},
		"C.in or C.out":                   {fault.Name, errorOf(zeros("C.in=1 C.out=1").Mul(ctx, zeros("C=1")))},
		"2nd label of x":                  {fault.Mismatch, errorOf(words.Add(ctx, labelled("king", "man", "king")))},
		"second has no axis N":            {fault.Name, errorOf(table.Contract(ctx, zeros("D=3"), "N"))},
		"different axes":                  {fault.Name, errorOf(zeros("T.q=1").Contract(ctx, zeros("T.k=1"), "T"))},
		"no axis is named E":              {fault.Name, errorOf(table.Contract(ctx, table, "E"))},
		"D is given twice":                {fault.Name, errorOf(table.Sum(ctx, SpreadNaN, "D", "D"))},
		"no 3rd position":                 {fault.Argument, get(table, "N", Position(2))},
		"before the first":                {fault.Argument, get(table, "N", Position(-1))},
		"N has no labels":                 {fault.Argument, get(table, "N", Label("a"))},
		`did you mean "queen"`:            {fault.Name, get(words, "x", Label("quen"))},
		"the 1st and the 3rd":             {fault.Name, get(words, "x", Label("king"))},
		"its size is 3":                   {fault.Argument, errorOf(table.Slice(ctx, "D", 1, math.MaxInt))},
		"size 2 and 1 labels":             {fault.Mismatch, errorOf(table.WithLabels("N", []string{"a"}))},
		"needs a tensor of one axis":      {fault.Mismatch, errorOf(table.Top(ctx, 1))},
		"needs a tensor of one value":     {fault.Mismatch, errorOf(table.Item())},
		"whose product is 3":              {fault.Mismatch, errorOf(table.Unflatten("D", axesOf("a=2 b=2")...))},
		"D has size 3 in the first and 4": {fault.Mismatch, errorOf(Concat(ctx, "N", table, zeros("D=4 N=1")))},
		"the 2nd has none":                {fault.Mismatch, errorOf(Concat(ctx, "x", words, list(1)))},
		"nothing to concatenate":          {fault.Argument, errorOf(Concat(ctx, "x"))},
	} {
		got, ok := errors.AsType[*fault.Error](c.err)
		if !ok || got.Code != c.code || !strings.Contains(got.Message, want) {
			t.Errorf("got %v, want a %s error with %q", c.err, c.code, want)
		}
	}
}

func TestExtremeValues(t *testing.T) {
	ctx, inf := t.Context(), math.Inf(1)
	narrow := func(values ...float32) *Tensor {
		return must(New(floats.Vector{F32: values}, Axis{Name: "x", Size: len(values)}))
	}
	masked := list(append(slices.Repeat([]float64{-inf}, 300), 1000, 1000)...)
	for i, c := range []struct {
		got  *Tensor
		want string
	}{
		{must(list(1e16, 1, -1e16).Sum(ctx, SpreadNaN)), "1"},
		{must(list(inf, 1).Sum(ctx, SpreadNaN)), "inf"},
		{must(list(1e15+1, 1e15+2, 1e15+3).Std(ctx, SpreadNaN)), "1"},
		{must(list(3e200, 4e200).Norm(ctx, SpreadNaN)), "5e+200"},
		{must(must(masked.Softmax(ctx, "x")).Slice(ctx, "x", 299, 3)), "0 0.5 0.5"},
		{must(narrow(0, 0).Normalize(ctx, "x")), "0 0"},
		{must(list(0, 0).Normalize(ctx, "x")), "0 0"},
		{must(narrow(3e38, 3e38).Normalize(ctx, "x")), "0.707107 0.707107"},
		{must(narrow(1e-45, 1e-45).Normalize(ctx, "x")), "0.707107 0.707107"},
		{must(list(-2, 9).Pow(ctx, list(3, 0.5))), "-8 3"},
		{must(list(0, 1).Neg(ctx)), "-0 -1"},
		{must(list(0, 1, -1).Log(ctx)), "-inf 0 nan"},
		{must(must(list(-4, 9).Abs(ctx)).Sqrt(ctx)), "2 3"},
	} {
		if got := string(floats.Format(nil, c.got.Values(), " ", 6)); got != c.want {
			t.Errorf("case %d gives %s, want %s", i, got, c.want)
		}
	}
}

func TestNamesAndLabelsFollowTheirAxes(t *testing.T) {
	ctx, words := t.Context(), labelled("a", "b", "c")
	for i, c := range []struct {
		got  *Tensor
		want string
	}{
		{must(list(1, 2, 3).Add(ctx, words)), "[{x 3 [a b c]}]"},
		{must(words.Slice(ctx, "x", 1, 2)), "[{x 2 [b c]}]"},
		{must(words.Take(ctx, "x", Label("c"), Position(0))), "[{x 2 [c a]}]"},
		{must(Concat(ctx, "x", list(), words, labelled("d"))), "[{x 4 [a b c d]}]"},
		{must(words.Rename(map[string]string{"x": "y2"})), "[{y2 3 [a b c]}]"},
		{must(words.AlignTo(ctx, "B", "...")), "[{B 1 []} {x 3 [a b c]}]"},
		{must(words.WithLabels("x", nil)), "[{x 3 []}]"},
		{must(zeros("*=2 C=3 *=4").AlignTo(ctx, "C", "...")), "[{C 3 []} {* 2 []} {* 4 []}]"},
		{must(zeros("*=2 C=3").Refine("N", "C.in")), "[{N 2 []} {C.in 3 []}]"},
	} {
		if got := fmt.Sprint(c.got.Axes()); got != c.want {
			t.Errorf("case %d gives %s, want %s", i, got, c.want)
		}
	}
}

// The orders come from a separate program, written from the comment in Shuffle. They must never change.
func TestShuffleOrderIsFixed(t *testing.T) {
	for seed, want := range map[int64][]float64{
		0:  {4, 6, 8, 3, 2, 0, 7, 5, 1, 9},
		42: {4, 6, 1, 8, 2, 5, 9, 3, 0, 7},
		-1: {9, 3, 7, 4, 5, 1, 8, 0, 6, 2},
	} {
		got := must(list(0, 1, 2, 3, 4, 5, 6, 7, 8, 9).Shuffle(t.Context(), "x", seed))
		if !slices.Equal(got.Values().F64, want) {
			t.Errorf("the seed %d gives %v, want %v", seed, got.Values().F64, want)
		}
	}
}

// endsLater is a context that ends once it has been asked a number of times.
type endsLater struct {
	context.Context
	remaining *atomic.Int64
}

func (c endsLater) Err() error {
	if c.remaining.Add(-1) < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestLimitsHoldInsideEveryOperation(t *testing.T) {
	table, other, long := zeros("N=1000 D=1000"), zeros("D=1000 H=8"), zeros("x=1000000")
	column, row := zeros("N=1000"), zeros("D=1000")
	for name, operate := range map[string]func(context.Context) error{
		"Add":       func(ctx context.Context) error { return errorOf(column.Add(ctx, row)) },
		"Exp":       func(ctx context.Context) error { return errorOf(table.Exp(ctx)) },
		"Sum":       func(ctx context.Context) error { return errorOf(long.Sum(ctx, SpreadNaN)) },
		"Softmax":   func(ctx context.Context) error { return errorOf(long.Softmax(ctx, "x")) },
		"Normalize": func(ctx context.Context) error { return errorOf(table.Normalize(ctx, "D")) },
		"tiles":     func(ctx context.Context) error { return errorOf(table.Contract(ctx, other, "D")) },
		"search":    func(ctx context.Context) error { return errorOf(table.Contract(ctx, row, "D")) },
		"lanes":     func(ctx context.Context) error { return errorOf(long.Contract(ctx, long, "x")) },
		"Slice":     func(ctx context.Context) error { return errorOf(table.Slice(ctx, "D", 1, 999)) },
		"Shuffle":   func(ctx context.Context) error { return errorOf(long.Shuffle(ctx, "x", 1)) },
		"Top":       func(ctx context.Context) error { return errorOf(long.Top(ctx, 3)) },
		"AlignTo":   func(ctx context.Context) error { return errorOf(table.AlignTo(ctx, "D", "N")) },
		"Concat":    func(ctx context.Context) error { return errorOf(Concat(ctx, "N", table, table)) },
	} {
		got, ok := errors.AsType[*fault.Error](operate(WithMaxBytes(t.Context(), 7)))
		if !ok || got.Code != fault.Limit {
			t.Errorf("%s gives %v beyond MaxBytes", name, got)
		}
		ctx := endsLater{t.Context(), new(atomic.Int64)}
		ctx.remaining.Store(10)
		if err := operate(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s gives %v when the deadline passes midway", name, err)
		}
	}
}

func TestAnEmptyTensorWithAHugeAxisTakesNoTime(t *testing.T) {
	ctx := WithMaxBytes(t.Context(), 1<<20)
	empty := of(nil, Axis{Name: "N", Size: math.MaxInt / 2}, Axis{Name: "D", Size: 0})
	for _, got := range []*Tensor{
		must(empty.Softmax(ctx, "D")), must(empty.Normalize(ctx, "N")), must(empty.Sum(ctx, SpreadNaN, "N")),
		must(empty.Contract(ctx, empty, "N")), must(empty.AlignTo(ctx, "D", "N")), must(Concat(ctx, "D", empty, empty)),
	} {
		if got.Values().Len() != 0 {
			t.Errorf("%s has values", got)
		}
	}
	if errorOf(empty.Sum(ctx, SpreadNaN, "D")) == nil || errorOf(empty.Shuffle(ctx, "N", 1)) == nil {
		t.Error("a huge result is not refused")
	}
}

func TestGoroutinesShareATensor(t *testing.T) {
	ctx := t.Context()
	table := must(New(floats.Vector{F32: []float32{3, 4, 0, 2}}, Axis{"w", 2, []string{"a", "b"}}, Axis{"D", 2, nil}))
	unit := must(table.Normalize(ctx, "D"))
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			row := must(unit.Get(ctx, map[string]Key{"w": Label("b")})).Values().F32
			if all := unit.Values().F32; !slices.Equal(all, []float32{0.6, 0.8, 0, 1}) || !slices.Equal(row, all[2:]) {
				t.Errorf("got the row %v of %v", row, all)
			}
		})
	}
	group.Wait()
}

func TestString(t *testing.T) {
	for _, c := range []struct {
		tensor *Tensor
		want   string
	}{
		{Scalar(0.1, 32), "tensor [], 32 bits\n  0.1"},
		{zeros("N=0 D=3"), "tensor [N: 0, D: 3], 64 bits"},
		{list(1.0/3, 1234567, math.NaN(), 4, 5, 6, 7), "tensor [x: 7], 64 bits\n  0.33333  1234567  nan  4  5  6  …"},
		{labelled("a\n\x1b\t", strings.Repeat("é", 30)),
			"tensor [x: 2], 64 bits\n  a\\n\\x1b\\t              0\n  " + strings.Repeat("é", 20) + "…  0"},
		{zeros("B=2 N=7 D=1"), "tensor [B: 2, N: 7, D: 1], 64 bits, at the first of [B]" +
			strings.Repeat("\n  0", 6) + "\n  …"},
	} {
		if got := c.tensor.String(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
