package conformance

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/dop251/goja"
	lua "github.com/yuin/gopher-lua"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/jsbind"
	"github.com/sennit/sennit/bindings/luabind"
	"github.com/sennit/sennit/internal/bridge"
)

type costOrder struct {
	ID       int
	Customer string
	Total    float64
	Paid     bool
}

func settle(o costOrder) costOrder       { o.Total, o.Paid = o.Total*1.25, true; return o }
func clip(s string, from, to int) string { return s[from:to] }

func total(numbers []float64) (sum float64) {
	for _, number := range numbers {
		sum += number
	}
	return sum
}

// costCase is one Go function, bound by us and bound by hand as each engine's manual shows.
// The hand-written ones check less: they coerce types and ignore unknown fields.
type costCase struct {
	name            string
	declared        b.Member
	luaArgs, jsArgs string
	lua             lua.LGFunction
	js              func(*goja.Runtime, goja.FunctionCall) goja.Value
}

// costSetting is the circumstances of a call.
type costSetting struct {
	holdCallback bool
	// literal has the script write the arguments out in each call. Otherwise they are
	// made once, so that the engine's cost of making them does not hide ours.
	literal bool
}

func (s costSetting) passed(c costCase, args string) string {
	if s.literal {
		return args
	}
	return c.variables()
}

var declaredCases = []costCase{
	{
		"text", b.Func1("f", "", b.Pure1(strings.TrimSpace), b.String.Arg("s"), b.String),
		`"  hello world "`, `"  hello world "`,
		func(L *lua.LState) int { L.Push(lua.LString(strings.TrimSpace(L.CheckString(1)))); return 1 },
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			return vm.ToValue(strings.TrimSpace(c.Argument(0).String()))
		},
	},
	{
		"numbers", b.Func2("f", "", b.Pure2(math.Hypot), b.Float.Arg("x"), b.Float.Arg("y"), b.Float),
		`1.5, 2.5`, `1.5, 2.5`,
		func(L *lua.LState) int {
			L.Push(lua.LNumber(math.Hypot(float64(L.CheckNumber(1)), float64(L.CheckNumber(2)))))
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			return vm.ToValue(math.Hypot(c.Argument(0).ToFloat(), c.Argument(1).ToFloat()))
		},
	},
	{
		"predicate", b.Func2("f", "", b.Pure2(strings.Contains), b.String.Arg("s"), b.String.Arg("part"), b.Bool),
		`"hello world", "wor"`, `"hello world", "wor"`,
		func(L *lua.LState) int {
			L.Push(lua.LBool(strings.Contains(L.CheckString(1), L.CheckString(2))))
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			return vm.ToValue(strings.Contains(c.Argument(0).String(), c.Argument(1).String()))
		},
	},
	{
		"mixed", b.Func3("f", "", func(s string, from, to int) (string, error) { return clip(s, from, to), nil },
			b.String.Arg("s"), b.Int.Arg("from"), b.Int.Arg("to"), b.String),
		`"hello world", 2, 7`, `"hello world", 2, 7`,
		func(L *lua.LState) int {
			L.Push(lua.LString(clip(L.CheckString(1), L.CheckInt(2), L.CheckInt(3))))
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			from, to := c.Argument(1).ToInteger(), c.Argument(2).ToInteger()
			return vm.ToValue(clip(c.Argument(0).String(), int(from), int(to)))
		},
	},
	{
		"default", b.Func2("f", "", b.Pure2(strings.Repeat), b.String.Arg("s"), b.Int.Arg("n").Or(2), b.String),
		`"ab"`, `"ab"`,
		func(L *lua.LState) int {
			L.Push(lua.LString(strings.Repeat(L.CheckString(1), L.OptInt(2, 2))))
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			count := 2
			if !goja.IsUndefined(c.Argument(1)) {
				count = int(c.Argument(1).ToInteger())
			}
			return vm.ToValue(strings.Repeat(c.Argument(0).String(), count))
		},
	},
	{
		"list-in", b.Func1("f", "", b.Pure1(total), b.List(b.Float).Arg("numbers"), b.Float),
		`{1.5, 2, 3, 4}`, `[1.5, 2, 3, 4]`,
		func(L *lua.LState) int {
			list := L.CheckTable(1)
			numbers := make([]float64, list.Len())
			for i := range numbers {
				numbers[i] = float64(lua.LVAsNumber(list.RawGetInt(i + 1)))
			}
			L.Push(lua.LNumber(total(numbers)))
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			list := c.Argument(0).ToObject(vm)
			numbers := make([]float64, list.Get("length").ToInteger())
			for i := range numbers {
				numbers[i] = list.GetIdx(int64(i)).ToFloat()
			}
			return vm.ToValue(total(numbers))
		},
	},
	{
		"list-out", b.Func1("f", "", b.Pure1(strings.Fields), b.String.Arg("s"), b.Strings),
		`"to be or not"`, `"to be or not"`,
		func(L *lua.LState) int {
			words := strings.Fields(L.CheckString(1))
			list := L.CreateTable(len(words), 0)
			for i, word := range words {
				list.RawSetInt(i+1, lua.LString(word))
			}
			L.Push(list)
			return 1
		},
		func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
			words := strings.Fields(c.Argument(0).String())
			items := make([]any, len(words))
			for i, word := range words {
				items[i] = word
			}
			return vm.NewArray(items...)
		},
	},
}

