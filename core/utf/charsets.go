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
	note          string
	table         codePage          // for a single-byte encoding
	codec         encoding.Encoding // for any other
	stateful      bool
	sevenBit      bool   // only the lower half of the table counts
	replacement   string // how the encoding spells a genuine U+FFFD, if it can

	// The rest are corrections to x/text.
	added   []block               // codes that it lacks or reads otherwise
	rank    func(code uint32) int // chooses among the codes of one character; nil takes the lowest
	jis     bool                  // the jisSymbols are read as JIS has them
	jis0212 bool                  // there are codes of three bytes
	iso2022 bool
	sibling string // a closely related encoding, which an error suggests for a character that only it has
}

func (e Encoding) charset() *charset { return &charsets[e-firstLegacy] }

var charsets = [...]charset{
	{
		name: "ascii", table: charmap.ISO8859_1, sevenBit: true,
		aliases: "us-ascii ansi_x3.4-1968 us cp367 cp20127 646 iso646-us ansi_x3.4-1986 csascii",
	},
	{
		name: "iso-8859-1", table: charmap.ISO8859_1,
		aliases: "latin1 l1 latin cp819 cp28591 8859-1 iso_8859-1:1987 iso-ir-100 csisolatin1",
	},
	{name: "iso-8859-2", aliases: "latin2 l2 cp28592 iso_8859-2:1987 csisolatin2", table: charmap.ISO8859_2},
	{name: "iso-8859-3", aliases: "latin3 l3 cp28593 csisolatin3", table: charmap.ISO8859_3},
	{name: "iso-8859-4", aliases: "latin4 l4 cp28594 csisolatin4", table: charmap.ISO8859_4},
	{name: "iso-8859-5", aliases: "cyrillic cp28595 csisolatincyrillic", table: charmap.ISO8859_5},
	{name: "iso-8859-6", aliases: "arabic cp28596 asmo-708 ecma-114", table: charmap.ISO8859_6},
	{name: "iso-8859-7", aliases: "greek greek8 cp28597 elot_928 ecma-118", table: charmap.ISO8859_7},
	{name: "iso-8859-8", aliases: "hebrew iso-8859-8-i cp28598 cp38598", table: charmap.ISO8859_8},
	{name: "iso-8859-9", aliases: "latin5 l5 cp28599 csisolatin5", table: charmap.ISO8859_9},
	{name: "iso-8859-10", aliases: "latin6 l6 csisolatin6", table: charmap.ISO8859_10},
	{name: "iso-8859-13", aliases: "latin7 l7 cp28603", table: charmap.ISO8859_13},
	{name: "iso-8859-14", aliases: "latin8 l8 iso-celtic", table: charmap.ISO8859_14},
	{name: "iso-8859-15", aliases: "latin9 l9 latin0 cp28605", table: charmap.ISO8859_15},
	{name: "iso-8859-16", aliases: "latin10 l10", table: charmap.ISO8859_16},
	{name: "windows-874", aliases: "cp874", table: charmap.Windows874},
	{name: "windows-1250", aliases: "cp1250 ms-ee", table: charmap.Windows1250},
	{name: "windows-1251", aliases: "cp1251 ms-cyrl", table: charmap.Windows1251},
	{name: "windows-1252", aliases: "cp1252 ms-ansi", table: charmap.Windows1252},
	{name: "windows-1253", aliases: "cp1253 ms-greek", table: charmap.Windows1253},
	{name: "windows-1254", aliases: "cp1254 ms-turk", table: charmap.Windows1254},
	{name: "windows-1255", aliases: "cp1255 ms-hebr", table: charmap.Windows1255},
	{name: "windows-1256", aliases: "cp1256 ms-arab", table: charmap.Windows1256},
	{name: "windows-1257", aliases: "cp1257 winbaltrim", table: charmap.Windows1257},
	{name: "windows-1258", aliases: "cp1258", table: charmap.Windows1258},
	{name: "ibm037", aliases: "cp037 ebcdic-cp-us", table: charmap.CodePage037},
	{name: "ibm437", aliases: "cp437", table: charmap.CodePage437},
	{name: "ibm850", aliases: "cp850", table: charmap.CodePage850},
	{name: "ibm852", aliases: "cp852", table: charmap.CodePage852},
	{name: "ibm855", aliases: "cp855", table: charmap.CodePage855},
	{name: "ibm858", aliases: "cp858", table: charmap.CodePage858},
	{name: "ibm860", aliases: "cp860", table: charmap.CodePage860},
	{name: "ibm862", aliases: "cp862", table: charmap.CodePage862},
	{name: "ibm863", aliases: "cp863", table: charmap.CodePage863},
	{name: "ibm865", aliases: "cp865", table: charmap.CodePage865},
	{name: "ibm866", aliases: "cp866", table: charmap.CodePage866},
	{name: "ibm1047", aliases: "cp1047", table: charmap.CodePage1047},
	{name: "ibm1140", aliases: "cp1140", table: charmap.CodePage1140},
	{name: "koi8-r", aliases: "koi8 cp20866 cskoi8r", table: charmap.KOI8R},
	{name: "koi8-u", table: koi8U{charmap.KOI8U}, sibling: "cp21866"},
	{name: "macintosh", aliases: "mac mac-roman x-mac-roman cp10000 csmacintosh", table: charmap.Macintosh},
	{name: "x-mac-cyrillic", aliases: "mac-cyrillic cp10007", table: charmap.MacintoshCyrillic},
	{
		name: "shift_jis", codec: japanese.ShiftJIS, jis: true, sibling: "windows-31j", rank: rankShiftJIS,
		aliases: "sjis ms_kanji x-sjis csshiftjis",
		note:    "with the NEC and IBM characters",
	},
	{
		name: "euc-jp", codec: japanese.EUCJP, jis: true, jis0212: true, sibling: "cp51932", rank: rankEUCJP,
		aliases: "ujis x-euc-jp",
		note:    "with the NEC and IBM characters",
	},
	{
		name: "iso-2022-jp", codec: japanese.ISO2022JP, stateful: true, iso2022: true, jis: true, sibling: "cp50221",
		aliases: "csiso2022jp",
		note:    "with the NEC and IBM characters, and half-width katakana",
	},
	{
		name: "euc-kr", codec: korean.EUCKR, added: eucKRAdded,
		aliases: "ks_c_5601-1987 korean ksc5601 ksx1001 cp51949 cseuckr",
		note:    "with all the syllables of windows-949",
	},
	{
		name: "gbk", codec: simplifiedchinese.GBK, sibling: "gb18030",
		aliases: "cp936 windows-936 gb2312 euc-cn x-gbk chinese gb2312-80 csgb2312",
		note:    "the web's superset of GB 2312",
	},
	{
		name: "gb18030", codec: simplifiedchinese.GB18030, replacement: "\x84\x31\xA4\x37",
		added: gb18030Added, rank: rankGB18030,
		aliases: "cp54936 gb18030-2000",
	},
	{name: "hz-gb-2312", aliases: "hz hz-gb cp52936", codec: simplifiedchinese.HZGB2312, stateful: true},
	{
		name: "big5", codec: traditionalchinese.Big5, rank: rankBig5, added: big5Added, sibling: "big5-hkscs",
		aliases: "cp950 big5-tw big-five cn-big5 csbig5",
		note:    "with the Hong Kong characters",
	},
	{name: "ibm720", aliases: "cp720", table: &dosArabic},
	{name: "ibm737", aliases: "cp737", table: &dosGreek},
	{name: "ibm775", aliases: "cp775", table: &dosBaltic},
	{name: "ibm857", aliases: "cp857", table: &dosTurkish},
	{name: "ibm861", aliases: "cp861", table: &dosIcelandic},
	{name: "ibm869", aliases: "cp869", table: &dosModernGreek},
	{name: "iso-8859-11", aliases: "thai tis-620", table: &isoThai},
	{
		name: "windows-31j", codec: japanese.ShiftJIS, sibling: "shift_jis",
		added: windows31JAdded, rank: rankShiftJIS,
		aliases: "cp932 ms932 sjis-win",
		note:    "shift_jis as Windows and the web read it",
	},
	{
		name: "cp51932", codec: japanese.EUCJP, jis0212: true, sibling: "euc-jp",
		note: "euc-jp as Windows and the web read it",
	},
	{
		name: "cp50221", codec: japanese.ISO2022JP, stateful: true, iso2022: true, sibling: "iso-2022-jp",
		note: "iso-2022-jp as Windows and the web read it",
	},
	{name: "windows-949", aliases: "cp949 uhc", codec: korean.EUCKR, note: "euc-kr as Windows and the web read it"},
	{
		name: "big5-hkscs", codec: traditionalchinese.Big5, rank: rankHKSCS, added: hkscsAdded, sibling: "big5",
		aliases: "hkscs",
	},
	{
		name: "big5-web", codec: traditionalchinese.Big5, rank: rankBig5,
		note: "big5 as the web reads it, which differs in one code",
	},
	{name: "cp21866", table: charmap.KOI8U, note: "koi8-u as the web reads it, with two Belarusian letters"},
	{
		name: "gb18030-web", codec: simplifiedchinese.GB18030, replacement: "\x84\x31\xA4\x37",
		added: gb18030OfTheWeb, rank: rankGB18030,
		note: "gb18030 as the web reads it, which differs in seven codes",
	},
}

// hasControl reports whether b is one of the C1 controls, which every part of
// ISO 8859 has and x/text leaves out of most.
func (c *charset) hasControl(b byte) bool {
	return b >= 0x80 && b < 0xA0 && strings.HasPrefix(c.name, "iso-8859-")
}
