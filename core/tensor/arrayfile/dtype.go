package arrayfile

import (
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// dtype is a type of stored element. One that a tensor cannot hold has no decode and no encode, and is only copied.
type dtype struct {
	size  int    // in bytes
	bits  int    // of the tensor that it gives
	numpy string // its name in npy, if it has one
	// decode fills dst from little-endian elements.
	decode func(dst floats.Vector, src []byte)
	// encode gives the element for x, or false if x is out of its range. Only floats round.
	encode func(x float64) (element uint64, ok bool)
	// rounded is set for the types that have values which a double lacks. It gives such a value's digits, or "".
	rounded func(element uint64) string
	// complex says that an element is two numbers, each with a byte order of its own.
	complex bool
}

var little = binary.LittleEndian

// dtypes has the types by their safetensors names in lower case.
var dtypes = map[string]dtype{
	"f64":  {size: 8, bits: 64, numpy: "<f8", decode: decodeFloat64, encode: encodeFloat64},
	"f32":  {size: 4, bits: 32, numpy: "<f4", decode: decodeFloat32, encode: float32Format.encode},
	"f16":  {size: 2, bits: 32, numpy: "<f2", decode: decodeFloat16, encode: float16Format.encode},
	"bf16": {size: 2, bits: 32, decode: decodeBFloat16, encode: floatFormat{16, 7, 127, ieee}.encode},

	"f8_e5m2":     float8(floatFormat{8, 2, 15, ieee}),
	"f8_e4m3":     float8(floatFormat{8, 3, 7, noInfinity}),
	"f8_e4m3fnuz": float8(floatFormat{8, 3, 8, unsignedZero}),
	"f8_e5m2fnuz": float8(floatFormat{8, 2, 16, unsignedZero}),
	"f8_e8m0":     widened(1, "", func(p []byte) float64 { return decodeScale(p[0]) }, encodeScale),

	"bool": widened(1, "|b1", func(p []byte) float64 { return float64(min(p[0], 1)) }, wholeBetween(0, 2)),
	"u8":   unsigned(1, "|u1", func(p []byte) float64 { return float64(p[0]) }),
	"i8":   signed(1, "|i1", func(p []byte) float64 { return float64(int8(p[0])) }),
	"u16":  unsigned(2, "<u2", func(p []byte) float64 { return float64(little.Uint16(p)) }),
	"i16":  signed(2, "<i2", func(p []byte) float64 { return float64(int16(little.Uint16(p))) }),
	"u32":  unsigned(4, "<u4", func(p []byte) float64 { return float64(little.Uint32(p)) }),
	"i32":  signed(4, "<i4", func(p []byte) float64 { return float64(int32(little.Uint32(p))) }),
	"u64":  unsigned(8, "<u8", func(p []byte) float64 { return float64(little.Uint64(p)) }),
	"i64":  signed(8, "<i8", func(p []byte) float64 { return float64(int64(little.Uint64(p))) }),

	"c64": {size: 8, numpy: "<c8", complex: true},
}

// savedType finds a type in which a tensor can be saved.
func savedType(name string) (dtype, error) {
	if known := dtypes[name]; known.encode != nil {
		return known, nil
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(dtypes)), func(n string) bool { return dtypes[n].encode == nil })
	return dtype{}, fault.New(fault.Argument, "a tensor cannot be saved as %s; set `dtype` to one of %s",
		fault.Quote(name), strings.Join(names, ", "))
}

func decodeFloat64(dst floats.Vector, src []byte) {
	for i := range dst.F64 {
		dst.F64[i] = math.Float64frombits(little.Uint64(src[8*i:]))
	}
}

func encodeFloat64(x float64) (uint64, bool) { return math.Float64bits(x), true }

func decodeFloat32(dst floats.Vector, src []byte) {
	for i := range dst.F32 {
		dst.F32[i] = math.Float32frombits(little.Uint32(src[4*i:]))
	}
}

func widened(size int, numpy string, value func([]byte) float64, encode func(float64) (uint64, bool)) dtype {
	return dtype{size: size, bits: 64, numpy: numpy, encode: encode, decode: func(dst floats.Vector, src []byte) {
		for i := range dst.F64 {
			dst.F64[i] = value(src[size*i:])
		}
	}}
}

func float8(format floatFormat) dtype {
	return widened(1, "", func(p []byte) float64 { return format.decode(uint64(p[0])) }, format.encode)
}

func unsigned(size int, numpy string, value func([]byte) float64) dtype {
	integer := widened(size, numpy, value, wholeBetween(0, math.Ldexp(1, 8*size)))
	if size == 8 {
		integer.rounded = roundedUnsigned
	}
	return integer
}

func signed(size int, numpy string, value func([]byte) float64) dtype {
	past := math.Ldexp(1, 8*size-1)
	integer := widened(size, numpy, value, wholeBetween(-past, past))
	if size == 8 {
		integer.rounded = roundedSigned
	}
	return integer
}

// wholeBetween encodes the integers from least up to, but not including, past.
func wholeBetween(least, past float64) func(float64) (uint64, bool) {
	return func(x float64) (uint64, bool) {
		if x < least || x >= past || x != math.Trunc(x) {
			return 0, false
		}
		if x < 0 {
			return uint64(int64(x)), true
		}
		return uint64(x), true
	}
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

// appendEncoded appends the elements for v, little-endian. It stops at a value that the type cannot hold, and gives
// how many came before that.
func (d dtype) appendEncoded(dst []byte, v floats.Vector) (_ []byte, done int) {
	if 8*d.size == v.Bits() && d.rounded == nil && d.bits == v.Bits() {
		return appendElements(dst, v), v.Len()
	}
	dst = slices.Grow(dst, d.size*v.Len()+8)
	for i := range v.Len() {
		element, ok := d.encode(exactlyAt(v, i))
		if !ok {
			return dst, i
		}
		dst = little.AppendUint64(dst, element)[:len(dst)+d.size]
	}
	return dst, v.Len()
}

// exactlyAt is v.At, but leaves a signalling NaN as it is, where the processor's conversion would make it quiet.
func exactlyAt(v floats.Vector, i int) float64 {
	if v.F32 == nil {
		return v.F64[i]
	}
	if x := float64(v.F32[i]); !math.IsNaN(x) {
		return x
	}
	return float32Format.decode(uint64(math.Float32bits(v.F32[i])))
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
