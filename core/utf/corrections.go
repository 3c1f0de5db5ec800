package utf

import (
	"slices"

	"golang.org/x/text/encoding/japanese"
)

// x/text has the tables of an earlier version of the web's Encoding Standard (https://encoding.spec.whatwg.org/). This
// file holds what iconv and Python do differently. A code is the bytes of one character as a big-endian number.

// block gives consecutive characters to a rectangle of two-byte codes, row by row. No code ends in 0x7F.
type block struct {
	first, last uint16
	start       rune
}

// jisSymbols are the symbols of JIS X 0208 that Windows and the web read as other characters.
var jisSymbols = [...]struct{ jis, windows rune }{
	{'\u301C', '\uFF5E'}, // wave dash, full-width tilde
	{'\u2016', '\u2225'}, // double vertical line, parallel to
	{'\u2212', '\uFF0D'}, // minus, full-width hyphen
	{'¢', '\uFFE0'}, {'£', '\uFFE1'}, {'¬', '\uFFE2'},
}

// otherReading returns the other reading of one of the jisSymbols, or 0. isJIS says which of the two r is.
func otherReading(r rune) (other rune, isJIS bool) {
	for _, symbol := range jisSymbols {
		switch r {
		case symbol.jis:
			return symbol.windows, true
		case symbol.windows:
			return symbol.jis, false
		}
	}
	return 0, false
}

// standIn returns a look-alike of a character that a Japanese encoding lacks, or else 0.
func (c *charset) standIn(r rune) rune {
	if !slices.Contains(japanese.All, c.codec) {
		return 0
	}
	switch r {
	case '¥': // iconv and Python write the code of a backslash, which would change what the text means
		return '￥'
	case '‾':
		return '￣'
	case '—':
		return '―'
	}
	other, _ := otherReading(r)
	return other
}

// asJIS corrects x/text's reading r of a code of any Japanese encoding. The symbols are all in the first two rows.
func asJIS(code []byte, r rune) rune {
	const tildeOfJIS0212 = "\x22\x37" // in ISO-2022-JP, where it is as long as a code of JIS X 0208
	if len(code) == 2 && code[0]&0x7F <= 0x22 && string(code) != tildeOfJIS0212 {
		if other, isJIS := otherReading(r); other != 0 && !isJIS {
			return other
		}
	}
	return r
}

// These functions rank the codes of a character that has several. The lowest rank is written.

// rankShiftJIS puts last NEC's copy of IBM's characters, which Windows reads and never writes.
func rankShiftJIS(code uint32) int { return count(code>>8 == 0xED || code>>8 == 0xEE) }

// rankEUCJP puts the rows of NEC and IBM after JIS X 0212.
func rankEUCJP(code uint32) int { return count(code>>8 == 0xAD || code>>8 >= 0xF9 && code>>8 <= 0xFC) }

// rankGB18030 puts last the euro sign of Windows, which GB 18030 itself lacks.
func rankGB18030(code uint32) int { return count(code == 0x80) }

// rankBig5 puts what Hong Kong and ETEN added after Big5 itself, and last the copies that iconv passes over.
func rankBig5(code uint32) int {
	switch code {
	case 0x8FCC, 0x92C8, 0x9644, 0x96ED, 0x9BEC, 0xC6CF, 0xC6D3, 0xC6D5, 0xA2CC, 0xA2CE:
		return 2
	}
	return count(code < 0xA140 || code >= 0xC6A1 && code < 0xC940 || code >= 0xF9DD)
}

// rankHKSCS differs from rankBig5 in taking ETEN's box lines, and the second code of each slash.
func rankHKSCS(code uint32) int {
	if code >= 0xA27E && code <= 0xA2A7 || code == 0xA1FE || code == 0xA240 {
		return 2
	}
	return rankBig5(code)
}

