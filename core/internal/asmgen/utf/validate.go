package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// nibbles is a set of the values 0 to 15.
type nibbles uint16

func span(first, last int) nibbles { return nibbles(1<<(last+1) - 1<<first) }
func only(value int) nibbles       { return span(value, value) }

var (
	anything     = span(0, 15)
	ascii        = span(0, 7)
	continuation = span(8, 11)
	lead         = span(12, 15)
)

// badPairs gives a bit to each way in which two adjacent bytes can be wrong, told
// by the first one's high and low nibbles and the second one's high nibble.
var badPairs = [8][3]nibbles{
	{lead, anything, ascii | lead},              // cut short
	{ascii, anything, continuation},             // continuing nothing
	{only(0xC), span(0, 1), continuation},       // overlong, of two bytes
	{only(0xE), only(0), span(8, 9)},            // overlong, of three
	{only(0xE), only(0xD), span(0xA, 0xB)},      // a surrogate
	{only(0xF), span(4, 15), span(9, 0xB)},      // past U+10FFFF
	{only(0xF), only(0) | span(5, 15), only(8)}, // overlong, of four, or past U+10FFFF
	{continuation, anything, continuation},      // right only in a third or fourth byte
}

// checker holds badPairs in registers, as a table for each nibble.
type checker [3]Op

func newChecker() (c checker) {
	for i, name := range []string{"firstHigh", "firstLow", "secondHigh"} {
		var table [16]byte
		for bit, pair := range badPairs {
			for value := range table {
				table[value] |= byte(pair[i]>>value&1) << bit
			}
		}
		c[i] = load(bothHalves(name, table))
	}
	return c
}

// window holds 32 bytes of UTF-8 and then, in the same lanes, the bytes that lie one, two and three positions before
// them.
type window [4]Op

func newWindow() window { return window{YMM(), YMM(), YMM(), YMM()} }

// loadFirst puts zeros before the input.
func (w window) loadFirst(in cursor) {
	VMOVDQU(in.mem(0), w[0])
	zero := load(each8(0))
	for back := uint8(1); back < 4; back++ {
		lookBack(w[back], w[0], zero, back)
	}
}

func (w window) load(in cursor, offset int, distances ...int) {
	for _, back := range distances {
		VMOVDQU(in.mem(offset-back), w[back])
	}
}

// errors is zero if each byte may follow those before it. lowNibble is each8(0x0F).
func (c checker) errors(w window, lowNibble Op) Op {
	found := and(shuffle(c[0], and(right16(w[1], 4), lowNibble)), shuffle(c[1], and(w[1], lowNibble)))
	found = and(found, shuffle(c[2], and(right16(w[0], 4), lowNibble)))
	thirdOrFourth := and(or(atLeast8(w[2], 0xE0), atLeast8(w[3], 0xF0)), each8(0x80))
	return xor(found, thirdOrFourth)
}

func validateUTF8() {
	TEXT("check8", NOSPLIT, "func(src []byte) (read int)")
	Pragma("noescape")
	in, check, lowNibble := newCursor("src"), newChecker(), load(each8(0x0F))
	first, second := newWindow(), newWindow()
	in.need(32, "done")
	first.loadFirst(in)
	jump("single")

	Label("ascii")
	in.advance(64)
	in.need(64, "tail")
	first.load(in, 0, 0)
	second.load(in, 32, 0)
	jumpUnlessAnyTop(or(first[0], second[0]), "ascii")
	first.load(in, 0, 1)

	Label("mixed")
	first.load(in, 0, 2, 3)
	second.load(in, 32, 1, 2, 3)
	found := or(check.errors(first, lowNibble), check.errors(second, lowNibble))
	jumpIfAny(found, found, "done")
	in.advance(64)

	Label("next")
	in.need(64, "tail")
	first.load(in, 0, 0, 1)
	second.load(in, 32, 0)
	// The byte before counts too: unless it is ASCII, a character may be unfinished.
	jumpIfAnyTop(or(first[0], first[1], second[0]), "mixed")
	jump("ascii")

	Label("tail")
	in.need(32, "done")
	first.load(in, 0, 0, 1, 2, 3)
	Label("single")
	found = check.errors(first, lowNibble)
	jumpIfAny(found, found, "done")
	in.advance(32)
	jump("next")

	Label("done")
	in.report("read")
	VZEROUPPER()
	RET()
}
