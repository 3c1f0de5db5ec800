package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are the folds of core/tensor/fold.go.
const (
	foldSum = iota
	foldSquares
	foldLeast
	foldGreatest
	folds

	stripWidth = 16
)

// folder takes a table in strips of columns, and keeps the state of a strip in registers while it goes down the rows.
type folder struct {
	width
	op                                          int
	totals, lost, centres, values, stride, rows reg.Register
	column                                      reg.Register
}

func (w width) fold() {
	w.begin("fold", "op int, totals, lost, centres *float64, values *byte, stride, rows, columns int")
	f := folder{
		width: w, totals: parameter("totals"), lost: parameter("lost"), centres: parameter("centres"),
		values: parameter("values"), stride: parameter("stride"), rows: parameter("rows"),
	}
	columns := parameter("columns")
	choose(parameter("op"), folds, func(op int, label string) {
		eachStep(label, columns, stripWidth, func(column reg.Register) {
			if f.op, f.column = op, column; op < foldLeast {
				f.addStrip(label + "_row")
			} else {
				f.compareStrip(label + "_row")
			}
		})
	})
}

func (f folder) state(list reg.Register, vector int) operand.Mem {
	return wide.at(list, f.column).Offset(vector * vectorSize)
}

func (f folder) eachRow(label string, body func(row operand.Mem)) {
	row := operand.Mem{Base: build.GP64()}
	build.LEAQ(f.at(f.values, f.column), row.Base)
	eachStep(label, f.rows, 1, func(reg.Register) {
		for line := 0; line < stripWidth*f.size; line += 64 {
			build.PREFETCHT0(row.Offset(prefetchDistance/2 + line))
		}
		body(row)
		build.LEAQ(f.at(row.Base, f.stride), row.Base)
	})
}

func (f folder) addStrip(label string) {
	var totals, lost [stripWidth / lanes]reg.VecVirtual
	for v := range totals {
		totals[v], lost[v] = load(f.state(f.totals, v)), load(f.state(f.lost, v))
	}
	f.eachRow(label, func(row operand.Mem) {
		for v, total := range totals {
			x := build.YMM()
			if f.size == narrow.size {
				build.VCVTPS2PD(row.Offset(v*lanes*f.size), x)
			} else {
				build.VMOVUPD(row.Offset(v*lanes*f.size), x)
			}
			if f.op == foldSquares {
				build.VSUBPD(f.state(f.centres, v), x, x)
				build.VMULPD(x, x, x)
			}
			if f.size == narrow.size {
				build.VADDPD(x, total, total)
				continue
			}
			before, taken, kept := load(total), build.YMM(), build.YMM()
			build.VADDPD(x, before, total)
			build.VSUBPD(before, total, taken)
			build.VSUBPD(taken, total, kept)
			build.VSUBPD(kept, before, before)
			build.VSUBPD(taken, x, x)
			build.VADDPD(x, before, x)
			build.VADDPD(x, lost[v], lost[v])
		}
	})
	for v := range totals {
		build.VMOVUPD(totals[v], f.state(f.totals, v))
		build.VMOVUPD(lost[v], f.state(f.lost, v))
	}
}

// compareStrip finds the greatest value as the least of the negated ones. The processor's minimum gives one fixed
// operand for a NaN or two zeros, so it is taken both ways round, and the bits are joined.
func (f folder) compareStrip(label string) {
	sign := f.signBits()
	orient := func(x reg.VecVirtual) reg.VecVirtual {
		if f.op == foldGreatest {
			build.VXORPS(sign, x, x)
		}
		return x
	}
	least := make([]reg.VecVirtual, stripWidth*f.size/vectorSize)
	for v := range least {
		if f.size == wide.size {
			least[v] = orient(load(f.state(f.totals, v)))
			continue
		}
		low, high := build.YMM(), build.XMM()
		build.VCVTPD2PSY(f.state(f.totals, 2*v), low.AsX())
		build.VCVTPD2PSY(f.state(f.totals, 2*v+1), high)
		build.VINSERTF128(operand.U8(1), high, low, low)
		least[v] = orient(low)
	}
	f.eachRow(label, func(row operand.Mem) {
		for v, y := range least {
			x, other := orient(load(row.Offset(v*vectorSize))), build.YMM()
			f.min(x, y, other)
			f.min(y, x, x)
			build.VORPS(x, other, y)
		}
	})
	for v, y := range least {
		if orient(y); f.size == wide.size {
			build.VMOVUPD(y, f.state(f.totals, v))
			continue
		}
		for half, x := range widen(y) {
			build.VMOVUPD(x, f.state(f.totals, 2*v+half))
		}
	}
}

// widen returns the halves of a vector of 32-bit values in 64 bits.
func widen(x reg.VecVirtual) [2]reg.VecVirtual {
	low, high := build.YMM(), build.YMM()
	build.VCVTPS2PD(x.AsX(), low)
	build.VEXTRACTF128(operand.U8(1), x, high.AsX())
	build.VCVTPS2PD(high.AsX(), high)
	return [2]reg.VecVirtual{low, high}
}
