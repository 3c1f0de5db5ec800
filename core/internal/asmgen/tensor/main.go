// Command tensor writes core/tensor/kernel_amd64.s. The portable versions in core/tensor, whose names start with
// "plain", say what each kernel does.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vectorSize = 32
	lanes      = 4 // 64-bit values in a vector

	patchRows, patchVectors = 6, 2
	tileDepth               = 256

	// The processor's own prefetching stops at the end of each page.
	prefetchDistance = 2048
)

func main() {
	build.ConstraintExpr("!purego")
	rowKernel{name: "dotRows32AVX2", parameters: "rows *float32, query *float64", size: 4}.generate()
	rowKernel{name: "dotRows64AVX2", parameters: "rows *float64, query *float64", size: 8}.generate()
	rowKernel{
		name: "dotDividedRowsAVX2", parameters: "rows *float32, query *float64, divisors *float32",
		size: 4, divides: true,
	}.generate()
	rowKernel{name: "squareRowsAVX2", parameters: "rows *float32", size: 4, squares: true}.generate()
	for _, w := range []width{narrow, wide} {
		w.multiplyPatch()
		w.operate()
		w.convert()
		w.exp()
		w.fold()
		w.foldLanes()
	}
	build.Generate()
}

func parameter(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// rowKernel takes the inner product of each row with a query, or with itself if it squares.
type rowKernel struct {
	name, parameters string
	size             uint8 // of a value in a row
	divides, squares bool

	row, query, column reg.Register
	divisor            reg.VecVirtual
}

func (k rowKernel) generate() {
	build.TEXT(k.name, build.NOSPLIT, "func(sums *float64, "+k.parameters+", count, width int)")
	sums, count, width := parameter("sums"), parameter("count"), parameter("width")
	k.row, k.column, k.divisor = parameter("rows"), build.GP64(), build.YMM()
	if !k.squares {
		k.query = parameter("query")
	}
	var divisors reg.Register
	if k.divides {
		divisors = parameter("divisors")
	}
	wholeEights := build.GP64()
	build.MOVQ(width, wholeEights)
	build.ANDQ(operand.I8(-2*lanes), wholeEights)

	build.Label("row")
	low, high := build.YMM(), build.YMM()
	build.VXORPD(low, low, low)
	build.VXORPD(high, high, high)
	build.XORQ(k.column, k.column)
	if k.divides {
		build.VBROADCASTSS(operand.Mem{Base: divisors}, k.divisor)
		build.ADDQ(operand.U8(4), divisors)
	}
	build.TESTQ(wholeEights, wholeEights)
	build.JZ(operand.LabelRef("four"))

	build.Label("eight")
	build.PREFETCHT0(k.value().Offset(prefetchDistance))
	k.addVectors(low, high)
	build.CMPQ(k.column, wholeEights)
	build.JLT(operand.LabelRef("eight"))

	build.Label("four")
	build.TESTQ(operand.U32(lanes), width)
	build.JZ(operand.LabelRef("join"))
	k.addVectors(low)

	build.Label("join")
	sum := low.AsX()
	build.VADDPD(high, low, low)
	build.VEXTRACTF128(operand.U8(1), low, high.AsX())
	build.VADDPD(high.AsX(), sum, sum)
	build.VHADDPD(sum, sum, sum)

	build.Label("one")
	build.CMPQ(k.column, width)
	build.JGE(operand.LabelRef("store"))
	k.addOne(sum)
	build.JMP(operand.LabelRef("one"))

	build.Label("store")
	build.VMOVSD(sum, operand.Mem{Base: sums})
	build.ADDQ(operand.U8(8), sums)
	build.LEAQ(k.value(), k.row)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("row"))
	finish()
}

func (k rowKernel) value() operand.Mem {
	return operand.Mem{Base: k.row, Index: k.column, Scale: k.size}
}

