package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// narrow converts to UTF-8, 32 units at a time, by the cheapest route that
// suits all of them.
func narrow(k kernel) {
	const room = 32*3 + 4 // the last piece keeps 12 bytes of the 16 that it stores
	short, long := k.packer(oneOrTwo), k.packer(oneToThree)
	stride := 32 * k.from.unitSize

	Label("basic")
	k.need(stride, room)
	vectors := k.loadBasic(2)
	both := or(vectors[0], vectors[1])
	jumpIfAny(both, each16(0xFF80), "two")
	k.store(pack16(vectors[0], vectors[1]), 0)
	k.in.advance(stride)
	k.out.advance(32)
	jump("basic")

	Label("two")
	jumpIfAny(both, each16(0xF800), "three")
	for _, units := range vectors {
		isPair := greater16(units, each16(0x7F))
		pairs := or(right16(units, 6), and(left16(units, 8), each16(0x3F00)), each16(0x80C0))
		short.write(topBits16(isPair), choose(isPair, pairs, units))
	}
	k.in.advance(stride)
	jump("basic")

	Label("three")
	jumpIfAnyTop(or(isSurrogate(vectors[0]), isSurrogate(vectors[1])), "astral")
	for _, units := range vectors {
		isShort := atMost16(units, 0x7FF)
		writeUpToThree(long, units, or(lastTwoBytes(units), and(isShort, each16(0x40))), isShort)
	}
	k.in.advance(stride)
	jump("basic")

	if k.from.unitSize == 2 {
		k.surrogateLoop(func(s surrogates) { writeSurrogateHalves(long, s) })
	} else {
		k.astralLoop(func(points, isAstral Op) { writeUpToFour(k.packer(oneToFour), points, isAstral) })
	}
	k.finish()
}

func atMost16(units Op, bound uint16) Op { return equal16(min16(units, each16(bound)), units) }

// lastTwoBytes spells the low 12 bits of each unit as two continuation bytes.
func lastTwoBytes(units Op) Op {
	return or(and(or(and(right16(units, 6), each16(0xFF)), left16(units, 8)), each16(0x3F3F)), each16(0x8080))
}

// writeUpToThree writes ASCII as it is and other units as their tails, after a
// lead byte unless isShort.
func writeUpToThree(pack packer, units, tails, isShort Op) {
	isASCII := atMost16(units, 0x7F)
	codes := inverted(topBits(or(isASCII, left16(isShort, 8))))
	pack.write(codes, zip16(choose(isASCII, units, tails), or(right16(units, 12), each16(0xE0)))...)
}

// writeSurrogateHalves has each surrogate give two of its character's four bytes.
func writeSurrogateHalves(pack packer, s surrogates) {
	bits := choose(s.isLow, or(left16(s.before, 10), and(s.units, each16(0x3FF))), s.units)
	bits = choose(s.isHigh, right16(upperBits(s.units), 2), bits)
	isShort := atMost16(s.units, 0x7FF)
	tails := or(lastTwoBytes(bits), and(isShort, each16(0x40)), and(s.isHigh, each16(0x70)))
	writeUpToThree(pack, s.units, tails, or(isShort, s.isHigh, s.isLow))
}

// writeUpToFour spells each character at the end of its lane.
func writeUpToFour(pack packer, points, overThree Op) {
	overOne, overTwo := greater32(points, each32(0x7F)), greater32(points, each32(0x7FF))
	last := left32(points, 24)
	spelt := or(right32(points, 18), and(right32(points, 4), each32(0x3F00)),
		and(left32(points, 10), each32(0x3F0000)), and(last, each32(0x3F000000)), each32(0x80C00000))
	spelt = xor(xor(spelt, and(overTwo, each32(0x0040E000))), and(overThree, each32(0x000060F0)))
	isEven := xor(xor(overOne, overTwo), overThree)
	pack.write(topBits16(or(right32(isEven, 16), left32(overTwo, 16))), choose(overOne, spelt, last))
}
