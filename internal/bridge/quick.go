package bridge

// Slots is unused.
type Slots struct{}
