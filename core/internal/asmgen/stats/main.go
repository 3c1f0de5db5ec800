// Command stats writes core/floats/stats_amd64.s.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The fields of floats.quartet, in order. Each is one vector.
const (
	count = iota
	sum
	lostFromSum
	origin
	centre
	squares
	least
	greatest
	missing
	scale
	fields
)

const vectorSize = 32

// apply runs a three-operand instruction as a op b, into a new register.
func apply(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	result := build.YMM()
	instruction(b, a, result)
	return result
}

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("addFiniteAVX2", build.NOSPLIT, "func(columns *float64, row *float64, quartets int) (done int)")
	columns := build.Load(build.Param("columns"), build.GP64())
	row := build.Load(build.Param("row"), build.GP64())
	quartets := build.Load(build.Param("quartets"), build.GP64())
	done, one := build.GP64(), build.YMM()
	build.XORQ(done, done)
	build.VBROADCASTSD(build.ConstData("statsOne", operand.F64(1)), one)
	zero, largestSquare := build.YMM(), build.YMM()
	build.VXORPD(one, one, zero)
	build.VBROADCASTSD(build.ConstData("statsLargestSquare", operand.U64(math.Float64bits(0x1p900))), largestSquare)
	field := func(index int) operand.Mem { return operand.Mem{Base: columns, Disp: index * vectorSize} }
	load := func(from operand.Mem) reg.VecVirtual {
		value := build.YMM()
		build.VMOVUPD(from, value)
		return value
	}
	add := func(a, b operand.Op) reg.VecVirtual { return apply(build.VADDPD, a, b) }
	subtract := func(a, b operand.Op) reg.VecVirtual { return apply(build.VSUBPD, a, b) }

	build.Label("next")
	build.CMPQ(done, quartets)
	build.JGE(operand.LabelRef("end"))
	x, seen := load(operand.Mem{Base: row}), load(field(count))

	build.Comment("This fails for a column's first value, and for one that is not finite or needs a smaller scale.")
	const greaterThan = 0x1E
	begun, inRange, lanes := build.YMM(), build.YMM(), build.GP32()
	scaled := apply(build.VMULPD, x, field(scale))
	build.VCMPPD(operand.U8(greaterThan), zero, seen, begun)
	build.VCMPPD(operand.U8(greaterThan), apply(build.VMULPD, scaled, scaled), largestSquare, inRange)
	build.VMOVMSKPD(apply(build.VANDPD, begun, inRange), lanes)
	build.CMPL(lanes, operand.U8(0xF))
	build.JNE(operand.LabelRef("end"))

	build.VMOVUPD(apply(build.VMINPD, x, field(least)), field(least))
	build.VMOVUPD(apply(build.VMAXPD, x, field(greatest)), field(greatest))
	seen = add(seen, one)
	build.VMOVUPD(seen, field(count))

	build.Comment("Knuth's two-sum.")
	before := load(field(sum))
	total := add(before, x)
	taken := subtract(total, before)
	build.VMOVUPD(total, field(sum))
	build.VMOVUPD(add(add(subtract(before, subtract(total, taken)), subtract(x, taken)), field(lostFromSum)),
		field(lostFromSum))

	build.Comment("Welford's step.")
	distance, oldCentre := subtract(scaled, field(origin)), load(field(centre))
	step := subtract(distance, oldCentre)
	newCentre := add(oldCentre, apply(build.VDIVPD, step, seen))
	build.VMOVUPD(newCentre, field(centre))
	build.VMOVUPD(add(apply(build.VMULPD, step, subtract(distance, newCentre)), field(squares)), field(squares))

	build.ADDQ(operand.U32(fields*vectorSize), columns)
	build.ADDQ(operand.U32(vectorSize), row)
	build.INCQ(done)
	build.JMP(operand.LabelRef("next"))

	build.Label("end")
	build.VZEROUPPER()
	build.Store(done, build.Return("done"))
	build.RET()
	build.Generate()
}
