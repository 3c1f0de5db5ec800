package textutil

import "math"

// GrowForRest gives out, once it has less than spare bytes of room, the capacity that it will need if the rest of an
// input gives as much for each byte as the part that is done. That saves growing a large result step by step. The
// forecast stops at most, and spare is added to it.
func GrowForRest(out []byte, done, total int64, most, spare int) []byte {
	most = min(most, math.MaxInt/2) // so that the capacity cannot overflow
	if cap(out)-len(out) >= spare || most <= len(out) || total <= done {
		return out
	}
	// An eighth more allows for uneven text, and bounds the number of copies.
	forecast := min(float64(len(out))*float64(total)/float64(max(done, 1))*9/8, float64(most))
	// An input may be bad, or of another kind, long before its end, so a forecast is trusted only for 16 times what
	// there is. Dividing makes the last copy a small one.
	for forecast > 16*float64(len(out)) {
		forecast /= 16
	}
	return append(make([]byte, 0, int(forecast)+spare), out...)
}
