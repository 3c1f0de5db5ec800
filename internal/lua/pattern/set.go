package pattern

// set holds one bit for each byte.
type set [4]uint64

func (s *set) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s *set) addRange(low, high byte) {
	for b := int(low); b <= int(high); b++ {
		s[b>>6] |= 1 << (b & 63)
	}
}

func (s *set) addSet(other *set) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *set) without(other *set) set {
	return set{s[0] &^ other[0], s[1] &^ other[1], s[2] &^ other[2], s[3] &^ other[3]}
}

func (s *set) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

var (
	anyByte = set{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}
	// single[b] holds b alone; escaped[b] holds what b stands for after a "%".
	single, escaped = byteSets()
)

func byteSets() (single, escaped [256]set) {
	for b := range single {
		single[b].addRange(byte(b), byte(b))
	}
	escaped = single
	// The classes of the C locale, as the first and last byte of each range.
	for letter, ranges := range map[byte]string{
		'a': "AZaz", 'c': "\x00\x1f\x7f\x7f", 'd': "09", 'g': "!~", 'l': "az", 'p': "!/:@[`{~",
		's': "\t\r  ", 'u': "AZ", 'w': "09AZaz", 'x': "09AFaf", 'z': "\x00\x00",
	} {
		var class set
		for i := 0; i < len(ranges); i += 2 {
			class.addRange(ranges[i], ranges[i+1])
		}
		escaped[letter] = class
		class.invert()
		escaped[letter-'a'+'A'] = class
	}
	return single, escaped
}
