package arrayfile

import (
	"math"

	"github.com/x448/float16"

	"github.com/sennit/sennit/core/floats"
)

// floatFormat is a float narrower than a double: a sign, an exponent and a fraction, with subnormals. The 8-bit formats
// E4M3 and E5M2 are those of https://arxiv.org/abs/2209.05433.
type floatFormat struct {
	width, fractionBits, bias int
	specials                  specialValues
}

// specialValues says which elements of a format are not finite.
type specialValues int

const (
	ieee         specialValues = iota // the greatest exponent is infinity, or NaN with a payload
	noInfinity                        // the greatest magnitude is NaN
	unsignedZero                      // what would be -0 is NaN, and there is no infinity
)

const (
	doubleFractionBits = 52
	doubleBias         = 1023
	doubleFraction     = 1<<doubleFractionBits - 1
	doubleInfinity     = 0x7ff << doubleFractionBits
)

var (
	float32Format = floatFormat{32, 23, 127, ieee}
	float16Format = floatFormat{16, 10, 15, ieee}
)

// firstSpecial is the least magnitude that is not finite.
func (f floatFormat) firstSpecial() uint64 {
	signBit := uint64(1) << (f.width - 1)
	switch f.specials {
	case ieee:
		return signBit - 1<<f.fractionBits
	case noInfinity:
		return signBit - 1
	default:
		return signBit
	}
}

// decode keeps the sign and the payload of a NaN.
func (f floatFormat) decode(element uint64) float64 {
	sign, magnitude := element>>(f.width-1)<<63, element&(1<<(f.width-1)-1)
	fraction, exponent := magnitude&(1<<f.fractionBits-1), int(magnitude>>f.fractionBits)
	switch {
	case magnitude >= f.firstSpecial():
		return math.Float64frombits(sign | doubleInfinity | fraction<<(doubleFractionBits-f.fractionBits))
	case f.specials == unsignedZero && sign != 0 && magnitude == 0:
		return math.NaN()
	case exponent > 0:
		fraction |= 1 << f.fractionBits
	}
	return math.Float64frombits(sign | math.Float64bits(
		math.Ldexp(float64(fraction), max(exponent, 1)-f.bias-f.fractionBits)))
}

// encode rounds once, to nearest even. It gives false for a number past the format's range.
func (f floatFormat) encode(x float64) (uint64, bool) {
	double := math.Float64bits(x)
	sign := double >> 63 << (f.width - 1)
	if double&doubleInfinity == doubleInfinity {
		return f.encodeSpecial(sign, double&doubleFraction)
	}
	exponent := int(double&doubleInfinity>>doubleFractionBits) - doubleBias + f.bias
	// A subnormal drops a further bit for each step below the least exponent. Past 54 steps nothing is left.
	dropped := uint(min(doubleFractionBits-f.fractionBits+max(1-exponent, 0), 54))
	significand := double&doubleFraction | 1<<doubleFractionBits
	significand += 1<<(dropped-1) - 1 + significand>>dropped&1
	// The leading bit of the significand adds 1 to the exponent, and a carry out of it one more.
	magnitude := uint64(max(exponent-1, 0))<<f.fractionBits + significand>>dropped
	if magnitude == 0 && f.specials == unsignedZero {
		return 0, true
	}
	return sign | magnitude, magnitude < f.firstSpecial()
}

// encodeSpecial encodes infinity, whose fraction is 0, or NaN.
func (f floatFormat) encodeSpecial(sign, fraction uint64) (uint64, bool) {
	if f.specials != ieee {
		return sign | f.firstSpecial(), fraction != 0
	}
	payload := fraction >> (doubleFractionBits - f.fractionBits)
	if payload == 0 && fraction != 0 {
		payload = 1 << (f.fractionBits - 1)
	}
	return sign | f.firstSpecial() | payload, true
}

func decodeFloat16(dst floats.Vector, src []byte) {
	for i := range dst.F32 {
		x := float16.Frombits(little.Uint16(src[2*i:]))
		if x.IsNaN() { // The library would make a signalling one quiet.
			dst.F32[i] = math.Float32frombits(uint32(x>>15)<<31 | 0x7f800000 | uint32(x&0x3ff)<<13)
		} else {
			dst.F32[i] = x.Float32()
		}
	}
}

func decodeBFloat16(dst floats.Vector, src []byte) {
	for i := range dst.F32 {
		dst.F32[i] = math.Float32frombits(uint32(little.Uint16(src[2*i:])) << 16)
	}
}

// The type f8_e8m0 is an exponent alone, which scales a block of other floats.
const scaleBias, scaleNaN = 127, 0xff

func decodeScale(element byte) float64 {
	if element == scaleNaN {
		return math.NaN()
	}
	return math.Ldexp(1, int(element)-scaleBias)
}

func encodeScale(x float64) (uint64, bool) {
	if math.IsNaN(x) {
		return scaleNaN, true
	}
	half, exponent := math.Frexp(x)
	element := exponent - 1 + scaleBias
	return uint64(element), half == 0.5 && element >= 0 && element < scaleNaN
}
