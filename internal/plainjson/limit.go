package plainjson

// Limit bounds the size of a value, and the time spent on it.
type Limit struct {
	Bytes int
	// Check is given the size so far, at intervals and at each step once that passes Bytes. An error ends the work.
	Check func(count, size int) error
}

// meter counts bytes towards a Limit.
type meter struct {
	Limit
	size, nextCheck int
}

const bytesPerCheck = 16 << 10

func newMeter(limit Limit) meter {
	return meter{Limit: limit, nextCheck: min(limit.Bytes, bytesPerCheck)}
}

func (m *meter) spend(bytes int) error {
	if m.size += bytes; m.size <= m.nextCheck {
		return nil
	}
	return m.check()
}

func (m *meter) check() error {
	m.nextCheck = m.size + min(m.Bytes-m.size, bytesPerCheck)
	return m.Check(m.size, 1)
}
