// Command floats generates the AVX2 kernels of core/internal/number.
//
// A kernel finds the separators of 64 bytes at once, so that no number waits on
// the one before. It loads each field by its end, which puts every digit in a
// fixed lane, closes the gap at the decimal mark and joins the digits by
// multiplication. It returns at the first field that needs more than that.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // avo's idiom
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // avo's idiom
	. "github.com/mmcloughlin/avo/reg"     //nolint:staticcheck // avo's idiom
)

// These match the table of powers in core/internal/number.
const (
	minPower, maxPower = -343, 308
	powerLog2          = 16 // the offset of that field, in an entry of three words
)

// The offsets within the table of constants.
const (
	markEntry   = 32             // for each position of the mark: a shuffle, then the divisor with each sign
	keepAt      = 17 * markEntry // 32 clear bytes and 32 set, a window on which keeps the last n
	constantsAt = keepAt + 64
)

var constants = []uint32{0x30303030, 0x09090909, 0x010a010a, 0x00010064, 0x00012710, 0x20202020, 0x65656565}

const hundredMillionAt = constantsAt + 32

func table() Mem {
	data := GLOBL("fillTable", RODATA|NOPTR)
	for mark := range 17 {
		// A mark in the last lane stays, so that a lone one is not read as zero.
		var shuffle [2]uint64
		divisor := 1.0
		for lane := range 16 {
			from := lane
			if mark < 15 && lane <= mark {
				from, divisor = (lane-1)&0xff, math.Pow10(15-mark)
			}
			shuffle[lane/8] |= uint64(from) << (lane % 8 * 8)
		}
		for i, word := range []uint64{shuffle[0], shuffle[1], math.Float64bits(divisor), math.Float64bits(-divisor)} {
			DATA(mark*markEntry+8*i, U64(word))
		}
	}
	for i := range 8 {
		DATA(keepAt+8*i, U64(-uint64(i/4)))
	}
	for i, c := range constants {
		DATA(constantsAt+4*i, U32(c))
	}
	DATA(hundredMillionAt, U64(math.Float64bits(1e8)))
	return data
}

func main() {
	ConstraintExpr("!purego")
	data := table()
	for _, width := range []int{64, 32} {
		(&kernel{narrow: width == 32}).generate(width, data)
	}
	Generate()
}

type kernel struct {
	narrow                                bool
	start, end, negative, table, dst      GPVirtual // start and end bound the field
	zeros, nines, tens, hundreds, myriads VecVirtual
	lowerCase, letterE, mark, value       VecVirtual
}

func at(base Register, offset int) Mem { return Mem{Base: base, Disp: offset} }

func (k *kernel) inTable(offset int, index Register) Mem {
	return Mem{Base: k.table, Disp: offset, Index: index, Scale: 1}
}

func (k *kernel) generate(width int, data Mem) {
	TEXT(fmt.Sprintf("fill%dAVX2", width), NOSPLIT, fmt.Sprintf(
		"func(dst *float%d, room int, text *byte, at, last int, ends *[16]byte, decimal byte, runs bool) (n, next int)",
		width))
	k.start, k.end, k.negative, k.table, k.dst, k.value = GP64(), GP64(), GP64(), GP64(), GP64(), XMM()
	full, last, block, found, t := AllocLocal(8), AllocLocal(8), GP64(), GP64(), GP64()
	Load(Param("dst"), k.dst)
	LEAQ(Mem{Base: k.dst, Index: Load(Param("room"), t), Scale: uint8(width / 8)}, t)
	MOVQ(t, full)
	Load(Param("text"), k.start)
	ADDQ(k.start, Load(Param("last"), t))
	MOVQ(t, last)
	ADDQ(Load(Param("at"), t), k.start)
	LEAQ(data, k.table)
	for i, v := range []*VecVirtual{&k.zeros, &k.nines, &k.tens, &k.hundreds, &k.myriads, &k.lowerCase, &k.letterE} {
		*v = YMM()
		VPBROADCASTD(at(k.table, constantsAt+4*i), *v)
	}
	ends := YMM()
	VBROADCASTI128(at(Load(Param("ends"), t), 0), ends)
	k.mark = YMM()
	VMOVD(Load(Param("decimal"), t.As32()), k.mark.AsX())
	VPBROADCASTB(k.mark.AsX(), k.mark)
	VPXOR(k.zeros, k.mark, k.mark)
	LEAQ(at(k.start, -64), block)

	Label("block")
	ADDQ(Imm(64), block)
	CMPQ(block, last)
	JA(LabelRef("done"))
	for half, bits := range []GPVirtual{found, t} {
		text, match := YMM(), YMM()
		VMOVDQU(at(block, 32*half), text)
		VPSHUFB(text, ends, match)
		VPCMPEQB(text, match, match)
		VPMOVMSKB(match, bits.As32())
	}
	SHLQ(Imm(32), t)
	ORQ(t, found)
	JZ(LabelRef("block"))

	Label("field")
	TZCNTQ(found, k.end)
	ADDQ(block, k.end)
	CMPQ(k.end, last)
	JA(LabelRef("done"))
	k.short()

	Label("store")
	k.store()
	CMPQ(k.dst, full)
	JE(LabelRef("filled"))
	Label("advance")
	LEAQ(at(k.end, 1), k.start)
	BLSRQ(found, found)
	JNZ(LabelRef("field"))
	JMP(LabelRef("block"))

	k.long()

	Label("filled")
	LEAQ(at(k.end, 1), k.start)
	Label("done")
	SUBQ(Load(Param("dst"), t), k.dst)
	SHRQ(Imm(uint64(width/32+1)), k.dst)
	Store(k.dst, Return("n"))
	SUBQ(Load(Param("text"), t), k.start)
	Store(k.start, Return("next"))
	VZEROUPPER()
	RET()
}

