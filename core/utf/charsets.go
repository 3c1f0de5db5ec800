package utf

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// charset is a legacy encoding. The list is our own because x/text's indexes
// either follow browsers, where latin1 is windows-1252, or lack names like cp1252.
type charset struct {
	name, aliases string
	codec         encoding.Encoding
	stateful      bool
	sevenBit      bool   // only the lower half of the codec's table counts
	replacement   string // how the encoding spells a genuine U+FFFD, if it can
}

func (e Encoding) charset() *charset { return &charsets[e-firstLegacy] }

var charsets = [...]charset{
	{name: "ascii", aliases: "us-ascii ansi_x3.4-1968", codec: charmap.ISO8859_1, sevenBit: true},
	{name: "iso-8859-1", aliases: "latin1 l1", codec: charmap.ISO8859_1},
	{name: "iso-8859-2", aliases: "latin2", codec: charmap.ISO8859_2},
	{name: "iso-8859-3", aliases: "latin3", codec: charmap.ISO8859_3},
	{name: "iso-8859-4", aliases: "latin4", codec: charmap.ISO8859_4},
	{name: "iso-8859-5", aliases: "cyrillic", codec: charmap.ISO8859_5},
	{name: "iso-8859-6", aliases: "arabic", codec: charmap.ISO8859_6},
	{name: "iso-8859-7", aliases: "greek", codec: charmap.ISO8859_7},
	{name: "iso-8859-8", aliases: "hebrew iso-8859-8-i", codec: charmap.ISO8859_8},
	{name: "iso-8859-9", aliases: "latin5", codec: charmap.ISO8859_9},
	{name: "iso-8859-10", aliases: "latin6", codec: charmap.ISO8859_10},
	{name: "iso-8859-13", aliases: "latin7", codec: charmap.ISO8859_13},
	{name: "iso-8859-14", aliases: "latin8", codec: charmap.ISO8859_14},
	{name: "iso-8859-15", aliases: "latin9", codec: charmap.ISO8859_15},
	{name: "iso-8859-16", aliases: "latin10", codec: charmap.ISO8859_16},
	{name: "windows-874", aliases: "cp874 win874", codec: charmap.Windows874},
	{name: "windows-1250", aliases: "cp1250 win1250", codec: charmap.Windows1250},
	{name: "windows-1251", aliases: "cp1251 win1251", codec: charmap.Windows1251},
	{name: "windows-1252", aliases: "cp1252 win1252", codec: charmap.Windows1252},
	{name: "windows-1253", aliases: "cp1253 win1253", codec: charmap.Windows1253},
	{name: "windows-1254", aliases: "cp1254 win1254", codec: charmap.Windows1254},
	{name: "windows-1255", aliases: "cp1255 win1255", codec: charmap.Windows1255},
	{name: "windows-1256", aliases: "cp1256 win1256", codec: charmap.Windows1256},
	{name: "windows-1257", aliases: "cp1257 win1257", codec: charmap.Windows1257},
	{name: "windows-1258", aliases: "cp1258 win1258", codec: charmap.Windows1258},
	{name: "ibm037", aliases: "cp037", codec: charmap.CodePage037},
	{name: "ibm437", aliases: "cp437", codec: charmap.CodePage437},
	{name: "ibm850", aliases: "cp850", codec: charmap.CodePage850},
	{name: "ibm852", aliases: "cp852", codec: charmap.CodePage852},
	{name: "ibm855", aliases: "cp855", codec: charmap.CodePage855},
	{name: "ibm858", aliases: "cp858", codec: charmap.CodePage858},
	{name: "ibm860", aliases: "cp860", codec: charmap.CodePage860},
	{name: "ibm862", aliases: "cp862", codec: charmap.CodePage862},
	{name: "ibm863", aliases: "cp863", codec: charmap.CodePage863},
	{name: "ibm865", aliases: "cp865", codec: charmap.CodePage865},
	{name: "ibm866", aliases: "cp866", codec: charmap.CodePage866},
	{name: "ibm1047", aliases: "cp1047", codec: charmap.CodePage1047},
	{name: "ibm1140", aliases: "cp1140", codec: charmap.CodePage1140},
	{name: "koi8-r", aliases: "koi8", codec: charmap.KOI8R},
	{name: "koi8-u", aliases: "cp21866", codec: charmap.KOI8U},
	{name: "macintosh", aliases: "mac mac-roman", codec: charmap.Macintosh},
	{name: "x-mac-cyrillic", aliases: "mac-cyrillic", codec: charmap.MacintoshCyrillic},
	{name: "shift_jis", aliases: "sjis cp932 ms932 windows-31j", codec: japanese.ShiftJIS},
	{name: "euc-jp", aliases: "ujis", codec: japanese.EUCJP},
	{name: "iso-2022-jp", aliases: "csiso2022jp", codec: japanese.ISO2022JP, stateful: true},
	{name: "euc-kr", aliases: "cp949 windows-949 uhc ks_c_5601-1987", codec: korean.EUCKR},
	{name: "gbk", aliases: "cp936 windows-936 gb2312 euc-cn", codec: simplifiedchinese.GBK},
	{name: "gb18030", aliases: "cp54936", codec: simplifiedchinese.GB18030, replacement: "\x84\x31\xA4\x37"},
	{name: "hz-gb-2312", aliases: "hz", codec: simplifiedchinese.HZGB2312, stateful: true},
	{name: "big5", aliases: "cp950 big5-hkscs", codec: traditionalchinese.Big5},
}

// hasControl reports whether b is one of the C1 controls, which every part of
// ISO 8859 has and x/text leaves out of most.
func (c *charset) hasControl(b byte) bool {
	return b >= 0x80 && b < 0xA0 && strings.HasPrefix(c.name, "iso-8859-")
}
