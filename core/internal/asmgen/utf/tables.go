package main

import (
	"bytes"
	"encoding/binary"
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var declared = map[string]Mem{}

// static declares read-only data, once for each name.
func static(name string, data []byte) Mem {
	if _, ok := declared[name]; !ok {
		declared[name] = GLOBL(name, RODATA|NOPTR)
		for i := 0; i < len(data); i += 8 {
			DATA(i, U64(binary.LittleEndian.Uint64(data[i:])))
		}
	}
	return declared[name]
}

func bothHalves(name string, half [16]byte) Mem { return static(name, bytes.Repeat(half[:], 2)) }

func each8(v uint8) Mem   { return each16(uint16(v) * 0x0101) }
func each16(v uint16) Mem { return each32(uint32(v) * 0x00010001) }
func each32(v uint32) Mem {
	return static(fmt.Sprintf("each%08X", v), bytes.Repeat(binary.LittleEndian.AppendUint32(nil, v), 8))
}

// packing is a table of 256 shuffles, each of which moves the wanted bytes of 16
// to the front. Its index holds a code for each lane, and a lane keeps the bytes
// that its code lists.
type packing struct {
	name     string
	laneSize int
	kept     [][]byte
}

var (
	keptUnits  = packing{"keptUnits", 2, [][]byte{{}, {0, 1}}}
	oneOrTwo   = packing{"oneOrTwo", 2, [][]byte{{0}, {0, 1}}}
	oneToThree = packing{"oneToThree", 4, [][]byte{0b00: {0}, 0b01: {0, 1}, 0b11: {2, 0, 1}}}
	oneToFour  = packing{"oneToFour", 4, [][]byte{{3}, {2, 3}, {1, 2, 3}, {0, 1, 2, 3}}}
)

func (p packing) lanes() int { return 16 / p.laneSize }

// address loads the table's address into a register.
func (p packing) address() reg.GPVirtual {
	data := make([]byte, 256*16)
	for index := range 256 {
		row, codes := data[index*16:][:0], index
		for lane := range p.lanes() {
			for _, b := range p.kept[codes%len(p.kept)] {
				row = append(row, byte(lane*p.laneSize)+b)
			}
			codes /= len(p.kept)
		}
	}
	r := GP64()
	LEAQ(static(p.name, data), r)
	return r
}

// packer emits the code that uses a packing.
type packer struct {
	packing
	table reg.GPVirtual
	out   cursor
}

func (k kernel) packer(p packing) packer { return packer{p, p.address(), k.out} }

// row returns the offset of the shuffle that one byte of codes selects.
func row(codes reg.GPVirtual, byteIndex int) reg.GPVirtual {
	r := GP64()
	RORXL(U8((8*byteIndex+28)%32), codes.As32(), r.As32())
	ANDL(U32(0xFF0), r.As32())
	return r
}

// shuffles loads a row for each half of a vector.
func (p packer) shuffles(low, high reg.GPVirtual) Op {
	r := YMM()
	VMOVDQU(Mem{Base: p.table, Index: low, Scale: 1}, r.AsX())
	VINSERTI128(U8(1), Mem{Base: p.table, Index: high, Scale: 1}, r, r)
	return r
}

// skip advances the output by scale bytes for each set bit. It overwrites the register bits.
func (p packer) skip(bits reg.GPVirtual, scale int) {
	POPCNTL(bits.As32(), bits.As32())
	LEAQ(Mem{Base: p.out.at, Index: bits, Scale: uint8(scale)}, p.out.at)
}

// write packs one vector, with codes as topBits16 lays them out, or two that
// were zipped, with a byte of codes for each quarter. It stores 16 bytes a piece.
func (p packer) write(codes reg.GPVirtual, vectors ...Op) {
	count := len(vectors)
	rows, packed := make([]reg.GPVirtual, 2*count), make([]Op, count)
	for i, v := range vectors {
		rows[i], rows[i+count] = row(codes, i), row(codes, i+2)
		packed[i] = shuffle(v, p.shuffles(rows[i], rows[i+count]))
	}
	least, step := len(p.kept[0])*p.lanes(), len(p.kept[1])-len(p.kept[0])
	for i, bits := range rows {
		if i < count {
			VMOVDQU(lowHalf(packed[i]), p.out.mem(i*least))
		} else {
			VEXTRACTI128(U8(1), packed[i-count], p.out.mem(i*least))
		}
		if len(p.kept) > 2 && p.kept[2] != nil { // the upper bit of a code then counts twice
			upper := GP64()
			MOVL(bits.As32(), upper.As32())
			ANDL(U32(0xAA0), upper.As32())
			p.skip(upper, step)
		}
		p.skip(bits, step)
	}
	if least > 0 {
		p.out.advance(len(rows) * least)
	}
}

// write32 is write for keptUnits, with each unit extended to UTF-32. Its upper
// 16 bits come from tops, or are zero if that is nil. It stores 32 bytes a piece.
func (p packer) write32(to form, codes reg.GPVirtual, bottoms, tops []Op) {
	count := len(bottoms)
	rows, packed := make([]reg.GPVirtual, 2*count), make([][]Op, count)
	for i := range bottoms {
		rows[i], rows[i+count] = row(codes, i), row(codes, i+2)
		order := p.shuffles(rows[i], rows[i+count])
		if packed[i] = []Op{shuffle(bottoms[i], order)}; tops != nil {
			packed[i] = append(packed[i], shuffle(tops[i], order))
		}
	}
	for i, bits := range rows {
		half := lowHalf
		if i >= count {
			half = highHalf
		}
		units := extend16To32(half(packed[i%count][0]))
		if tops != nil {
			units = or(units, left32(extend16To32(half(packed[i%count][1])), 16))
		}
		VMOVDQU(to.reorder(units), p.out.mem(0))
		p.skip(bits, 4)
	}
}