// join turns the digits of each half of v into two numbers of eight digits, or goes to refuse.
func (k *kernel) join(v VecVirtual, view func(VecVirtual) Register, refuse LabelRef) {
	digits, excess := view(v), view(YMM())
	VPSUBUSB(view(k.nines), digits, excess)
	VPTEST(excess, excess)
	JNZ(refuse)
	VPMADDUBSW(view(k.tens), digits, digits)
	VPMADDWD(view(k.hundreds), digits, digits)
	VPACKUSDW(digits, digits, digits)
	VPMADDWD(view(k.myriads), digits, digits)
}

// short reads up to fifteen characters without an exponent. The digits and the
// power of ten are both exact, so the division rounds once.
func (k *kernel) short() {
	Label("short")
	length, mark, digits, t := GP64(), GP64(), XMM(), XMM()
	XORL(k.negative.As32(), k.negative.As32())
	CMPB(at(k.start, 0), Imm('-'))
	SETEQ(k.negative.As8())
	LEAQ(at(k.end, -1), length) // one less than the length
	SUBQ(k.start, length)
	SUBQ(k.negative, length)
	CMPQ(length, Imm(14))
	JA(LabelRef("long"))
	VPXOR(at(k.end, -16), k.zeros.AsX(), digits)
	VPAND(k.inTable(keepAt+17, length), digits, digits)
	VPCMPEQB(k.mark.AsX(), digits, t)
	VPMOVMSKB(t, mark.As32())
	ORL(U32(1<<16), mark.As32())
	TZCNTL(mark.As32(), mark.As32())
	SHLL(Imm(5), mark.As32())
	ADDQ(k.table, mark)
	VPSHUFB(at(mark, 0), digits, digits)
	k.join(digits, VecVirtual.AsX, "long")
	VCVTDQ2PD(digits, digits)
	VUNPCKHPD(digits, digits, t)
	VMULSD(at(k.table, hundredMillionAt), digits, digits)
	VADDSD(t, digits, digits)
	VDIVSD(Mem{Base: mark, Disp: 16, Index: k.negative, Scale: 8}, digits, k.value)
}

func (k *kernel) store() {
	if !k.narrow {
		VMOVSD(k.value, at(k.dst, 0))
		ADDQ(Imm(8), k.dst)
		return
	}
	Comment("Rounding twice can only go wrong from exactly halfway.")
	low := GP32()
	VMOVD(k.value, low)
	SHLL(Imm(3), low)
	CMPL(low, U32(1<<31))
	JE(LabelRef("done"))
	VCVTSD2SS(k.value, k.value, k.value)
	VMOVSS(k.value, at(k.dst, 0))
	ADDQ(Imm(4), k.dst)
}

