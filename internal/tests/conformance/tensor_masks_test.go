package conformance

import (
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestTensorMasksAndPositions(t *testing.T) {
	yields := func(want any, lua, js string) Case { return Case{Source: onTable(lua, js), Want: want} }
	fails := func(code fault.Code, message, lua, js string) Case {
		return Case{Source: onTable(lua, js), Code: code, Message: message}
	}
	const shown = "tensor [], 64 bits\n  21"
	run(t,
		yields(list(3, 2), `t:argmax("C"):values()`, ""),
		yields(list(2, 1), "", `t.argmax("C").values()`),
		yields(list(0, 0, 1, 0, 1, 0), `t:argmax("C"):eq(tensor.range("C", 3)):values()`,
			`t.argmax("C").eq(tensor.range("C", 3)).values()`),
		yields(list("", "b"), `t:take("C", t:argmax("C")):labels("C")`, `t.take("C", t.argmax("C")).labels("C")`),
		yields(list(1, 4), `t:get{C = t:sum("N"):argmin("C")}:values()`, `t.get({C: t.sum("N").argmin("C")}).values()`),
		yields(list(3, 4, 2, 3), `{t:gt(3):sum():item(), t:ge(3):sum():item(), t:lt(3):sum():item(), t:le(3):sum():item()}`,
			`[t.gt(3), t.ge(3), t.lt(3), t.le(3)].map(mask => mask.sum().item())`),
		yields(list(2, 2, 3, 4, 5, 5), `t:maximum(2):minimum(5):values()`, `t.maximum(2).minimum(5).values()`),
		yields(list(1, 0, 0, 4, 6, 0), `tensor.range("N", 2):ge(tensor.range("C", 3)):where(t, 0):values()`,
			`tensor.range("N", 2).ge(tensor.range("C", 3)).where(t, 0).values()`),
		yields(list("a", "b", ""), `tensor.range("C", 3):where(0, t):labels("C")`,
			`tensor.range("C", 3).where(0, t).labels("C")`),
		yields(32, `t:where(0, tensor.new(1, {}, {bits = 32})):bits()`, `t.where(0, tensor.new(1, [], {bits: 32})).bits()`),
		yields(1, `tensor.new(0.1, {}, {bits = 32}):eq(0.1):item()`, `tensor.new(0.1, [], {bits: 32}).eq(0.1).item()`),
		yields(list(1.5, 4.5), `t:quantile("C", 0.25):values()`, `t.quantile("C", 0.25).values()`),
		yields(-1, `t:mul(-99):tanh():max():item()`, `t.mul(-99).tanh().max().item()`),
		yields(list(0, 0, 0, 1, 1, 1), `(2 * t:rename{N = "*", C = "*"}):gt(6):values()`,
			`t.rename({N: "*", C: "*"}).mul(2).gt(6).values()`),
		yields(shown, `tostring(t:sum())`, "`${t.sum()}`"),
		yields(shown, "", `t.sum().toString()`),

		fails(fault.Argument, "`mul`", "", `t * 2`),
		fails(fault.Argument, "`mul`", "", `t + 2`),
		fails(fault.Name, "refine", `t:rename{N = "*"}:gt(t)`, `t.rename({N: "*"}).gt(t)`),
		fails(fault.Mismatch, "is empty", `tensor.range("N", 0):argmax("N")`, `tensor.range("N", 0).argmax("N")`),
		fails(fault.Argument, "from 0 to 1", `t:quantile("C", 50)`, `t.quantile("C", NaN)`),
		fails(fault.Argument, "no position", `t:take("C", t:mean("N"))`, `t.take("C", t.mean("N"))`),
		fails(fault.Argument, "no position", `t:get{C = t:min() - 1}`, `t.get({C: t.min().sub(2)})`),
		fails(fault.Mismatch, "`flatten`", `t:take("C", t)`, `t.take("C", t)`),
		fails(fault.Mismatch, "`take`", `t:get{C = t}`, `t.get({C: t})`),
	)
}
