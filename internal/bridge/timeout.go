package bridge

import (
	"math"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// secondsOrText is the underlying type of bindings.Either[float64, string], which this package cannot import.
type secondsOrText = struct {
	First    float64
	Second   string
	IsSecond bool
}

// ParseTimeout reads the option timeout, which means the same in every module.
func ParseTimeout[E ~secondsOrText](either E) (time.Duration, error) {
	const longest = 1e9
	given := secondsOrText(either)
	timeout := time.Duration(min(given.First, longest) * float64(time.Second))
	if given.IsSecond {
		timeout, _ = time.ParseDuration(given.Second) // a failure gives zero, which is refused below
	}
	if timeout <= 0 || math.IsNaN(given.First) {
		return 0, fault.New(fault.Argument, `give a positive number of seconds, or a time such as "500ms"`)
	}
	return timeout, nil
}
