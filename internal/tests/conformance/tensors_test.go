package conformance

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

type plainTensor struct {
	Names  []string
	Shape  []int
	Values []float64
}

const (
	applyInLua = `local tensor = require("sennit.tensor")
local function make(x)
  return type(x) == "table" and x.shape and tensor.new(x.values, x.names, {shape = x.shape}) or x
end
function apply(op, t, args)
  t = make(t)
  for i, arg in ipairs(args) do args[i] = make(arg) end
  local result = t[op](t, unpack(args))
  return {names = result:names(), shape = result:shape(), values = result:values()}
end`
	applyInJS = `const tensor = require("sennit/tensor");
const make = x => x.shape ? tensor.new(x.values, x.names, {shape: x.shape}) : x;
exports.apply = (op, t, args) => {
  const result = make(t)[op.replace("_to", "To")](...args.map(make));
  return {names: result.names(), shape: result.shape(), values: result.values()};
};`
)

func TestTensorVectors(t *testing.T) {
	vectors := readCases[struct {
		Op           string
		Tensor, Want plainTensor
		Args         []any
	}](t, "core/tensor/testdata/tensors.jsonl")
	near := func(got, want float64) bool { return math.Abs(got-want) <= 1e-13*max(1, math.Abs(want)) }
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules()})
		if err := vm.Run(t.Context(), "apply", pick(applyInLua, applyInJS)); err != nil {
			t.Fatal(err)
		}
		for i, v := range vectors {
			got, err := script.Call[plainTensor](t.Context(), vm, "apply", v.Op, v.Tensor, v.Args)
			if err != nil || !slices.Equal(got.Names, v.Want.Names) || !slices.Equal(got.Shape, v.Want.Shape) ||
				!slices.EqualFunc(got.Values, v.Want.Values, near) {
				t.Errorf("line %d, %s: got %v, %v; want %v", i+1, v.Op, got, err, v.Want)
			}
		}
	})
}

// onTable gives sources that see t, a tensor of two rows and three labelled columns. js must be an expression.
func onTable(lua, js string) map[string]string {
	sources := both(lua, js)
	for language, source := range sources {
		sources[language] = fmt.Sprintf(map[string]string{
			"lua": `local t = tensor.new({{1, 2, 3}, {4, 6, 5}}, {"N", "C"}, {labels = {C = {"a", "b", ""}}}) return %s`,
			"js":  `(t => %s)(tensor.new([[1, 2, 3], [4, 6, 5]], ["N", "C"], {labels: {C: ["a", "b", ""]}}))`,
		}[language], source)
	}
	return sources
}

