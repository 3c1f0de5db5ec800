package floats

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

func wide(x ...float64) Vector { return Vector{F64: x} }

func expect(t *testing.T, v Vector, want string) {
	t.Helper()
	if got := string(Format(nil, v, " ", 0)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func hasCode(err error, code fault.Code) bool {
	var e *fault.Error
	return errors.As(err, &e) && e.Code == code
}

func TestParse(t *testing.T) {
	for _, c := range []struct {
		s    string
		o    Options
		want string
	}{
		{" 1\t-2.5D+02\r\n0x10 -inf ", Options{}, "1 -250 16 -inf"},
		{"0.1 16777217", Options{Bits: 32}, "0.1 16777216"},
		{"1,5 ; 2\n", Options{Sep: ";", Decimal: ','}, "1.5 2"},
		{"1,5, 2", Options{Sep: ", ", Decimal: ','}, "1.5 2"},
		{" \n", Options{Sep: ",", Bits: 32}, ""},
	} {
		v, err := Parse([]byte(c.s), c.o)
		if err != nil || (v.Bits() == 32) != (c.o.Bits == 32) {
			t.Errorf("%q: %d bits, %v", c.s, v.Bits(), err)
		}
		expect(t, v, c.want)
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct {
		s    string
		o    Options
		code fault.Code
		want string
	}{
		{"1 1,5", Options{}, fault.Number, "offset 2: \"1,5\" is not a number; set the option `sep`"},
		{"1 2\x00", Options{}, fault.Number, "offset 2:"},
		{"1-2", Options{}, fault.Number, "offset 0:"},
		{"1.5", Options{Decimal: ','}, fault.Number, "`decimal`"},
		{"1, x ,3", Options{Sep: ","}, fault.Number, `offset 3: "x"`},
		{"1,2 3", Options{Sep: ","}, fault.Number, `offset 2: "2 3"`},
		{"1\t\t2", Options{Sep: "\t"}, fault.Number, "offset 2: cell 2 is empty"},
		{"1,", Options{Sep: ","}, fault.Number, "cell 2 is empty"},
		{"1", Options{Bits: 16}, fault.Argument, "`bits`"},
		{"1", Options{Decimal: 'e'}, fault.Argument, "`decimal`"},
		{"1", Options{Sep: ",", Decimal: ','}, fault.Argument, "both"},
	} {
		if _, err := Parse([]byte(c.s), c.o); !hasCode(err, c.code) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v", c.s, err)
		}
	}
}

func TestScan(t *testing.T) {
	v, consumed, err := Scan([]byte(" 1-2+3.5.25 x 4"), 32)
	if consumed != 11 || err != nil || v.Bits() != 32 {
		t.Error(consumed, err, v.Bits())
	}
	expect(t, v, "1 -2 3.5 0.25")
}

func checkReadsBack(t *testing.T, v Vector) {
	t.Helper()
	back, err := Parse(Format(nil, v, " ", 0), Options{Bits: v.Bits()})
	if err != nil || back.Len() != v.Len() {
		t.Fatal(back.Len(), err)
	}
	for i := range v.Len() {
		a, b := v.At(i), back.At(i)
		if math.IsNaN(a) != math.IsNaN(b) || !math.IsNaN(a) && math.Float64bits(a) != math.Float64bits(b) {
			t.Fatalf("%v reads back as %v", a, b)
		}
	}
}

func TestFormat(t *testing.T) {
	expect(t, wide(1e-6, 1e-7, 1e20, 1e21, 1e-10, math.Copysign(0, -1), math.NaN()),
		"0.000001 1e-7 100000000000000000000 1e+21 1e-10 -0 nan")
	if got := string(Format([]byte("v="), wide(math.Pi, 1.5, 12345), ",", 3)); got != "v=3.14,1.5,1.23e+04" {
		t.Error(got)
	}
	r := rand.New(rand.NewPCG(7, 8))
	var a, b Vector
	for range 50000 {
		a.F64 = append(a.F64, math.Float64frombits(r.Uint64()))
		b.F32 = append(b.F32, math.Float32frombits(r.Uint32()))
	}
	checkReadsBack(t, a)
	checkReadsBack(t, b)
}

func TestArithmetic(t *testing.T) {
	narrow := Vector{F32: []float32{3, 4}}
	product, _ := Dot(narrow, wide(2, 0.5))
	expect(t, wide(product, Norm(narrow), Norm(wide(0x3p1000, 0x4p1000))/0x1p1000,
		Norm(wide(0x3p-1074, 0x4p-1074))/0x1p-1074, Norm(wide())), "8 5 5 5 0")
	expect(t, wide(Sum(wide(1e16, 1, -1e16)), Sum(wide(1, math.Inf(1), 2))), "1 inf")
	sum, _ := Add(narrow, wide(1e-9, 1))
	expect(t, sum, "3.000000001 5")
	expect(t, Scale(narrow, 0.1), "0.3 0.4")
	_, dotErr := Dot(narrow, wide(1))
	_, addErr := Add(narrow, wide(1))
	if !hasCode(dotErr, fault.Mismatch) || !hasCode(addErr, fault.Mismatch) {
		t.Error(dotErr, addErr)
	}
}

func TestStats(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	var s Stats
	for _, row := range []Vector{
		wide(1e15+1, nan, nan, inf, inf, 1e308),
		wide(1e15+2, 4, nan, 1, -inf, 1e308),
		wide(1e15+3, nan, nan, 2, 0, 1e308),
	} {
		if err := s.Add(row); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Add(wide(1)); !hasCode(err, fault.Mismatch) || s.Count() != 3 {
		t.Error(err, s.Count())
	}
	expect(t, s.Mean(), "1000000000000002 4 nan inf nan 1e+308")
	expect(t, s.Std(), "1 nan nan nan nan 0")
	expect(t, s.Min(), "1000000000000001 4 nan 1 -inf 1e+308")
	expect(t, s.Max(), "1000000000000003 4 nan inf inf 1e+308")
	expect(t, s.Missing(), "0 2 3 0 0 0")
}

func BenchmarkStatsAdd(b *testing.B) {
	row := Make(64, 100, 100)
	for i := range row.F64 {
		row.F64[i] = float64(i)
	}
	var s Stats
	for b.Loop() {
		_ = s.Add(row)
	}
}
