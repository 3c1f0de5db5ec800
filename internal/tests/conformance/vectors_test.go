package conformance

import (
	"cmp"
	"math"
	"strconv"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

type vector struct {
	Op    string
	Args  []any
	Want  any
	Error bool
}

func hexBits(t *testing.T, text any) uint64 {
	bits, err := strconv.ParseUint(text.(string), 16, 64)
	if err != nil {
		t.Fatal(err)
	}
	return bits
}

func TestDimnameVectors(t *testing.T) {
	var cases []Case
	for _, v := range readCases[vector](t, "core/dimname/testdata/dimname.jsonl") {
		c := Case{Call: "dims." + cmp.Or(map[string]string{"is_valid_identifier": "is_identifier"}[v.Op], v.Op), Args: v.Args,
			Want: v.Want}
		if v.Error && v.Op != "unify" {
			c.Code = fault.Name
		}
		cases = append(cases, c)
	}
	run(t, cases...)
}

func TestToStringVectors(t *testing.T) {
	var cases []Case
	for _, v := range readCases[vector](t, "core/text/testdata/tostring.jsonl") {
		if x := math.Float64frombits(hexBits(t, v.Args[0])); !math.IsNaN(x) || !math.Signbit(x) {
			cases = append(cases, gives(v.Want, "text.to_string", x))
		}
	}
	run(t, cases...)
}

func TestFloatVectors(t *testing.T) {
	var cases []Case
	for _, v := range readCases[vector](t, "core/floats/testdata/floats.jsonl") {
		want := v.Want.(map[string]any)
		text, consumed := v.Args[0].(string), int(want["consumed"].(float64))
		if consumed == 0 {
			cases = append(cases, gives(Fields{"values": list(), "consumed": 0}, "floats.scan", text))
			continue
		}
		for bits, value := range map[int]float64{
			32: float64(math.Float32frombits(uint32(hexBits(t, want["f32"])))),
			64: math.Float64frombits(hexBits(t, want["f64"])),
		} {
			cases = append(cases,
				gives(Fields{"values": list(value), "consumed": consumed}, "floats.scan", text[:consumed]+" ?",
					Fields{"bits": bits}),
				gives(list(value), "floats.parse", text[:consumed], Fields{"bits": bits}))
		}
	}
	run(t, cases...)
}