func TestTensorMethods(t *testing.T) {
	yields := func(want any, lua, js string) Case { return Case{Source: onTable(lua, js), Want: want} }
	fails := func(code fault.Code, message, lua, js string) Case {
		return Case{Source: onTable(lua, js), Code: code, Message: message}
	}
	run(t,
		yields(list(3, list("a", "b", ""), true),
			`{t:size("C"), t:labels("C"), t:labels("N") == nil}`, `[t.size("C"), t.labels("C"), t.labels("N") === null]`),
		yields(6, `t:get{N = 2, C = "b"}:item()`, `t.get({N: 1, C: "b"}).item()`),
		yields(list(2, 3, 6, 5), `t:slice("C", 2, 2):values()`, `t.slice("C", 1, 2).values()`),
		yields(list("b", "a"), `t:take("C", {"b", 1}):labels("C")`, `t.take("C", ["b", 0]).labels("C")`),
		yields(list(Fields{"position": 2, "label": "b", "value": 6}, Fields{"position": 3, "label": "", "value": 5}),
			`t:get{N = 2}:top(2)`, ""),
		yields(list(Fields{"position": 1, "label": nil, "value": 15}), "", `t.sum("C").top(1)`),
		yields(21, `t:sum():item()`, `t.sum().item()`),
		yields(2, `tensor.new({1, 0/0, 3}, {"N"}):mean("N", {skip_nan = true}):item()`,
			`tensor.new([1, NaN, 3], ["N"]).mean("N", {skipNan: true}).item()`),
		yields(list("x", "y"), `t:with_labels("N", {"x", "y"}):labels("N")`, `t.withLabels("N", ["x", "y"]).labels("N")`),
		yields(nil, `t:with_labels("C"):labels("C")`, `t.withLabels("C").labels("C")`),
		yields(list("M", "C.in"), `t:rename{N = "*"}:refine{"M", "C.in"}:names()`,
			`t.rename({N: "*"}).refine(["M", "C.in"]).names()`),
		yields(list(3, 2), `t:flatten({"N", "C"}, "P"):unflatten("P", {"H", "W"}, {3, 2}):shape()`,
			`t.flatten(["N", "C"], "P").unflatten("P", ["H", "W"], [3, 2]).shape()`),
		yields(list(4, 3), `tensor.concat({t, t:align_to{"C", "N"}}, "N"):shape()`,
			`tensor.concat([t, t.alignTo(["C", "N"])], "N").shape()`),
		yields(list(1, 2, 3), `t:mul(-1):abs():pow(2):sqrt():get{N = 1}:values()`,
			`t.mul(-1).abs().pow(2).sqrt().get({N: 0}).values()`),
		yields(list(1, 0), `{t:mul(0):exp():min():item(), t:log():min():item()}`,
			`[t.mul(0).exp().min().item(), t.log().min().item()]`),

		yields(list(9, 8, 7, 6, 4, 5), `(10 - t):values()`, ""),
		yields(list(2, 4, 8, 16, 64, 32), `(2 ^ t):values()`, ""),
		yields(list(-1, -3, -6, -10, -21, -15), `(-(t * t + t) / 2):values()`, ""),
		fails(fault.Argument, "expected a Tensor or a number, got a string", `t + "1"`, `t.add("1")`),
		fails(fault.Argument, "expected a Tensor or a number, got a list", `{1} * t`, ""),
		fails(fault.Mismatch, "N", `t + t:slice("N", 1, 1)`, `t.add(t.slice("N", 0, 1))`),
		fails(fault.Argument, "argument 1", `t:get{N = 0}`, `t.get({N: -1})`),
		fails(fault.Mismatch, "one for each axis", `t:unflatten("N", {"H"}, {1, 2})`, `t.unflatten("N", ["H"], [1, 2])`),
	)
}

func TestNewTensor(t *testing.T) {
	refuses := func(code fault.Code, message string, args ...any) Case {
		return Case{Call: "tensor.new", Args: args, Code: code, Message: message}
	}
	one, two := list("N"), list("N", "C")
	run(t,
		refuses(fault.Mismatch, "has 1 items and the first one has 2", list(list(1, 2), list(3)), two),
		refuses(fault.Argument, "expected a list", list(list(1, 2), 3), two),
		refuses(fault.Argument, "expected a number", list(1, list(2)), one),
		refuses(fault.Argument, "expected a number", list(1, "2"), one),
		refuses(fault.Mismatch, "nested 1 deep", list(1, 2), two),
		refuses(fault.Mismatch, "3 were given", list(1, 2, 3), two, Fields{"shape": list(2, 2)}),
		refuses(fault.Mismatch, "give a flat list", list(list(1, 2)), two, Fields{"shape": list(2, 1)}),
		refuses(fault.Argument, "too large", list(1e300), one, Fields{"bits": 32}),
		refuses(fault.Mismatch, "1 labels", list(1, 2), one, Fields{"labels": map[string]any{"N": list("a")}}),
		Case{Source: both(`tensor.new(7, {}):item()`, `tensor.new(7, []).item()`), Want: 7},
		Case{Source: both(`tensor.new({{}, {}}, {"N", "C"}):shape()`, `tensor.new([[], []], ["N", "C"]).shape()`),
			Want: list(2, 0)},
		Case{Source: both(`(1 / tensor.new({floats.vector({1}, {bits = 32})}, {"N", "C"})):bits()`,
			`tensor.new([new Float32Array(1)], ["N", "C"]).add(1).bits()`), Want: 32},
		Case{Source: both("", `tensor.new(new Int32Array([1, -2]), ["N"]).values()`), Want: list(1, -2)},
		Case{Source: both(`local loop = {} loop[1] = loop return tensor.new(loop, {"N"})`,
			`{ const loop = []; loop[0] = loop; tensor.new(loop, ["N"]) }`),
			Code: fault.Argument, Message: "contains itself"},
		// Neither the vector that a tensor is made of nor the one that it gives can change it.
		Case{Source: both(
			`local v = floats.vector{1} local t = tensor.new(v, {"N"}) v[1] = 2 t:values()[1] = 3 return t:item()`,
			`{ const v = floats.vector([1]), t = tensor.new(v, ["N"]); v[0] = 2; t.values()[0] = 3; t.item() }`), Want: 1},
	)
}

