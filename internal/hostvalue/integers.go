package hostvalue

import (
	"math/big"

	"github.com/sennit/sennit/internal/bridge"
)

// markIntegers has a new container remember which of its values are wide integers. A list has no keys.
func markIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) {
	var positions map[bridge.Step]bool
	for i, value := range values {
		if wide, _ := value.(*big.Int); wide != nil {
			if positions == nil {
				positions = map[bridge.Step]bool{}
			}
			positions[bridge.StepTo(keys, i)] = true
		} else if positions != nil { // the last value of a repeated key counts
			delete(positions, bridge.StepTo(keys, i))
		}
	}
	if digits, ok := f.(bridge.DigitsFrame); len(positions) > 0 && ok {
		digits.MarkIntegers(container, positions)
	}
}

// restoreIntegers replaces the strings among a container's values that it remembers as wide integers.
func restoreIntegers(f bridge.Frame, container bridge.Value, keys []string, values []any) error {
	positions := bridge.Integers(f, container)
	for i := 0; len(positions) > 0 && i < len(values); i++ {
		if text, ok := values[i].(string); ok && positions[bridge.StepTo(keys, i)] && len(text) <= MostDigits {
			if wide, ok := new(big.Int).SetString(text, 10); ok {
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
