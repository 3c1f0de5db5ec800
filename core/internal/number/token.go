// Package number is what core's numeric packages share. It parses decimal numbers, one at a time (token.go) and in bulk
// (fill.go), and it bounds the size of an array (limits.go). round.go rounds correctly, special.go reads infinity, NaN
// and hexadecimal, and the kernel files hold the AVX2 version of the bulk parser.
package number

import (
	"encoding/binary"
	"math"
	"math/bits"
)

func isDigit(c byte) bool { return c-'0' <= 9 }

// maxDigits is how many decimal digits always fit in a uint64.
const maxDigits = 19

var (
	// Signs are looked up because a branch on them is mispredicted half the time.
	signLength = [256]uint8{'+': 1, '-': 1}
	signBit    = [256]uint8{'-': 1}

	integerPowers = [...]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
	exactPowers   = [...]float64{
		1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
	}
)

// Read returns the bit pattern and length of the number that s starts with.
// The pattern is a float32's if narrow, else a float64's.
func Read(s []byte, decimal byte, fortran, narrow bool) (pattern uint64, n int) {
	if len(s) == 0 {
		return 0, 0
	}
	start := int(signLength[s[0]])
	sign := uint64(signBit[s[0]]) << 63
	if narrow {
		sign >>= 32
	}

	// Whole parts are short and regular, which suits a plain loop.
	var mantissa uint64
	i := start
	for ; i < len(s) && isDigit(s[i]); i++ {
		mantissa = mantissa*10 + uint64(s[i]-'0')
	}
	whole, fraction := i-start, 0
	if i < len(s) && s[i] == decimal {
		i++
		for {
			value, count := leadingDigits(wordAt(s, i))
			mantissa = mantissa*integerPowers[count] + value
			i += count
			fraction += count
			if count < 8 {
				break
			}
		}
	}
	if whole+fraction == 0 {
		if pattern, n = readWord(s[start:], formatOf(narrow)); n == 0 {
			return 0, 0
		}
		return sign | pattern, start + n
	}

	digitsEnd := i
	exponent := -int64(fraction)
	if i < len(s) && s[i] > '9' {
		switch letter := s[i] | lowerCase; {
		case letter == 'e', letter == 'd' && fortran:
			written, length := readExponent(s[i:])
			exponent += written
			i += length
		case letter == 'x' && i == start+1 && mantissa == 0:
			if pattern, n = readHex(s[i+1:], decimal, formatOf(narrow)); n > 0 {
				return sign | pattern, i + 1 + n
			}
		}
	}

	if whole+fraction <= maxDigits {
		// This is Clinger's fast path: the mantissa and the power of ten are both exact, so the division rounds only
		// once.
		if narrow {
			if mantissa <= 1<<24 && uint64(-exponent) <= 10 {
				return sign | uint64(math.Float32bits(float32(int64(mantissa))/float32(exactPowers[-exponent]))), i
			}
		} else if mantissa <= 1<<53 && uint64(-exponent) <= 22 {
			return sign | math.Float64bits(float64(int64(mantissa))/exactPowers[-exponent]), i
		}
		if pattern, ok := eiselLemire(mantissa, exponent, formatOf(narrow)); ok {
			return sign | pattern, i
		}
	}
	return sign | roundDigits(s[start:digitsEnd], exponent, formatOf(narrow)), i
}

// wordAt returns the eight bytes from s[i] on, with zeros past the end.
func wordAt(s []byte, i int) (word uint64) {
	if i+8 <= len(s) {
		return binary.LittleEndian.Uint64(s[i:])
	}
	for j := len(s) - 1; j >= i; j-- {
		word = word<<8 | uint64(s[j])
	}
	return word
}

// leadingDigits returns the value and count of the digits that a little-endian
// word starts with, without branching.
func leadingDigits(word uint64) (value uint64, count int) {
	word ^= 0x3030303030303030
	count = bits.TrailingZeros64((word+0x7676767676767676|word)&0x8080808080808080) >> 3
	word <<= uint(64 - 8*count)
	// Each multiplication joins neighbours: into pairs, then fours, then all eight.
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, count
}

// readExponent reads the signed digits after the letter s[0]. The length
// includes the letter, and is 0 if there are no digits.
func readExponent(s []byte) (exponent int64, length int) {
	const saturated = 1 << 56 // more than the digits of any mantissa could offset
	if len(s) < 2 {
		return 0, 0
	}
	start := 1 + int(signLength[s[1]])
	i := start
	for ; i < len(s) && isDigit(s[i]); i++ {
		exponent = min(exponent*10+int64(s[i]-'0'), saturated)
	}
	if i == start {
		return 0, 0
	}
	if s[1] == '-' {
		exponent = -exponent
	}
	return exponent, i
}
