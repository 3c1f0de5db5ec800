package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instruction func(...operand.Op)

// width has the instructions for floats of one size, and for integers of that size.
type width struct {
	size                                   int
	add, sub, mul, div, min, max, sqrt     instruction
	fma213, fma231                         instruction
	shiftLeft, shiftRight, subtractInteger instruction
	broadcast                              instruction
}

var (
	narrow = width{
		4, build.VADDPS, build.VSUBPS, build.VMULPS, build.VDIVPS, build.VMINPS, build.VMAXPS, build.VSQRTPS,
		build.VFMADD213PS, build.VFMADD231PS, build.VPSLLD, build.VPSRLD, build.VPSUBD, build.VBROADCASTSS,
	}
	wide = width{
		8, build.VADDPD, build.VSUBPD, build.VMULPD, build.VDIVPD, build.VMINPD, build.VMAXPD, build.VSQRTPD,
		build.VFMADD213PD, build.VFMADD231PD, build.VPSLLQ, build.VPSRLQ, build.VPSUBQ, build.VBROADCASTSD,
	}
)

func (w width) begin(name, parameters string) {
	build.TEXT(fmt.Sprint(name, w.size*8, "AVX2"), build.NOSPLIT, "func("+parameters+")")
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func load(from operand.Op) reg.VecVirtual {
	x := build.YMM()
	build.VMOVUPS(from, x)
	return x
}

// repeated returns a vector of the index-th value of a list.
func (w width) repeated(list reg.Register, index int) reg.VecVirtual {
	x := build.YMM()
	w.broadcast(operand.Mem{Base: list, Disp: index * w.size}, x)
	return x
}

func allOnes() reg.VecVirtual {
	x := build.YMM()
	build.VPCMPEQD(x, x, x)
	return x
}

func (w width) signBits() reg.VecVirtual {
	x := allOnes()
	w.shiftLeft(operand.U8(w.size*8-1), x, x)
	return x
}

// choose generates each of count bodies, and runs the one that op numbers.
func choose(op reg.Register, count int, body func(op int, label string)) {
	for i := range count {
		label := fmt.Sprint("op", i)
		if i < count-1 {
			build.CMPQ(op, operand.U8(i))
			build.JNE(operand.LabelRef(label + "_not"))
		}
		body(i, label)
		finish()
		if i < count-1 {
			build.Label(label + "_not")
		}
	}
}

// eachStep runs body with an index that goes from 0 up to count.
func eachStep(label string, count reg.Register, step int, body func(index reg.Register)) {
	index := build.GP64()
	build.XORQ(index, index)
	build.Label(label)
	body(index)
	build.ADDQ(operand.U8(step), index)
	build.CMPQ(index, count)
	build.JLT(operand.LabelRef(label))
}

func (w width) at(list, index reg.Register) operand.Mem {
	return operand.Mem{Base: list, Index: index, Scale: uint8(w.size)}
}
