package utf

import "unicode/utf8"

// ISO-2022-JP has the Roman set of JIS X 0201, which is ASCII except for two characters. x/text reads it as ASCII, and
// never writes it.
const (
	toRoman = "\x1b(J"
	toASCII = "\x1b(B"
	toKanji = "\x1b$B"
)

// asRoman returns the character that the Roman set has where ASCII has r.
func asRoman(r rune) rune {
	switch r {
	case '\\':
		return '¥'
	case '~':
		return '‾'
	}
	return r
}

// putStateful appends r in HZ or ISO-2022-JP. Even a refusal may write an escape sequence, and changes the state to
// match.
func (e *encoder) putStateful(dst []byte, r rune) (out []byte, ok bool) {
	m, set := e.multi, e.enc.charset()
	switch {
	case r > 0x301C && r < 0xFF0D: // kana and kanji need no care
	case !set.iso2022:
		if r == '~' { // only HZ's ASCII mode has it
			dst = e.finish(dst)
		}
	case r == 0x1B: // it would be read back as a change of state
		return dst, false
	case r == '¥':
		return m.putRoman(dst, '\\'), true
	case r == '‾':
		return m.putRoman(dst, '~'), true
	case m.roman && r > ' ' && r < utf8.RuneSelf && asRoman(r) == r: // iconv too stays in the set for these
		return append(dst, byte(r)), true
	case set.jis && r >= utf8.RuneSelf:
		if other, isJIS := otherReading(r); isJIS {
			r = other
		} else if other != 0 {
			return dst, false
		}
	}
	written, ok := m.encode(r)
	if len(written) >= len(toASCII) && written[0] == 0x1B {
		m.set = setAfter(written[:len(toASCII)])
	}
	if m.roman && len(written) > 0 {
		m.roman = false
		if written[0] != 0x1B {
			dst = append(dst, toASCII...)
		}
	}
	return append(dst, written...), ok
}

// putRoman leaves x/text's encoder in its ASCII state, which then stands for the Roman set.
func (m *multibyte) putRoman(dst []byte, b byte) []byte {
	if !m.roman {
		m.Reset()
		dst, m.set, m.roman = append(dst, toRoman...), asciiSet, true
	}
	return append(dst, b)
}

// finish returns a stateful encoding to its first state.
func (e *encoder) finish(dst []byte) []byte {
	if !e.enc.Stateful() {
		return dst
	}
	// Encoding a space, which is then dropped, makes x/text's encoder return to ASCII. In HZ, ending the input does
	// not.
	dst, _ = e.putStateful(dst, ' ')
	return dst[:len(dst)-1]
}