// long reads up to 32 characters with nineteen significant digits and an exponent.
func (k *kernel) long() {
	done := LabelRef("done")
	Label("empty")
	runs := GP32()
	Load(Param("runs"), runs.As8())
	TESTB(runs.As8(), runs.As8())
	JNZ(LabelRef("advance"))
	JMP(done)

	// Whoever reads the field next would pass over these spaces too.
	Label("space")
	INCQ(k.start)
	JMP(LabelRef("short"))

	Label("long")
	CMPQ(k.start, k.end)
	JE(LabelRef("empty"))
	CMPB(at(k.start, 0), Imm(' '))
	JE(LabelRef("space"))
	length, stop, exponent, t, text, match := GP64(), GP64(), GP64(), GP64(), YMM(), YMM()
	XORL(t.As32(), t.As32())
	CMPB(at(k.start, 0), Imm('+'))
	SETEQ(t.As8())
	MOVQ(k.end, length)
	SUBQ(k.start, length)
	SUBQ(k.negative, length)
	SUBQ(t, length)
	JZ(done)
	CMPQ(length, Imm(32))
	JA(done)
	MOVQ(k.end, stop)
	XORL(exponent.As32(), exponent.As32())

	// following sets t to the count of characters after the last match, which
	// is at least the length if the field has none.
	following := func(absent LabelRef) {
		VPMOVMSKB(match, t.As32())
		BSRL(t.As32(), t.As32())
		JZ(absent)
		XORL(Imm(31), t.As32())
		CMPQ(t, length)
		JAE(absent)
	}
	VPOR(at(stop, -32), k.lowerCase, match)
	VPCMPEQB(k.letterE, match, match)
	VPTEST(match, match)
	JNZ(LabelRef("exponent"))

	Label("mantissa")
	VPXOR(at(stop, -32), k.zeros, text)
	VPCMPEQB(k.mark, text, match)
	following("undotted")
	DECQ(length)
	JZ(done)
	SUBQ(t, exponent)
	shifted := YMM()
	VPXOR(at(stop, -33), k.zeros, shifted)
	VMOVDQU(k.inTable(keepAt, t), match)
	VPBLENDVB(match, text, shifted, text)
	Label("whole")
	VPAND(k.inTable(keepAt, length), text, text)
	k.join(text, VecVirtual.AsY, done)
	mantissa := GP64()
	VMOVQ(text.AsX(), mantissa)
	RORQ(Imm(32), mantissa)
	CMPQ(mantissa, U32(1000))
	JAE(done)
	VEXTRACTI128(Imm(1), text, text.AsX())
	VMOVQ(text.AsX(), stop)
	for range 2 {
		IMUL3Q(U32(1e8), mantissa, mantissa)
		MOVL(stop.As32(), t.As32())
		ADDQ(t, mantissa)
		SHRQ(Imm(32), stop)
	}
	k.round(mantissa, exponent)

	// A field such as 12E3 may be a code, which is for Go to judge.
	Label("undotted")
	CMPQ(stop, k.end)
	JE(LabelRef("whole"))
	CMPB(at(stop, 1), Imm('0'))
	JB(LabelRef("whole"))
	JMP(done)

	Label("exponent")
	following("mantissa")
	CMPQ(t, Imm(5))
	JA(done)
	SUBQ(t, length)
	DECQ(length)
	JZ(done)
	SUBQ(t, stop)
	k.exponent(stop, exponent)
	DECQ(stop)
	JMP(LabelRef("mantissa"))
}

// exponent reads the signed digits between from and the end of the field.
func (k *kernel) exponent(from, exponent GPVirtual) {
	next, c := GP64(), GP64()
	MOVBQZX(at(from, 0), c)
	SUBL(Imm('+'), c.As32())
	XORL(next.As32(), next.As32())
	TESTL(I32(^('-' - '+')), c.As32())
	SETEQ(next.As8())
	ADDQ(from, next)
	Label("digit")
	MOVBQZX(at(next, 0), c)
	SUBL(Imm('0'), c.As32())
	CMPL(c.As32(), Imm(9))
	JA(LabelRef("done"))
	LEAQ(Mem{Base: exponent, Index: exponent, Scale: 4}, exponent)
	LEAQ(Mem{Base: c, Index: exponent, Scale: 2}, exponent)
	INCQ(next)
	CMPQ(next, k.end)
	JB(LabelRef("digit"))
	MOVQ(exponent, c)
	NEGQ(c)
	CMPB(at(from, 0), Imm('-'))
	CMOVQEQ(c, exponent)
}

// round is the first step of eiselLemire in core/internal/number. It leaves to that
// whatever is near halfway, out of the normal range, or may be a rounded id.
func (k *kernel) round(mantissa, exponent GPVirtual) {
	done := LabelRef("done")
	biased, t := GP64(), GP64()
	MOVQ(mantissa, RDX)
	BSRQ(mantissa, biased)
	JZ(LabelRef("sign"))
	TESTQ(exponent, exponent)
	JNZ(LabelRef("scale"))
	CMPQ(biased, Imm(52)) // a narrow value may round up to 2^53
	JAE(done)
	Label("scale")
	ADDQ(U32(-minPower), exponent)
	CMPQ(exponent, U32(maxPower-minPower))
	JA(done)
	MOVQ(biased, t)
	NOTQ(t)
	SHLXQ(t, mantissa, RDX)
	LEAQ(NewDataAddr(Symbol{Name: "·powers"}, 0), t)
	LEAQ(Mem{Base: exponent, Index: exponent, Scale: 2}, exponent)
	ADDQ(Mem{Base: t, Disp: powerLog2, Index: exponent, Scale: 8}, biased)
	MULXQ(Mem{Base: t, Index: exponent, Scale: 8}, t, RDX)
	top := GP64()
	MOVQ(RDX, top)
	SHRQ(Imm(63), top)
	LEAQ(Mem{Base: biased, Index: top, Scale: 1, Disp: 1022}, biased) // less one, for the implicit bit
	least := 0
	if k.narrow {
		least = 1023 - 127
	}
	LEAQ(at(biased, -least), t)
	CMPQ(t, U32(2045-least))
	JA(done)
	SHRXQ(top, RDX, RDX)
	LEAQ(at(RDX, 1-1<<9), t)
	TESTL(U32(1<<10-2), t.As32())
	JZ(done)
	ADDQ(U32(1<<9), RDX)
	SHRQ(Imm(10), RDX)
	SHLQ(Imm(52), biased)
	ADDQ(biased, RDX)
	Label("sign")
	SHLQ(Imm(63), k.negative)
	ORQ(k.negative, RDX)
	VMOVQ(RDX, k.value)
	JMP(LabelRef("store"))
}