func counting(t *testing.T, count int, axes ...tensor.Axis) *tensor.Tensor {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	made, err := tensor.New(floats.Vector{F32: values}, axes...)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestShuffleIsThatOfGo(t *testing.T) {
	numbers := counting(t, 20, tensor.Axis{Name: "N", Size: 20})
	want, err := numbers.Shuffle(t.Context(), "N", 7)
	if err != nil {
		t.Fatal(err)
	}
	config := script.Config{Modules: std.Modules(), Globals: map[string]any{"numbers": numbers}}
	scripttest.Run(t, everyEngine, config, Case{
		Source: both(`numbers:shuffle("N", 7):values()`, `numbers.shuffle("N", 7).values()`), Want: want.Values().F32,
	})
}

func TestTensorsKeepToTheLimits(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{
			Modules: std.Modules(), ModuleGlobals: true, MaxBytes: 64 << 20,
			Globals: map[string]any{"a": counting(t, 8000, tensor.Axis{Name: "A", Size: 8000})},
		})
		_, err := vm.Eval(t.Context(), pick(`a * a:rename{A = "B"}`, `a.mul(a.rename({A: "B"}))`))
		if err == nil || script.AsError(err).Code != fault.Limit {
			t.Errorf("a product past MaxBytes gave %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, err = vm.Eval(ctx, pick(
			`a = a:slice("A", 1, 3500) a = a * a:rename{A = "B"} return a:contract(a:rename{A = "C"}, "B"):bits()`,
			`a = a.slice("A", 0, 3500); a = a.mul(a.rename({A: "B"})); a.contract(a.rename({A: "C"}), "B").bits()`))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a long contraction gave %v", err)
		}
	})
}

func TestTensorsCrossAsValues(t *testing.T) {
	type layer struct {
		Weights *tensor.Tensor
		Bias    tensor.Tensor
	}
	axes := []tensor.Axis{{Name: "N", Size: 1}, {Name: "C.in", Size: 2, Labels: []string{"x", "y"}}}
	given := counting(t, 2, axes...)
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules(), ModuleGlobals: true, Globals: map[string]any{
			"twice": func(ctx context.Context, x *tensor.Tensor) (*tensor.Tensor, error) { return x.Add(ctx, x) },
			"layer": script.Copy(layer{given, *given}),
		}})
		err := vm.Run(t.Context(), "step", pick(
			`function step(x) return twice(x + layer.weights + layer.bias + tensor.new({1}, {"N"}, {bits = 32})) end`,
			`exports.step = x => twice(x.add(layer.weights).add(layer.bias).add(tensor.new([1], ["N"], {bits: 32})))`))
		if err != nil {
			t.Fatal(err)
		}
		got, err := script.Call[*tensor.Tensor](t.Context(), vm, "step", given)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Axes(), axes) || !slices.Equal(got.Values().F32, []float32{2, 8}) {
			t.Errorf("got %v", got)
		}
		untyped, err := vm.Eval(t.Context(), "layer.weights")
		if _, ok := untyped.(*tensor.Tensor); !ok {
			t.Errorf("Eval gave %T, %v", untyped, err)
		}
		_, err = vm.Eval(t.Context(), "twice({})")
		if err == nil || script.AsError(err).Code != fault.Argument {
			t.Errorf("an empty table passed for a tensor: %v", err)
		}
	})
}