// factor returns what to multiply x by, which is so many vectors past the current column.
func (k rowKernel) factor(x operand.Op, vector int) operand.Op {
	if k.squares {
		return x
	}
	return operand.Mem{Base: k.query, Index: k.column, Scale: 8, Disp: vector * vectorSize}
}

// addVectors adds the next four terms to each of one or two sums.
func (k rowKernel) addVectors(sums ...reg.VecVirtual) {
	sources := []operand.Op{k.value(), k.value().Offset(lanes * int(k.size))}
	if k.divides {
		quotients, upper := build.YMM(), build.XMM()
		if len(sums) == 1 {
			build.VMOVUPS(k.value(), quotients.AsX())
			build.VDIVPS(k.divisor.AsX(), quotients.AsX(), quotients.AsX())
		} else {
			build.VMOVUPS(k.value(), quotients)
			build.VDIVPS(k.divisor, quotients, quotients)
			build.VEXTRACTF128(operand.U8(1), quotients, upper)
		}
		sources = []operand.Op{quotients.AsX(), upper}
	}
	for i, sum := range sums {
		x := build.YMM()
		if k.size == 4 {
			build.VCVTPS2PD(sources[i], x)
		} else {
			build.VMOVUPD(sources[i], x)
		}
		build.VFMADD231PD(k.factor(x, i), x, sum)
	}
	build.ADDQ(operand.U8(lanes*len(sums)), k.column)
}

func (k rowKernel) addOne(sum reg.Register) {
	x := build.XMM()
	if k.size == 4 {
		build.VMOVSS(k.value(), x)
		if k.divides {
			build.VDIVSS(k.divisor.AsX(), x, x)
		}
		build.VCVTSS2SD(x, x, x)
	} else {
		build.VMOVSD(k.value(), x)
	}
	build.VFMADD231SD(k.factor(x, 0), x, sum)
	build.INCQ(k.column)
}

// multiplyPatch goes on from the stored sums in 64 bits. In 32 it starts from 0, and adds its sums to them at the end.
func (w width) multiplyPatch() {
	w.begin("multiplyPatch", "sums *float64, stride int, left, right *byte, depth int")
	first, stride := parameter("sums"), parameter("stride")
	left, right, depth := parameter("left"), parameter("right"), parameter("depth")
	var sums [patchRows][patchVectors]reg.VecVirtual
	eachSum := func(move func(i, j int, stored operand.Mem)) {
		row := build.GP64()
		build.MOVQ(first, row)
		for i := range patchRows {
			for j := range patchVectors {
				move(i, j, operand.Mem{Base: row, Disp: j * vectorSize * wide.size / w.size})
			}
			build.LEAQ(operand.Mem{Base: row, Index: stride, Scale: 8}, row)
		}
	}
	eachSum(func(i, j int, stored operand.Mem) {
		if w.size == wide.size {
			sums[i][j] = load(stored)
			if j == 0 {
				build.PREFETCHT0(stored.Offset(patchVectors * vectorSize))
			}
			return
		}
		sums[i][j] = build.YMM()
		build.VXORPS(sums[i][j], sums[i][j], sums[i][j])
		build.PREFETCHT0(stored)
	})

	build.Label("term")
	var columns [patchVectors]reg.VecVirtual
	for j := range columns {
		columns[j] = load(operand.Mem{Base: right, Disp: j * vectorSize})
	}
	for i := range patchRows {
		x := w.repeated(left, i*tileDepth)
		for j, y := range columns {
			w.fma231(y, x, sums[i][j])
		}
	}
	build.ADDQ(operand.U8(w.size), left)
	build.ADDQ(operand.U8(patchVectors*vectorSize), right)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef("term"))

	eachSum(func(i, j int, stored operand.Mem) {
		if w.size == wide.size {
			build.VMOVUPD(sums[i][j], stored)
			return
		}
		for half, x := range widen(sums[i][j]) {
			build.VADDPD(stored.Offset(half*vectorSize), x, x)
			build.VMOVUPD(x, stored.Offset(half*vectorSize))
		}
	})
	finish()
}
