package records

// Unread is as for lines.Reader.
func (r *JSONReader[T]) Unread() (rest []byte, afterCR, ok bool) { return r.source.Unread() }
