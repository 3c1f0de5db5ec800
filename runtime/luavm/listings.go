package luavm

import (
	"maps"
	"strings"
	"unsafe"
	"weak"
)

// Every function of a script points at the script's name. The text is stored in the same piece of
// memory, right after the name, so it is kept for just as long as an error can come from it.

// joinListing gives equal copies of name and text that lie side by side.
func joinListing(name, text string) (joinedName, joinedText string) {
	joined := strings.Join([]string{name, text}, "\n")
	return joined[:len(name)], joined[len(name)+1:]
}

// listings finds the text of a script by its name, to show the line of an error.
type listings struct {
	byName map[string]listing
	// pruned is how many entries were left when the collected ones were last removed.
	pruned int
}

type listing struct {
	start  weak.Pointer[byte]
	length int
}

// add takes a text from joinListing.
func (l *listings) add(name, text string) {
	const spare = 64
	if len(l.byName) >= 2*l.pruned+spare {
		maps.DeleteFunc(l.byName, func(_ string, known listing) bool { return known.start.Value() == nil })
		l.pruned = len(l.byName)
	}
	if l.byName == nil {
		l.byName = map[string]listing{}
	}
	if text != "" {
		l.byName[strings.Clone(name)] = listing{weak.Make(unsafe.StringData(text)), len(text)}
	}
}

// text is empty for an unknown name.
func (l *listings) text(name string) string {
	known := l.byName[name]
	if start := known.start.Value(); start != nil {
		return unsafe.String(start, known.length)
	}
	return ""
}
