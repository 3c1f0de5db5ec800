package number

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"sync"
	"unsafe"
)

// binaryFormat describes one IEEE 754 width.
type binaryFormat struct {
	width        int
	fractionBits int
	bias         int
	infinity     uint64
}

var (
	binary32 = binaryFormat{32, 23, 127, 0xff << 23}
	binary64 = binaryFormat{64, 52, 1023, 0x7ff << 52}
)

func formatOf(narrow bool) *binaryFormat {
	if narrow {
		return &binary32
	}
	return &binary64
}

// Beyond these powers of ten, every 64-bit mantissa gives zero or infinity.
const (
	minPower = -343
	maxPower = 308
)

// power is a power of ten: the 128 bits high:low, rounded down and with the top bit set, times 2^(log2-127). The
// assembly depends on the offsets of its fields.
type power struct {
	high, low uint64
	log2      int
}

var (
	powers     [maxPower - minPower + 1]power
	powersOnce sync.Once
)

func computePowers() {
	const scale = 1400 // leaves over 128 bits after dividing by 10^-minPower
	ten := big.NewInt(10)
	var top big.Int
	store := func(exponent int, scaled *big.Int) {
		length := scaled.BitLen()
		low := new(big.Int).And(top.Rsh(scaled, uint(length-128)), new(big.Int).SetUint64(math.MaxUint64)).Uint64()
		powers[exponent-minPower] = power{top.Rsh(&top, 64).Uint64(), low, length - 1 - scale}
	}
	up := new(big.Int).Lsh(big.NewInt(1), scale)
	down := new(big.Int).Set(up)
	for exponent := 0; exponent <= maxPower; exponent++ {
		store(exponent, up)
		up.Mul(up, ten)
	}
	for exponent := -1; exponent >= minPower; exponent-- {
		store(exponent, down.Quo(down, ten))
	}
}

// eiselLemire rounds mantissa × 10^exponent by the Eisel-Lemire algorithm, from "Number Parsing at a Gigabyte per
// Second" (https://arxiv.org/abs/2101.11408). ok is false when the truncated product is too close to halfway between
// two floats to tell which is nearer.
func eiselLemire(mantissa uint64, exponent int64, f *binaryFormat) (pattern uint64, ok bool) {
	if mantissa == 0 || exponent < minPower {
		return 0, true
	}
	if exponent > maxPower {
		return f.infinity, true
	}
	powersOnce.Do(computePowers)
	p := &powers[exponent-minPower]
	zeros := bits.LeadingZeros64(mantissa)
	mantissa <<= uint(zeros)
	high, low := bits.Mul64(mantissa, p.high)

	top := int(high >> 63)
	biased := p.log2 + 63 - zeros + top + f.bias
	dropped := 62 + top - f.fractionBits
	if biased > 2*f.bias {
		return f.infinity, true
	}
	if biased < 1 { // subnormal
		dropped += 1 - biased
		biased = 1
		if dropped > 63 {
			return 0, dropped > 65
		}
	}

	// The true product exceeds high:low by less than one unit of high, and after
	// the second multiplication by less than two units of low.
	half := uint64(1) << uint(dropped-1)
	rest := high & (2*half - 1)
	if rest-(half-1) <= 1 {
		extra, _ := bits.Mul64(mantissa, p.low)
		var carry uint64
		low, carry = bits.Add64(low, extra, 0)
		high += carry
		rest += carry
		if rest == half && low == 0 || rest == half-1 && low == math.MaxUint64 {
			return 0, false
		}
	}
	// The implicit bit, and any carry from rounding, add into the exponent field.
	return uint64(biased-1)<<uint(f.fractionBits) + (high>>uint(dropped-1)+1)>>1, true
}

// roundDigits rounds digits × 10^exponent exactly, in linear time. The digits
// are taken as one integer, passing over a decimal mark among them.
func roundDigits(digits []byte, exponent int64, f *binaryFormat) uint64 {
	var head uint64
	significant := 0
	for _, c := range digits {
		if !isDigit(c) || c == '0' && significant == 0 {
			continue
		}
		if significant++; significant <= maxDigits {
			head = head*10 + uint64(c-'0')
		}
	}
	headExponent := exponent + int64(max(significant-maxDigits, 0))
	if below, ok := eiselLemire(head, headExponent, f); ok {
		if significant <= maxDigits {
			return below
		}
		if above, ok := eiselLemire(head+1, headExponent, f); ok && above == below {
			return below
		}
	}

	// strconv gives wrong results for some numbers of over 800 digits, so it is given at most 780. A number that is
	// exactly halfway between two floats has at most 768, so a final 1 can stand for any digits after those kept.
	const kept = 780
	var buffer [kept + 32]byte
	text := append(buffer[:0], '.')
	for _, c := range digits {
		if !isDigit(c) || c == '0' && len(text) == 1 {
			continue
		}
		if len(text) <= kept {
			text = append(text, c)
		} else if c != '0' {
			text = append(text, '1')
			break
		}
	}
	return f.parse(strconv.AppendInt(append(text, 'e'), exponent+int64(significant), 10))
}

// parse rounds a well-formed number of bounded length.
func (f *binaryFormat) parse(text []byte) uint64 {
	// The only possible error is overflow, which comes with the infinity we want.
	x, _ := strconv.ParseFloat(unsafe.String(unsafe.SliceData(text), len(text)), f.width)
	if f.width == 32 {
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}
