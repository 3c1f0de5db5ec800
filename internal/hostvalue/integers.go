package hostvalue

import (
	"math/big"

	"github.com/sennit/sennit/internal/bridge"
)

// markIntegers has a new container remember which of its values are wide integers. A list has no keys.
func markIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) {
	digits, ok := f.(bridge.DigitsFrame)
	var marks []bool
	for i := 0; ok && i < len(values); i++ {
		if wide, _ := values[i].(*big.Int); wide != nil {
			if marks == nil {
				marks = make([]bool, len(values))
			}
			marks[i] = true
		}
	}
	if marks != nil {
		digits.MarkIntegers(container, keys, marks)
	}
}

// restoreIntegers replaces the strings among a container's values that it remembers as wide integers.
func restoreIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) error {
	marks := bridge.Integers(f, container, keys)
	for i := range min(len(marks), len(values)) {
		if text, ok := values[i].(string); ok && marks[i] && len(text) <= MostDigits {
			if wide, ok := bridge.ParseWide(text); ok {
				values[i] = wide
			}
			if err := pollAfterDigits(f, len(text)); err != nil {
				return err
			}
		}
	}
	return nil
}

// pollAfterDigits checks the deadline if an integer of so many digits is slow to convert.
func pollAfterDigits(f bridge.Frame, digits int) error {
	const quick = 100
	if digits <= quick {
		return nil
	}
	return f.Instance().Context().Err()
}
