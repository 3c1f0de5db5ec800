package number

import (
	"math"
	"math/bits"
	"strconv"
)

// lowerCase is the bit that makes an ASCII letter small.
const lowerCase = 0x20

// digitValue returns c's value in base 36, or 36 if it has none.
func digitValue(c byte) uint64 {
	switch letter := c | lowerCase; {
	case isDigit(c):
		return uint64(c - '0')
	case 'a' <= letter && letter <= 'z':
		return uint64(letter-'a') + 10
	}
	return 36
}

func startsWithWord(s []byte, word string) bool {
	if len(s) < len(word) {
		return false
	}
	for i := range len(word) {
		if s[i]|lowerCase != word[i] {
			return false
		}
	}
	return true
}

// readWord reads inf, infinity, nan or nan(payload), in any case.
func readWord(s []byte, f *binaryFormat) (pattern uint64, n int) {
	switch {
	case startsWithWord(s, "infinity"):
		return f.infinity, len("infinity")
	case startsWithWord(s, "inf"):
		return f.infinity, len("inf")
	case !startsWithWord(s, "nan"):
		return 0, 0
	}
	quiet := uint64(1) << (f.fractionBits - 1)
	pattern, n = f.infinity|quiet, len("nan")
	if n == len(s) || s[n] != '(' {
		return pattern, n
	}
	end := n + 1
	for end < len(s) && (digitValue(s[end]) < 36 || s[end] == '_') {
		end++
	}
	if end == len(s) || s[end] != ')' {
		return pattern, n
	}
	return pattern | nanPayload(s[n+1:end])&(quiet-1), end + 1
}

// nanPayload reads s as a C integer that saturates; anything else gives 0.
func nanPayload(s []byte) (payload uint64) {
	base := uint64(10)
	if len(s) > 1 && s[0] == '0' {
		base = 8
		if s[1]|lowerCase == 'x' {
			base, s = 16, s[2:]
		}
	}
	for _, c := range s {
		digit := digitValue(c)
		if digit >= base {
			return 0
		}
		overflow, product := bits.Mul64(payload, base)
		if payload = product + digit; overflow != 0 || payload < product {
			payload = math.MaxUint64
		}
	}
	return payload
}

// readHex reads what follows "0x".
func readHex(s []byte, decimal byte, f *binaryFormat) (pattern uint64, n int) {
	var mantissa uint64
	var exponent int64
	sawDigit, sawMark := false, false
	for ; n < len(s); n++ {
		if s[n] == decimal && !sawMark {
			sawMark = true
			continue
		}
		digit := digitValue(s[n])
		if digit >= 16 {
			break
		}
		sawDigit = true
		if sawMark {
			exponent -= 4
		}
		if mantissa < 1<<60 {
			mantissa = mantissa<<4 | digit
		} else {
			mantissa |= min(digit, 1) // digits this far down can only break a tie
			exponent += 4
		}
	}
	if !sawDigit {
		return 0, 0
	}
	if n < len(s) && s[n]|lowerCase == 'p' {
		written, length := readExponent(s[n:])
		exponent += written
		n += length
	}
	var buffer [48]byte
	text := strconv.AppendUint(append(buffer[:0], "0x"...), mantissa, 16)
	return f.parse(strconv.AppendInt(append(text, 'p'), exponent, 10)), n
}
