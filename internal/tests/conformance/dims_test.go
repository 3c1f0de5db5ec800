package conformance

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func TestNamesVectors(t *testing.T) {
	cases := []Case{{Source: both(
		`function refused(name, ...) return not pcall(dims[name], ...) end`,
		`function refused(name, ...args) { const f = dims[name.replace("_t", "T")].bind(dims); try { f(...args); return false } catch { return true } }`)}}
	for _, v := range readCases[vector](t, "core/dimname/testdata/names.jsonl") {
		name := cmp.Or(map[string]string{"unify_from_right": "broadcast", "cat": "concat"}[v.Op], v.Op)
		if name == "reduce" {
			v.Args[2] = Fields{"keep": v.Args[2]}
		}
		if v.Error {
			cases = append(cases, gives(true, "refused", append([]any{name}, v.Args...)...))
		} else {
			cases = append(cases, gives(v.Want, "dims."+name, v.Args...))
		}
	}
	run(t, cases...)
}

func TestListsWithTags(t *testing.T) {
	l := strings.Fields
	run(t,
		gives(nil, "dims.check", l("C.in C.out * *")),
		fails(fault.Name, "C at its 1st axis and C.in at its 3rd", "dims.check", l("C N C.in")),
		Case{Source: both(`dims.position({"N", json.null, "C.in"}, "C") - 1`, `dims.position(["N", null, "C.in"], "C")`),
			Want: 2},
		fails(fault.Name, "ambiguous", "dims.position", l("C.in C.out"), "C"),
		fails(fault.Name, "did you mean batch?", "dims.position", l("batch C"), "bacth"),
		gives(l("C.in"), "dims.broadcast", l("C.in"), l("C.in")),
		gives(l("N C"), "dims.broadcast", l("N C.in"), l("C.out")),
		fails(fault.Mismatch, "[C, C]", "dims.broadcast", l("C.a C.b"), l("C.c C.d")),
		fails(fault.Mismatch, "broadcast [N, C, H] with [C]: the last axis is H in one and C in the other; `align",
			"dims.broadcast", l("N C H"), l("C")),
		fails(fault.Mismatch, "[N, *] on [N] would fit", "dims.broadcast", l("N *"), l("N")),
		gives(l("N E"), "dims.matmul", l("N C"), l("D E")),
		fails(fault.Mismatch, "`transpose` E and C in [E, C]", "dims.matmul", l("N C"), l("E C"), Fields{"strict": true}),
		fails(fault.Mismatch, "`transpose` T.q and T.k", "dims.matmul", l("T.k T.q"), l("T.k D"), Fields{"exact": true}),
		fails(fault.Name, "ambiguous", "dims.contract", l("T.q T.k"), l("T D"), l("T.k")),
		gives(l("C.in N"), "dims.align_to", l("N C.in"), l("C N")),
		Case{Source: both(`table.concat(dims.permutation({"A", "B", "C"}, {"C", "..."})) == "312"`,
			`dims.permutation(["A", "B", "C"], ["C", "..."]).join("") === "201"`), Want: true},
		fails(fault.Name, "no axis is named D", "dims.permutation", l("A"), l("A D")),
		gives(l("N C_out"), "dims.rename", l("N C_in.a"), map[string]string{"C_in": "C_out"}),
		gives(map[string]int{"batch_size": 2, "C.in": 3, "C.out": 4}, "dims.sizes", l("batch_size * C.in"), list(2, 9, 3),
			map[string]int{"C.out": 4}),
		fails(fault.Mismatch, "N, the 1st axis, has size 2 here and 3 before", "dims.sizes", l("N"), list(2),
			map[string]int{"N": 3}),
		fails(fault.Limit, "at most 1024", "dims.check", slices.Repeat(l("*"), 1025)),
	)
}
