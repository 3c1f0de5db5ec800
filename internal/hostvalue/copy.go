package hostvalue

import "github.com/sennit/sennit/internal/bridge"

// Copy marks a value whose structs all cross as plain data, even those with methods.
type Copy struct{ Value any }

func (w *Walk) writeCopy(f bridge.Frame, marked Copy) (bridge.Value, error) {
	outer := w.copying
	w.copying = true
	written, err := w.writeAny(f, marked.Value)
	w.copying = outer
	return written, err
}
