package node

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// This file gives the weights of https://unicode.org/reports/tr10/ for one language. They come from x/text, whose tables
// are those of Unicode 6.2 and put no script before another. So the primary weights of symbols, emoji and ideographs are
// replaced by their places in the orders that cldr/collation.cjs lists, and scripts are moved here.

// The high byte of a primary weight is its tier. Symbols and digits have tier 0, and the scripts that a language puts
// first have the next ones.
const (
	tierShift = 24
	lastTier  = 9 << tierShift
)

// firstIdeograph is the weight that x/text gives U+4E00 by default. All of its larger weights are made from code points.
const firstIdeograph = 0x14e00

// firstUnplaced is above the ranks of all listed ideographs. A weight from here on, whatever its tier, is that of a
// character that neither x/text nor the lists know.
const firstUnplaced = 0x20000

// numberStart has the rank just before that of zero.
const numberStart = "\ufdd0"

func isUnplaced(weight uint32) bool { return untiered(weight) >= firstUnplaced }
func untiered(weight uint32) uint32 { return weight & (1<<tierShift - 1) }

// alphabet belongs to one VM, since x/text's collator has state.
type alphabet struct {
	*orders
	collator *collate.Collator
	buffer   collate.Buffer
	// simple holds, in pages, the weight of each character that has just one whatever its neighbours are.
	simple [256]*[256]uint32
}

// orders is what all VMs share of a language.
type orders struct {
	// symbols and ideographs map the weights of x/text to ranks.
	symbols    map[uint32]uint32
	ideographs func() map[uint32]uint32
	// scripts has the bounds of each script that comes first, in pairs.
	scripts               []uint32
	zero, lastPunctuation uint32
	replacer              *strings.Replacer
}

var allOrders sync.Map

func newAlphabet(name string) *alphabet {
	known, ok := allOrders.Load(name)
	if !ok {
		known, _ = allOrders.LoadOrStore(name, readOrders(name))
	}
	return &alphabet{orders: known.(*orders), collator: collate.New(language.Make(name))}
}

func readOrders(name string) *orders {
	table, root := cldrTable("collation", name), &alphabet{collator: collate.New(language.Und)}
	o := &orders{
		replacer:   strings.NewReplacer(strings.Fields(table["replace"])...),
		symbols:    ranks(name, table["symbols"]),
		ideographs: sync.OnceValue(func() map[uint32]uint32 { return ranks(name, table["ideographs"]) }),
	}
	o.zero, o.lastPunctuation = o.symbols[root.single('0')], o.symbols[root.single([]rune(table["lastPunctuation"])[0])]
	for _, bound := range table["scripts"] {
		o.scripts = append(o.scripts, root.single(bound))
	}
	return o
}

func ranks(name, order string) map[uint32]uint32 {
	a, found := &alphabet{collator: collate.New(language.Make(name))}, make(map[uint32]uint32, len(order))
	rank, last, isRange := uint32(0), rune(0), false
	for _, r := range order {
		switch r {
		case 0:
			isRange = true
		case 1:
			rank--
		default:
			if !isRange {
				last = r - 1
			}
			for isRange = false; last < r; {
				last, rank = last+1, rank+1
				if weight := a.single(last); weight != 0 && found[weight] == 0 {
					found[weight] = rank
				}
			}
		}
	}
	return found
}

// weights holds the three levels of a text. There is a secondary weight of two bytes for each tertiary one.
type weights struct {
	primary             []uint32
	secondary, tertiary []byte
}

// split reads x/text's key for a text. The result is good until the buffer is reset.
func (a *alphabet) split(text string, primary []uint32) weights {
	key := a.collator.KeyFromString(&a.buffer, text)
	for key[0]|key[1] != 0 {
		weight, size := uint32(binary.BigEndian.Uint16(key)), 2
		if weight > 0x7fff {
			weight, size = weight&0x7fff<<8|uint32(key[2]), 3
		}
		primary, key = append(primary, weight), key[size:]
	}
	end := 2
	for key[end]|key[end+1] != 0 {
		end += 2
	}
	return weights{primary, key[2:end], key[end+2:]}
}

// single gives the primary weight that x/text has for a character, or 0 unless it has just one.
func (a *alphabet) single(r rune) uint32 {
	a.buffer.Reset()
	if primary := a.split(norm.NFD.String(string(r)), make([]uint32, 0, 4)).primary; len(primary) == 1 {
		return primary[0]
	}
	return 0
}

func (a *alphabet) corrected(weight uint32) uint32 {
	if rank := a.symbols[weight]; rank != 0 {
		return rank
	}
	if weight >= firstIdeograph {
		if rank := a.ideographs()[weight]; rank != 0 {
			weight = firstIdeograph + rank - 1
		}
	}
	for i := 0; i < len(a.scripts); i += 2 {
		if a.scripts[i] <= weight && weight < a.scripts[i+1] {
			return uint32(i/2+1)<<tierShift | weight
		}
	}
	return lastTier | weight
}

// notSimple is above all weights.
const notSimple = 1 << 31

// simpleWeight takes a code unit. A mark, a modifier letter, the dot of "l·", and the vowels that Thai and Lao write
// before their consonant can all join a neighbour, and a format character may be ignored.
func (a *alphabet) simpleWeight(unit uint16) uint32 {
	page := &a.simple[unit>>8]
	if *page == nil {
		*page = new([256]uint32)
	}
	known := &(*page)[unit&0xff]
	if *known == 0 {
		*known = notSimple
		r := rune(unit)
		joins := r == '·' || r == '\u0387' ||
			unicode.In(r, unicode.M, unicode.Lm, unicode.Cf, unicode.Cs, unicode.Logical_Order_Exception)
		r, _ = utf8.DecodeRuneInString(a.replacer.Replace(string(r))) // only accents can follow
		if weight := a.single(r); weight != 0 && !joins && !isUnplaced(a.corrected(weight)) {
			*known = a.corrected(weight)
		}
	}
	return *known
}

// digit gives the value of a weight, or -1 unless it is a digit's.
func (a *alphabet) digit(weight uint32) int {
	if weight-a.zero < 10 {
		return int(weight - a.zero)
	}
	return -1
}