// structCase is bound by reflection, as a global is.
var structCase = costCase{
	luaArgs: `{id = 1007, customer = "Ada", total = 12.5, paid = false}`,
	jsArgs:  `{id: 1007, customer: "Ada", total: 12.5, paid: false}`,
	lua: func(L *lua.LState) int {
		in := L.CheckTable(1)
		o := settle(costOrder{
			int(lua.LVAsNumber(in.RawGetString("id"))), lua.LVAsString(in.RawGetString("customer")),
			float64(lua.LVAsNumber(in.RawGetString("total"))), lua.LVAsBool(in.RawGetString("paid")),
		})
		out := L.CreateTable(0, 4)
		out.RawSetString("id", lua.LNumber(o.ID))
		out.RawSetString("customer", lua.LString(o.Customer))
		out.RawSetString("total", lua.LNumber(o.Total))
		out.RawSetString("paid", lua.LBool(o.Paid))
		L.Push(out)
		return 1
	},
	js: func(vm *goja.Runtime, c goja.FunctionCall) goja.Value {
		in := c.Argument(0).ToObject(vm)
		o := settle(costOrder{
			int(in.Get("id").ToInteger()), in.Get("customer").String(), in.Get("total").ToFloat(),
			in.Get("paid").ToBoolean(),
		})
		out := vm.NewObject()
		_ = out.Set("id", o.ID)
		_ = out.Set("customer", o.Customer)
		_ = out.Set("total", o.Total)
		_ = out.Set("paid", o.Paid)
		return out
	},
}

const callsPerRound = 1000

// rounds gives a script's loop over our binding, and the same loop over the hand-written one.
type rounds func(c costCase, s costSetting) (ours, byHand func())

func (c costCase) modules() []b.Module {
	if c.name == "" {
		return nil
	}
	return []b.Module{b.NewModule("m", "", c.declared)}
}

