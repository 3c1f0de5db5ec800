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

// eachFold generates a kernel that has body fold so many columns at a time.
func (w width) eachFold(name string, step int, body func(f folder, label string)) {
	w.begin(name, "op int, totals, lost, centres *float64, values *byte, stride, rows, columns int")
	f := folder{
		width: w, totals: parameter("totals"), lost: parameter("lost"), centres: parameter("centres"),
		values: parameter("values"), stride: parameter("stride"), rows: parameter("rows"),
	}
	columns := parameter("columns")
	choose(parameter("op"), folds, func(op int, label string) {
		eachStep(label, columns, step, func(column reg.Register) {
			f.op, f.column = op, column
			body(f, label+"_row")
		})
	})
}

func (w width) fold() {
	w.eachFold("fold", stripWidth, func(f folder, label string) {
		if f.op < foldLeast {
			f.addStrip(label)
		} else {
			f.compareStrip(label)
		}
	})
}

// foldLanes is for a table that is stored by columns, which are stride apart. It takes eight at a time, as two vectors
// that do not wait for each other.
func (w width) foldLanes() {
	const vectors = 2
	w.eachFold("foldLanes", vectors*lanes, func(f folder, label string) {
		orient := wide.orienter(f.op)
		var totals, lost [vectors]reg.VecVirtual
		for v := range totals {
			totals[v], lost[v] = orient(load(f.state(f.totals, v))), load(f.state(f.lost, v))
		}
		// A register serves two columns, since there are too few for one each.
		var pairs [vectors * lanes / 2]reg.Register
		for i := range pairs {
			pairs[i] = build.GP64()
			build.MOVQ(f.values, pairs[i])
			build.LEAQ(f.at(f.values, f.stride), f.values)
			build.LEAQ(f.at(f.values, f.stride), f.values)
		}
		ahead := build.GP64()
		build.LEAQ(operand.Mem{Base: f.values, Disp: prefetchDistance}, ahead)
		build.Label(label)
		build.PREFETCHT0(operand.Mem{Base: ahead})
		build.ADDQ(operand.U8(vectors*lanes*f.size), ahead)
		for v, total := range totals {
			if x := f.loadAcross(pairs[2*v], pairs[2*v+1]); f.op < foldLeast {
				f.addTo(total, lost[v], x, f.state(f.centres, v))
			} else {
				wide.lower(total, orient(x))
			}
		}
		for _, pair := range pairs {
			build.ADDQ(operand.U8(f.size), pair)
		}
		build.DECQ(f.rows)
		build.JNZ(operand.LabelRef(label))
		build.Load(build.Param("rows"), f.rows)
		for v := range totals {
			build.VMOVUPD(orient(totals[v]), f.state(f.totals, v))
			build.VMOVUPD(lost[v], f.state(f.lost, v))
		}
	})
}

// loadAcross returns a value of each column of two pairs, in 64 bits.
func (f folder) loadAcross(first, second reg.Register) reg.VecVirtual {
	sources := []operand.Mem{{Base: first}, f.at(first, f.stride), {Base: second}, f.at(second, f.stride)}
	x := build.YMM()
	f.broadcast(sources[0], x)
	for i := 1; i < lanes; i++ {
		y, mask := build.YMM(), 1<<i
		if f.broadcast(sources[i], y); f.size == wide.size {
			mask = 3 << (2 * i)
		}
		build.VBLENDPS(operand.U8(mask), y, x, x)
	}
	if f.size == narrow.size {
		build.VCVTPS2PD(x.AsX(), x)
	}
	return x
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
			f.addTo(total, lost[v], x, f.state(f.centres, v))
		}
	})
	for v := range totals {
		build.VMOVUPD(totals[v], f.state(f.totals, v))
		build.VMOVUPD(lost[v], f.state(f.lost, v))
	}
}

// addTo follows plainFold for a sum, and spoils x.
func (f folder) addTo(total, lost, x reg.VecVirtual, centre operand.Op) {
	if f.op == foldSquares {
		build.VSUBPD(centre, x, x)
		build.VMULPD(x, x, x)
	}
	if f.size == narrow.size {
		build.VADDPD(x, total, total)
		return
	}
	before, taken, kept := load(total), build.YMM(), build.YMM()
	build.VADDPD(x, before, total)
	build.VSUBPD(before, total, taken)
	build.VSUBPD(taken, total, kept)
	build.VSUBPD(kept, before, before)
	build.VSUBPD(taken, x, x)
	build.VADDPD(x, before, x)
	build.VADDPD(x, lost, lost)
}

// lower sets least to the lesser of it and x, and spoils x. The processor's minimum gives one fixed operand for a NaN
// or two zeros, so it is taken both ways round, and the bits are joined.
func (w width) lower(least, x reg.VecVirtual) {
	other := build.YMM()
	w.min(x, least, other)
	w.min(least, x, x)
	build.VORPS(x, other, least)
}

// orienter returns what negates a vector if the greatest value is wanted, which is the least of the negated ones.
func (w width) orienter(op int) func(reg.VecVirtual) reg.VecVirtual {
	if op != foldGreatest {
		return func(x reg.VecVirtual) reg.VecVirtual { return x }
	}
	sign := w.signBits()
	return func(x reg.VecVirtual) reg.VecVirtual {
		build.VXORPS(sign, x, x)
		return x
	}
}

func (f folder) compareStrip(label string) {
	orient := f.orienter(f.op)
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
			f.lower(y, orient(load(row.Offset(v*vectorSize))))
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
