package jsvm

import (
	"runtime"
	"strings"
	"sync"
	"unicode/utf16"
	"weak"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// source holds a script's text, and what is needed to show the position of an error in it.
type source struct {
	name, text string
	// wrapped says that the text was compiled inside the CommonJS wrapper, so running the program gives that function.
	wrapped bool
	// lowered says that a transform wrote the program, and positions come through its source map.
	lowered bool
}

// sources maps a weak pointer to each parsed file to its source. Every function of a script points at that file, so the
// text is kept for just as long as an error can come from it.
var sources sync.Map

func keepSource(parsed *file.File, s source) {
	key := weak.Make(parsed)
	sources.Store(key, s)
	runtime.AddCleanup(parsed, func(key weak.Pointer[file.File]) { sources.Delete(key) }, key)
}

// sourceOf finds the script of a frame. Native code and code given to eval have none.
func sourceOf(frame goja.StackFrame) (s source, found bool) {
	kept, _ := sources.Load(weak.Make(private.FileOf(frame)))
	s, found = kept.(source)
	return s, found
}

// locate turns goja's position into one in the script's text. Line 0 means that it has none.
func (s source) locate(position file.Position) (line, column int, text string) {
	text = vmutil.SourceLine(s.text, position.Line)
	offset := position.Column - 1
	switch {
	case s.lowered && strings.HasSuffix(position.Filename, resolve.GeneratedSuffix):
		return 0, 0, ""
	case s.lowered:
		units := utf16.Encode([]rune(text))
		return position.Line, len(utf16.Decode(units[:min(max(offset, 0), len(units))])) + 1, text
	case s.wrapped && position.Line == 1:
		offset -= len(plainStart)
	}
	return position.Line, vmutil.SourceColumn(text, offset), text
}
