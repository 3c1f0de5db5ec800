package jsvm

// setUp is the place for a host's own additions to a new runtime.
func (m *machine) setUp() error { return nil }
