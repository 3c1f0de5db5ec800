package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// widen converts UTF-8. Each byte is decoded as if it ended a character, and
// the units of those that do not are then dropped.
func widen(k kernel) {
	check, lowNibble, pack := newChecker(), Op(each8(0x0F)), k.packer(keptUnits)
	if k.to.unitSize == 2 { // UTF-32 has no register to spare
		lowNibble = load(lowNibble)
	}
	w, room := newWindow(), 32*k.to.unitSize
	k.need(32, room)
	w.loadFirst(k.in)
	jump("decode")

	Label("ascii")
	extend := extend8To16
	if k.to.unitSize == 4 {
		extend = extend8To32
	}
	for offset := 0; offset < room; offset += 32 {
		k.store(extend(k.in.mem(offset/k.to.unitSize)), offset)
	}
	k.in.advance(32)
	k.out.advance(room)
	k.need(32, room)
	w.load(k.in, 0, 0)
	jumpUnlessAnyTop(w[0], "ascii")
	w.load(k.in, 0, 1)

	Label("mixed")
	w.load(k.in, 0, 2, 3)
	Label("decode")
	found := check.errors(w, lowNibble)
	jumpIfAny(found, found, "done")
	d := decode(w, lowNibble)
	jumpIfAnyTop(or(d.thirdOfFour, d.fourth), "astral")
	units := zip8(d.low, or(d.middle, left16(d.leadOfThree, 4)))
	if codes := inverted(topBits(d.unfinished)); k.to.unitSize == 2 {
		pack.write(codes, k.to.reorder(units[0]), k.to.reorder(units[1]))
	} else {
		pack.write32(k.to, codes, units, nil)
	}

	Label("next")
	k.in.advance(32)
	k.need(32, room)
	w.load(k.in, 0, 0, 1)
	// The byte before counts too: unless it is ASCII, a character may be unfinished.
	jumpIfAnyTop(or(w[0], w[1]), "mixed")
	jump("ascii")

	Label("astral")
	if k.to.unitSize == 2 {
		d.writeSurrogates(k.to, pack, lowNibble)
	} else {
		d.writeAstral(k.to, pack, w)
	}
	jump("next")
	k.finish()
}

// decoded describes, for each byte, the character that would end there.
type decoded struct {
	low         Op // bits 0 to 7
	middle      Op // bits 8 to 11
	leadOfThree Op // bits 12 to 15; a lead of four bytes adds 0x10

	// These are told by the top bit.
	unfinished          Op // a lead, or the second of three or four bytes
	thirdOfFour, fourth Op
}

func decode(w window, lowNibble Op) decoded {
	joined := or(and(w[0], each8(0x3F)), and(left16(w[1], 6), each8(0xC0)))
	return decoded{
		low:         choose(w[0], joined, w[0]),
		middle:      and(and(right16(w[1], 2), lowNibble), whereTop8(w[0])),
		leadOfThree: excess8(w[2], each8(0xE0)),
		unfinished:  or(atLeast8(w[0], 0xC0), atLeast8(w[1], 0xE0)),
		thirdOfFour: atLeast8(w[2], 0xF0),
		fourth:      atLeast8(w[3], 0xF0),
	}
}

// writeSurrogates has the third of four bytes give the high surrogate, and the
// fourth the low one.
func (d decoded) writeSurrogates(to form, pack packer, lowNibble Op) {
	high := or(d.middle, left16(and(d.leadOfThree, lowNibble), 4), and(whereTop8(d.fourth), each8(0xDC)))
	units, isHigh := zip8(d.low, high), zip8(d.thirdOfFour, d.thirdOfFour)
	for i, u := range units {
		units[i] = to.reorder(choose(isHigh[i], add16(right16(u, 4), each16(0xD7C0)), u))
	}
	pack.write(inverted(topBits(d.unfinished)), units...)
}

func (d decoded) writeAstral(to form, pack packer, w window) {
	codes := inverted(topBits(or(d.unfinished, d.thirdOfFour)))
	high := or(d.middle, and(left16(choose(d.fourth, w[2], d.leadOfThree), 4), each8(0xF0)))
	plane := or(left16(and(w[3], each8(7)), 2), and(right16(w[2], 4), each8(3)))
	pack.write32(to, codes, zip8(d.low, high), zip8(and(plane, whereTop8(d.fourth)), load(each8(0))))
}
