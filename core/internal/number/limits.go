package number

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// addressableBytes bounds a tensor whose context sets no limit, since Go panics at a slice much larger.
const addressableBytes = min(math.MaxInt, 1<<40)

// MaxBytesKey is the context key of the limit that tensor.WithMaxBytes sets. Its value is an int.
type MaxBytesKey struct{}

// Reserve returns the number of values in a shape, or an error if so many of that width are more than the context
// allows, or it has ended. It takes no memory: call it before making the values.
func Reserve(ctx context.Context, bits int, shape ...int) (count int, err error) {
	if err := CheckBits(bits); err != nil {
		return 0, err
	}
	if count, err = CountValues(shape); err != nil {
		return 0, err
	}
	if limit := MaxBytes(ctx); count > limit/(bits/8) {
		return 0, fault.New(fault.Limit, "a %d-bit tensor of shape %s takes %.0f bytes, and the limit is %d; "+
			"work on a part of it, or raise MaxBytes", bits, formatShape(shape), float64(count)*float64(bits/8), limit)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return count, nil
}

// MaxBytes returns the most bytes that one array may take under ctx.
func MaxBytes(ctx context.Context) int {
	if limit, _ := ctx.Value(MaxBytesKey{}).(int); limit > 0 {
		return min(limit, addressableBytes)
	}
	return addressableBytes
}

// CountValues multiplies the sizes. It refuses sizes that overflow even if one of them is 0, so that no stride can.
func CountValues(shape []int) (int, error) {
	count := 1
	for _, size := range shape {
		if size < 0 {
			return 0, fault.New(fault.Argument, "the shape %s has a negative size; give 0 or more", formatShape(shape))
		}
		if size > math.MaxInt/count {
			return 0, fault.New(fault.Limit, "the shape %s is too large for any memory; check its sizes",
				formatShape(shape))
		}
		count *= max(size, 1)
	}
	if slices.Contains(shape, 0) {
		return 0, nil
	}
	return count, nil
}

func formatShape(shape []int) string {
	return strings.ReplaceAll(fmt.Sprint(shape), " ", ", ")
}

// CheckBits refuses a value of the option `bits` that is no width of a float.
func CheckBits(bits int) error {
	if bits != 32 && bits != 64 {
		return fault.New(fault.Argument, "`bits` must be 32 or 64, not %d", bits)
	}
	return nil
}
