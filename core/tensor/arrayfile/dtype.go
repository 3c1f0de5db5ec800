package arrayfile

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/x448/float16"

	"github.com/sennit/sennit/core/floats"
)

// dtype is a type of stored element.
type dtype struct {
	size int // in bytes
	bits int // of the tensor that it gives
	// decode fills dst from little-endian elements.
	decode func(dst floats.Vector, src []byte)
	// rounded is set for the types that have values which a double lacks. It gives such a value's digits, or "".
	rounded func(element uint64) string
}

var little = binary.LittleEndian

// dtypes has the real types, by their safetensors names in lower case.
var dtypes = map[string]dtype{
	"f64":  {size: 8, bits: 64, decode: decodeFloat64},
	"f32":  {size: 4, bits: 32, decode: decodeFloat32},
	"f16":  half(func(x uint16) float32 { return float16.Frombits(x).Float32() }),
	"bf16": half(func(x uint16) float32 { return math.Float32frombits(uint32(x) << 16) }),

	"f8_e5m2":     oneByte(func(x byte) float64 { return float64(float16.Frombits(uint16(x) << 8).Float32()) }),
	"f8_e4m3":     oneByte(func(x byte) float64 { return nanIf(x&0x7f == 0x7f, minifloat(x, 3, 7)) }),
	"f8_e4m3fnuz": oneByte(func(x byte) float64 { return nanIf(x == 0x80, minifloat(x, 3, 8)) }),
	"f8_e5m2fnuz": oneByte(func(x byte) float64 { return nanIf(x == 0x80, minifloat(x, 2, 16)) }),
	"f8_e8m0":     oneByte(func(x byte) float64 { return nanIf(x == 0xff, math.Ldexp(1, int(x)-127)) }),

	"bool": oneByte(func(x byte) float64 { return float64(min(x, 1)) }),
	"u8":   oneByte(func(x byte) float64 { return float64(x) }),
	"i8":   oneByte(func(x byte) float64 { return float64(int8(x)) }),
	"u16":  widened(2, func(p []byte) float64 { return float64(little.Uint16(p)) }, nil),
	"i16":  widened(2, func(p []byte) float64 { return float64(int16(little.Uint16(p))) }, nil),
	"u32":  widened(4, func(p []byte) float64 { return float64(little.Uint32(p)) }, nil),
	"i32":  widened(4, func(p []byte) float64 { return float64(int32(little.Uint32(p))) }, nil),
	"u64":  widened(8, func(p []byte) float64 { return float64(little.Uint64(p)) }, roundedUnsigned),
	"i64":  widened(8, func(p []byte) float64 { return float64(int64(little.Uint64(p))) }, roundedSigned),
}

func decodeFloat64(dst floats.Vector, src []byte) {
	for i := range dst.F64 {
		dst.F64[i] = math.Float64frombits(little.Uint64(src[8*i:]))
	}
}

func decodeFloat32(dst floats.Vector, src []byte) {
	for i := range dst.F32 {
		dst.F32[i] = math.Float32frombits(little.Uint32(src[4*i:]))
	}
}

func half(value func(uint16) float32) dtype {
	return dtype{size: 2, bits: 32, decode: func(dst floats.Vector, src []byte) {
		for i := range dst.F32 {
			dst.F32[i] = value(little.Uint16(src[2*i:]))
		}
	}}
}

func widened(size int, value func([]byte) float64, rounded func(uint64) string) dtype {
	return dtype{size: size, bits: 64, rounded: rounded, decode: func(dst floats.Vector, src []byte) {
		for i := range dst.F64 {
			dst.F64[i] = value(src[size*i:])
		}
	}}
}

func oneByte(value func(byte) float64) dtype {
	return widened(1, func(p []byte) float64 { return value(p[0]) }, nil)
}

// minifloat reads a sign, an exponent and a fraction from one byte, with subnormals and without infinities.
func minifloat(x byte, fractionBits, bias int) float64 {
	fraction, exponent := int(x)&(1<<fractionBits-1), int(x&0x7f)>>fractionBits
	if exponent > 0 {
		fraction |= 1 << fractionBits
	}
	magnitude := math.Ldexp(float64(fraction), max(exponent, 1)-bias-fractionBits)
	return math.Copysign(magnitude, float64(int8(x)))
}

func nanIf(isNaN bool, x float64) float64 {
	if isNaN {
		return math.NaN()
	}
	return x
}

func roundedUnsigned(x uint64) string {
	const significandBits = 53
	if bits.Len64(x)-bits.TrailingZeros64(x) <= significandBits {
		return ""
	}
	return strconv.FormatUint(x, 10)
}

func roundedSigned(x uint64) string {
	if int64(x) >= 0 {
		return roundedUnsigned(x)
	}
	if digits := roundedUnsigned(-x); digits != "" {
		return "-" + digits
	}
	return ""
}

func makeVector(bits, length, capacity int) floats.Vector {
	if bits == 32 {
		return floats.Vector{F32: make([]float32, length, capacity)}
	}
	return floats.Vector{F64: make([]float64, length, capacity)}
}

func section(v floats.Vector, from, to int) floats.Vector {
	if v.F32 != nil {
		return floats.Vector{F32: v.F32[from:to]}
	}
	return floats.Vector{F64: v.F64[from:to]}
}

// appendElements appends v's elements at their own width, little-endian.
func appendElements(dst []byte, v floats.Vector) []byte {
	for _, x := range v.F32 {
		dst = little.AppendUint32(dst, math.Float32bits(x))
	}
	for _, x := range v.F64 {
		dst = little.AppendUint64(dst, math.Float64bits(x))
	}
	return dst
}
