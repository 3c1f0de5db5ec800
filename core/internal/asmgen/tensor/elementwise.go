package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// operate has a loop for each operator of core/tensor/elementwise.go, in the order of their numbers.
func (w width) operate() {
	w.begin("operate", "op int, out, a, b *byte, count int")
	out, a, b, count := parameter("out"), parameter("a"), parameter("b"), parameter("count")
	sign := w.signBits()
	operators := []instruction{
		w.add, w.sub, w.mul, w.div,
		func(o ...operand.Op) { build.VXORPS(o[1], sign, o[2]) },
		func(o ...operand.Op) { build.VANDNPS(o[1], sign, o[2]) },
		func(o ...operand.Op) { w.sqrt(o[1], o[2]) },
	}
	choose(parameter("op"), len(operators), func(op int, label string) {
		eachStep(label, count, vectorSize/w.size, func(i reg.Register) {
			x := load(w.at(a, i))
			operators[op](w.at(b, i), x, x)
			build.VMOVUPS(x, w.at(out, i))
		})
	})
}

// convert changes values of the other width to this one.
func (w width) convert() {
	w.begin("convertTo", "out, values *byte, count int")
	out, values, x := parameter("out"), parameter("values"), build.YMM()
	eachStep("next", parameter("count"), lanes, func(i reg.Register) {
		if w.size == wide.size {
			build.VCVTPS2PD(narrow.at(values, i), x)
			build.VMOVUPS(x, w.at(out, i))
		} else {
			build.VCVTPD2PSY(wide.at(values, i), x.AsX())
			build.VMOVUPS(x.AsX(), w.at(out, i))
		}
	})
	finish()
}

// exp follows plainExp32 and plainExp64 step by step. Its constants are the fields of an expConstants.
func (w width) exp() {
	const (
		lowest, highest, scale, rounder, stepHigh, stepLow, series = 0, 1, 2, 3, 4, 5, 6
		terms, tableBits                                           = 8, 7
	)
	w.begin("exp", "out, values, constants *byte, count int")
	out, values, constants := parameter("out"), parameter("values"), parameter("constants")
	var fixed [series]reg.VecVirtual
	for i := range fixed {
		fixed[i] = w.repeated(constants, i)
	}
	eachStep("next", parameter("count"), vectorSize/w.size, func(i reg.Register) {
		// A NaN survives as the first operand.
		r, n := build.YMM(), build.YMM()
		w.max(w.at(values, i), fixed[lowest], r)
		w.min(r, fixed[highest], r)
		k := load(fixed[rounder])
		w.fma231(fixed[scale], r, k)
		w.sub(fixed[rounder], k, n)
		w.fma231(fixed[stepHigh], n, r)
		w.fma231(fixed[stepLow], n, r)

		first, last, fractionBits := 0, terms, 23
		if w.size == wide.size {
			first, last, fractionBits = 1, terms-1, 52
		}
		y := w.repeated(constants, series+first)
		for term := first + 1; term < last; term++ {
			w.fma213(w.repeated(constants, series+term), r, y)
		}
		if w.size == wide.size {
			index := build.YMM()
			w.shiftLeft(operand.U8(64-tableBits), k, index)
			w.shiftRight(operand.U8(64-tableBits), index, index)
			w.shiftRight(operand.U8(tableBits), k, k)
			// A gather faults unless its three vectors differ, which only fixed registers ensure.
			lookUp := func(table int, to reg.Register) reg.Register {
				build.VPXOR(to, to, to)
				build.VPCMPEQD(reg.Y13, reg.Y13, reg.Y13)
				build.VGATHERQPD(reg.Y13, w.at(constants, index).Offset((series+terms+table<<tableBits)*w.size), to)
				return to
			}
			power, tail := lookUp(0, reg.Y14), lookUp(1, reg.Y12)
			w.fma213(tail, r, y)
			w.fma213(power, power, y)
		}

		half := build.YMM()
		w.shiftRight(operand.U8(1), k, half)
		w.subtractInteger(half, k, k)
		for _, exponent := range []reg.VecVirtual{half, k} {
			w.shiftLeft(operand.U8(fractionBits), exponent, exponent)
			w.mul(exponent, y, y)
		}
		build.VMOVUPS(y, w.at(out, i))
	})
	finish()
}