var (
	windows31JAdded = []block{{0xF040, 0xF9FC, 0xE000}}
	big5Added       = []block{{0xF9FE, 0xF9FE, '▓'}}
	eucKRAdded      = []block{{0xA2E8, 0xA2E8, 0x327E}}

	// The web has these symbols from code page 950.
	hkscsAdded = []block{
		{0xA145, 0xA145, '•'}, {0xA14E, 0xA14E, '､'}, {0xA1C2, 0xA1C2, '‾'}, {0xA1E3, 0xA1E3, '∼'}, {0xA1F2, 0xA1F2, '♁'},
		{0xA1F3, 0xA1F3, '☉'}, {0xA241, 0xA241, '／'}, {0xA242, 0xA242, '＼'}, {0xA244, 0xA244, '¥'}, {0xA246, 0xA247, '¢'},
	}

	// Every code of GB 18030 has a character. Those that GBK leaves free have private ones, but for a few.
	gb18030Added = []block{
		{0xAAA1, 0xAFFE, 0xE000}, {0xF8A1, 0xFEFE, 0xE234}, {0xA140, 0xA7A0, 0xE4C6}, {0xA2AB, 0xA2B0, 0xE766},
		{0xA2E4, 0xA2E4, 0xE76D}, {0xA2EF, 0xA2F0, 0xE76E}, {0xA2FD, 0xA2FE, 0xE770}, {0xA4F4, 0xA4FE, 0xE772},
		{0xA5F7, 0xA5FE, 0xE77D}, {0xA6B9, 0xA6C0, 0xE785}, {0xA6F6, 0xA6FE, 0xE797}, {0xA7C2, 0xA7D0, 0xE7A0},
		{0xA7F2, 0xA7FE, 0xE7AF}, {0xA896, 0xA8A0, 0xE7BC}, {0xA8C1, 0xA8C4, 0xE7C9}, {0xA8EA, 0xA8FE, 0xE7CD},
		{0xA958, 0xA958, 0xE7E2}, {0xA95B, 0xA95B, 0xE7E3}, {0xA95D, 0xA95F, 0xE7E4}, {0xA997, 0xA9A3, 0xE7F4},
		{0xA9F0, 0xA9FE, 0xE801}, {0xD7FA, 0xD7FE, 0xE810},

		{0xA6D9, 0xA6D9, 0xFE10}, {0xA6DA, 0xA6DA, 0xFE12}, {0xA6DB, 0xA6DB, 0xFE11}, {0xA6DC, 0xA6DF, 0xFE13},
		{0xA6EC, 0xA6ED, 0xFE17}, {0xA6F3, 0xA6F3, 0xFE19}, {0xA8BC, 0xA8BC, 0x1E3F}, {0xFE59, 0xFE59, 0x9FB4},
		{0xFE61, 0xFE61, 0x9FB5}, {0xFE66, 0xFE67, 0x9FB6}, {0xFE6D, 0xFE6D, 0x9FB8}, {0xFE7E, 0xFE7E, 0x9FB9},
		{0xFE90, 0xFE90, 0x9FBA}, {0xFEA0, 0xFEA0, 0x9FBB},

		{0xFE51, 0xFE51, 0x20087}, {0xFE52, 0xFE52, 0x20089}, {0xFE53, 0xFE53, 0x200CC}, {0xFE6C, 0xFE6C, 0x215D7},
		{0xFE76, 0xFE76, 0x2298F}, {0xFE91, 0xFE91, 0x241FE},
	}
	gb18030OfTheWeb = slices.Concat(gb18030Added, []block{
		{0xA3A0, 0xA3A0, 0x3000}, {0xFE51, 0xFE53, 0xE816}, {0xFE6C, 0xFE6C, 0xE831}, {0xFE76, 0xFE76, 0xE83B},
		{0xFE91, 0xFE91, 0xE855},
	})
)

// GB 18030 swapped the codes of these two characters in 2005. x/text has the first at the code of four bytes.
const mWithAcute, swappedWithM = '\u1E3F', '\uE7C7'

// koi8U is the code page of iconv and Python. x/text's has two Belarusian letters where this has box lines.
type koi8U struct{ codePage }

func (k koi8U) DecodeByte(b byte) rune {
	switch b {
	case 0xAE:
		return '╝'
	case 0xBE:
		return '╬'
	}
	return k.codePage.DecodeByte(b)
}

func (k koi8U) EncodeRune(r rune) (b byte, ok bool) {
	switch r {
	case '╝':
		return 0xAE, true
	case '╬':
		return 0xBE, true
	}
	b, ok = k.codePage.EncodeRune(r)
	return b, ok && k.DecodeByte(b) == r
}
