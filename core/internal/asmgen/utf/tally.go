package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tally counts, over whole blocks of valid text, the bytes of the units that
// pass each of three tests.
func tally(f form, tests func(units Op) [3]Op) {
	TEXT("tally"+f.name, NOSPLIT, "func(src []byte) (first, second, third int)")
	Pragma("noescape")
	in := newCursor("src")
	sums := [3]reg.GPVirtual{GP64(), GP64(), GP64()}
	for _, sum := range sums {
		XORQ(sum, sum)
	}
	Label("next")
	in.need(32, "done")
	for i, passed := range tests(f.reorder(load(in.mem(0)))) {
		if passed != nil {
			bits := topBits(passed)
			POPCNTL(bits.As32(), bits.As32())
			ADDQ(bits, sums[i])
		}
	}
	in.advance(32)
	jump("next")
	Label("done")
	for i, sum := range sums {
		Store(sum, ReturnIndex(i))
	}
	VZEROUPPER()
	RET()
}

// tallyUTF8 counts the characters, and those of four bytes.
func tallyUTF8() {
	tally(utf8, func(units Op) [3]Op { return [3]Op{greater8(units, each8(0xBF)), atLeast8(units, 0xF0)} })
}

// tallyWide counts units up to U+7F, units up to U+7FF, and the units of
// characters past U+FFFF.
func tallyWide(f form) {
	tally(f, func(units Op) [3]Op {
		if f.unitSize == 2 {
			return [3]Op{atMost16(units, 0x7F), atMost16(units, 0x7FF), isSurrogate(units)}
		}
		return [3]Op{greater32(load(each32(0x80)), units), greater32(load(each32(0x800)), units),
			greater32(units, each32(0xFFFF))}
	})
}
