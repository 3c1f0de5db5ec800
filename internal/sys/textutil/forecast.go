package textutil

// GrowForRest gives out the capacity that it will need if the rest of an input gives as much for each byte as the part
// that is done. That saves growing a large result step by step. The forecast stops at most, and spare is added to it.
func GrowForRest(out []byte, done, total int64, most, spare int) []byte {
	forecast := float64(len(out)) * float64(total) / float64(max(done, 1))
	if min(forecast, float64(most))+float64(spare) <= float64(cap(out)) || most <= len(out) || total <= done {
		return out
	}
	// An eighth more allows for uneven text, and bounds the number of copies.
	return append(make([]byte, 0, int(min(forecast*9/8, float64(most)))+spare), out...)
}
