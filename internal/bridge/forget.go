package bridge

import (
	"io"
	"slices"
)

// Forget stops tracking a draft that the script has discarded on purpose, so that nothing completes or reports it.
func (r *Resources) Forget(draft io.Closer) {
	r.open = slices.DeleteFunc(r.open, func(open *resource) bool { return open.closer == draft })
}
