package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// loadBasic reads count vectors of 16-bit units. It jumps to "astral" if UTF-32
// does not fit in them.
func (k kernel) loadBasic(count int) []Op {
	vectors := make([]Op, count*k.from.unitSize/2)
	for i := range vectors {
		vectors[i] = k.load(32 * i)
	}
	if k.from.unitSize == 4 {
		jumpIfAny(or(vectors[0], vectors[1:]...), each32(0xFFFF0000), "astral")
		for i := range count {
			vectors[i] = pack32(vectors[2*i], vectors[2*i+1])
		}
	}
	return vectors[:count]
}

func isSurrogate(units Op) Op { return equal16(and(units, each16(0xF800)), each16(0xD800)) }

// surrogates is 16 units of UTF-16 in which the surrogates are paired, except
// that a pair may straddle either end.
type surrogates struct{ units, before, isHigh, isLow Op }

// surrogateLoop, at "astral", checks and converts UTF-16 until a block has no
// surrogate, and then jumps to "basic".
func (k kernel) surrogateLoop(convert func(surrogates)) {
	Label("astral")
	previous := load(each8(0))
	Label("pairs")
	k.need(32, 64)
	s := surrogates{units: k.load(0), before: YMM()}
	lookBack(s.before, s.units, previous, 2)
	kind := and(s.units, each16(0xFC00))
	s.isHigh, s.isLow = equal16(kind, each16(0xD800)), equal16(kind, each16(0xDC00))
	jumpIfAnyTop(xor(s.isLow, equal16(and(s.before, each16(0xFC00)), each16(0xD800))), "done")
	convert(s)
	k.in.advance(32)
	VMOVDQA(s.units, previous)
	jumpIfAnyTop(or(s.isHigh, s.isLow), "pairs")
	jump("basic")
}

// astralLoop, at "astral", checks and converts UTF-32 until a block has nothing
// past U+FFFF, and then jumps to "basic".
func (k kernel) astralLoop(convert func(points, isAstral Op)) {
	Label("astral")
	points := k.loadPoints()
	isAstral := greater32(points, each32(0xFFFF))
	convert(points, isAstral)
	k.in.advance(32)
	jumpIfAnyTop(isAstral, "astral")
	jump("basic")
}

// loadPoints reads eight units of UTF-32, or ends the kernel.
func (k kernel) loadPoints() Op {
	k.need(32, 32)
	points := k.load(0)
	block := right32(points, 11)
	jumpIfAnyTop(or(equal32(block, each32(0xD800>>11)), greater32(block, each32(0x10FFFF>>11))), "done")
	return points
}

// rewiden converts among UTF-16 and UTF-32.
func rewiden(k kernel) {
	defer k.finish()
	if k.from.unitSize == 4 && k.to.unitSize == 4 {
		Label("next")
		k.store(k.loadPoints(), 0)
		k.in.advance(32)
		k.out.advance(32)
		jump("next")
		return
	}
	Label("basic")
	k.need(16*k.from.unitSize, 16*k.to.unitSize)
	units := k.loadBasic(1)[0]
	jumpIfAnyTop(isSurrogate(units), "astral")
	if k.to.unitSize == 2 {
		k.store(units, 0)
	} else {
		k.store(extend16To32(lowHalf(units)), 0)
		k.store(extend16To32(highHalf(units)), 32)
	}
	k.in.advance(16 * k.from.unitSize)
	k.out.advance(16 * k.to.unitSize)
	jump("basic")

	switch {
	case k.from.unitSize == 4:
		k.astralLoop(func(points, isAstral Op) {
			high := add32(right32(points, 10), each32(0xDC00D7C0))
			pair := or(high, left32(and(points, each32(0x3FF)), 16))
			codes := topBits16(or(isAstral, each32(0xFFFF)))
			k.packer(keptUnits).write(codes, k.to.reorder(choose(isAstral, pair, points)))
		})
	case k.to.unitSize == 4:
		k.surrogateLoop(func(s surrogates) {
			bottom := choose(s.isLow, or(left16(s.before, 10), and(s.units, each16(0x3FF))), s.units)
			top := and(right16(upperBits(s.before), 6), s.isLow)
			k.packer(keptUnits).write32(k.to, inverted(topBits16(s.isHigh)), []Op{bottom}, []Op{top})
		})
	default:
		k.surrogateLoop(func(s surrogates) {
			k.store(s.units, 0)
			k.out.advance(32)
		})
	}
}

// upperBits gives bits 10 to 20 of a character from its high surrogate.
func upperBits(high Op) Op { return add16(high, each16(0x10000-0xD7C0)) }
