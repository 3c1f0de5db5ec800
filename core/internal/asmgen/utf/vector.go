package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These emit one instruction and return its result, so that kernels read as
// expressions. Only the second operand may be in memory.

func load(m Op) Op               { r := YMM(); VMOVDQU(m, r); return r }
func and(a, b Op) Op             { r := YMM(); VPAND(b, a, r); return r }
func xor(a, b Op) Op             { r := YMM(); VPXOR(b, a, r); return r }
func shuffle(table, index Op) Op { r := YMM(); VPSHUFB(index, table, r); return r }
func add16(a, b Op) Op           { r := YMM(); VPADDW(b, a, r); return r }
func add32(a, b Op) Op           { r := YMM(); VPADDD(b, a, r); return r }
func excess8(a, b Op) Op         { r := YMM(); VPSUBUSB(b, a, r); return r }
func min16(a, b Op) Op           { r := YMM(); VPMINUW(b, a, r); return r }
func equal16(a, b Op) Op         { r := YMM(); VPCMPEQW(b, a, r); return r }
func equal32(a, b Op) Op         { r := YMM(); VPCMPEQD(b, a, r); return r }
func greater8(a, b Op) Op        { r := YMM(); VPCMPGTB(b, a, r); return r }
func greater16(a, b Op) Op       { r := YMM(); VPCMPGTW(b, a, r); return r }
func greater32(a, b Op) Op       { r := YMM(); VPCMPGTD(b, a, r); return r }
func left16(a Op, n uint8) Op    { r := YMM(); VPSLLW(U8(n), a, r); return r }
func left32(a Op, n uint8) Op    { r := YMM(); VPSLLD(U8(n), a, r); return r }
func right16(a Op, n uint8) Op   { r := YMM(); VPSRLW(U8(n), a, r); return r }
func right32(a Op, n uint8) Op   { r := YMM(); VPSRLD(U8(n), a, r); return r }
func extend8To16(a Op) Op        { r := YMM(); VPMOVZXBW(a, r); return r }
func extend8To32(a Op) Op        { r := YMM(); VPMOVZXBD(a, r); return r }
func extend16To32(a Op) Op       { r := YMM(); VPMOVZXWD(a, r); return r }
func pack16(a, b Op) Op          { r := YMM(); VPACKUSWB(b, a, r); return inOrder(r) }
func pack32(a, b Op) Op          { r := YMM(); VPACKUSDW(b, a, r); return inOrder(r) }

// inOrder restores the order of lanes after a pack instruction, which works on each half of a vector separately.
func inOrder(a Op) Op { r := YMM(); VPERMQ(U8(0b11_01_10_00), a, r); return r }

func or(a Op, others ...Op) Op {
	for _, b := range others {
		r := YMM()
		VPOR(b, a, r)
		a = r
	}
	return a
}

// choose takes yes for each byte whose top bit is set in mask.
func choose(mask, yes, no Op) Op { r := YMM(); VPBLENDVB(mask, yes, no, r); return r }

// atLeast8 sets the top bit of each byte that is at least bound, itself over 0x80.
func atLeast8(a Op, bound uint8) Op { return excess8(a, each8(bound-0x80)) }

// whereTop8 fills each byte with its top bit.
func whereTop8(a Op) Op { return greater8(load(each8(0)), a) }

func topBits(a Op) reg.GPVirtual { r := GP64(); VPMOVMSKB(a, r.As32()); return r }

// topBits16 gives a bit to each 16-bit lane: the low half's in byte 0, the high half's in byte 2.
func topBits16(a Op) reg.GPVirtual { r := YMM(); VPACKSSWB(a, a, r); return topBits(r) }

func inverted(bits reg.GPVirtual) reg.GPVirtual { NOTL(bits.As32()); return bits }

// zip8 and zip16 interleave lanes. The quarters of the result are, in order, the
// low halves of both vectors and then their high halves.
func zip8(a, b Op) []Op {
	first, second := YMM(), YMM()
	VPUNPCKLBW(b, a, first)
	VPUNPCKHBW(b, a, second)
	return []Op{first, second}
}

func zip16(a, b Op) []Op {
	first, second := YMM(), YMM()
	VPUNPCKLWD(b, a, first)
	VPUNPCKHWD(b, a, second)
	return []Op{first, second}
}

func lowHalf(a Op) Op  { return a.(reg.VecVirtual).AsX() }
func highHalf(a Op) Op { r := XMM(); VEXTRACTI128(U8(1), a, r); return r }

// lookBack sets into to the bytes that lie distance before those of block.
func lookBack(into, block, previous Op, distance uint8) {
	straddle := YMM()
	VPERM2I128(U8(0x21), block, previous, straddle)
	VPALIGNR(U8(16-distance), straddle, block, into)
}

func jump(label string)                  { JMP(LabelRef(label)) }
func jumpIfAny(a, mask Op, label string) { VPTEST(mask, a); JNE(LabelRef(label)) }

func testTopBits(a Op)                    { bits := topBits(a).As32(); TESTL(bits, bits) }
func jumpIfAnyTop(a Op, label string)     { testTopBits(a); JNE(LabelRef(label)) }
func jumpUnlessAnyTop(a Op, label string) { testTopBits(a); JEQ(LabelRef(label)) }