func luaRounds(c costCase, s costSetting) (ours, byHand func()) {
	L := lua.NewState()
	binding := need(luabind.New(L, c.modules()...))
	function := need(binding.ToLua(L, "settle", settle))
	if c.name != "" {
		function = L.GetField(binding.Require(L, "sennit.m"), "f")
	}
	loop := need(L.LoadString(fmt.Sprintf(`local f = ...; local %[1]s = %[2]s; for _ = 1, %[3]d do f(%[4]s) end`,
		c.variables(), c.luaArgs, callsPerRound, s.passed(c, c.luaArgs))))
	if s.holdCallback {
		need(0, binding.FromLua(L, "callback", loop, new(func())))
	}
	instance := bridge.Of(binding.Instance())
	round := func(f lua.LValue) func() {
		return func() {
			instance.Begin()
			defer instance.End()
			need(0, L.CallByParam(lua.P{Fn: loop, Protect: true}, f))
		}
	}
	return round(function), round(L.NewFunction(c.lua))
}

func jsRounds(c costCase, s costSetting) (ours, byHand func()) {
	vm := goja.New()
	binding := need(jsbind.New(vm, c.modules()...))
	function := need(binding.ToJS("settle", settle))
	if c.name != "" {
		function = binding.Require("sennit/m").Get("f")
	}

	source := need(vm.RunString(fmt.Sprintf(
		`f => { const [%[1]s] = [%[2]s]; for (let i = 0; i < %[3]d; i++) f(%[4]s) }`,
		c.variables(), c.jsArgs, callsPerRound, s.passed(c, c.jsArgs))))
	if s.holdCallback {
		need(0, binding.FromJS("callback", source, new(func())))
	}
	loop, _ := goja.AssertFunction(source)
	instance := bridge.Of(binding.Instance())
	round := func(f goja.Value) func() {
		return func() {
			instance.Begin()
			defer instance.End()
			need(loop(goja.Undefined(), f))
		}
	}
	return round(function), round(vm.ToValue(func(call goja.FunctionCall) goja.Value { return c.js(vm, call) }))
}

// variables names one for each argument. A table or array is always the only argument.
func (c costCase) variables() string {
	if strings.HasPrefix(c.luaArgs, "{") {
		return "a"
	}
	return strings.Join([]string{"a", "b", "c"}[:1+strings.Count(c.luaArgs, ",")], ", ")
}

// compare times the two loops in turn, so that a change in the machine's speed falls on both alike.
func compare(bench *testing.B, ours, byHand func()) (ratio float64) {
	var ourTime, handTime time.Duration
	for bench.Loop() {
		began := time.Now()
		ours()
		between := time.Now()
		byHand()
		ourTime, handTime = ourTime+between.Sub(began), handTime+time.Since(between)
	}
	ratio = float64(ourTime) / float64(handTime)
	bench.ReportMetric(float64(ourTime)/float64(bench.N*callsPerRound), "ns/op")
	bench.ReportMetric(ratio, "×hand")
	bench.ReportMetric(math.Round(testing.AllocsPerRun(1, ours)/callsPerRound), "allocs")
	bench.ReportMetric(math.Round(testing.AllocsPerRun(1, byHand)/callsPerRound), "hand-allocs")
	return ratio
}

// BenchmarkCallCost prints each call's time over a hand-written one's, and the mean and worst of the declared ones.
func BenchmarkCallCost(bench *testing.B) {
	for i, roundsOf := range []rounds{luaRounds, jsRounds} {
		for _, state := range []string{"plain", "callback-held"} {
			group := engines[i].Name() + "/" + state
			measure := func(name string, c costCase, literal bool) (ratio float64) {
				bench.Run(group+"/"+name, func(bench *testing.B) {
					ours, byHand := roundsOf(c, costSetting{holdCallback: state != "plain", literal: literal})
					ratio = compare(bench, ours, byHand)
				})
				return ratio
			}
			measure("struct-literal", structCase, true)
			measure("struct-reused", structCase, false)
			var ratios []float64
			for _, c := range declaredCases {
				ratios = append(ratios, measure(c.name, c, false))
			}
			if !slices.Contains(ratios, 0) {
				fmt.Printf("%s, declared functions: mean %.2f, worst %.2f ×hand\n",
					group, total(ratios)/float64(len(ratios)), slices.Max(ratios))
			}
		}
	}
}
