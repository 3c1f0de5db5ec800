package jsvm

import (
	"runtime"
	"sync"
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/sennit/sennit/internal/js/private"
)

// listing holds the source and the details needed to show the position of an error in a script.
type listing struct {
	name, text string
	// wrapped says that the program's value is the wrapper, not the script's.
	wrapped bool
	// lowered says that a transform wrote the program, and positions come through its source map.
	lowered bool
}

// listings maps a weak pointer to each parsed file to its listing. Every function of a script
// points at that file, so the text is kept for just as long as an error can come from it.
var listings sync.Map

func keepListing(parsed *file.File, l listing) {
	key := weak.Make(parsed)
	listings.Store(key, l)
	runtime.AddCleanup(parsed, func(key weak.Pointer[file.File]) { listings.Delete(key) }, key)
}

// listingOf finds the script of a frame. Native code and code given to eval have none.
func listingOf(frame goja.StackFrame) (l listing, found bool) {
	kept, _ := listings.Load(weak.Make(private.FileOf(frame)))
	l, found = kept.(listing)
	return l, found
}
