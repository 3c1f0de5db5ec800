package luavm

import (
	"maps"
	"strings"
	"unsafe"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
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

// chunkSources keeps the names given to load and loadstring, since the engine has room only for the
// short name that messages use. All functions of a chunk share that string, so its address is the key.
type chunkSources struct {
	given map[uintptr]chunkSource
	// pruned is how many entries were left when the collected ones were last removed.
	pruned int
}

type chunkSource struct {
	// name is nil once the address no longer belongs to that chunk.
	name weak.Pointer[byte]
	text string
}

// watch has load and loadstring record their chunks.
func (s *chunkSources) watch(L *lua.LState) {
	s.given = map[uintptr]chunkSource{}
	for _, name := range []string{"load", "loadstring"} {
		function := L.GetGlobal(name).(*lua.LFunction)
		load := function.GFunction
		function.GFunction = func(L *lua.LState) int {
			source, named := stdlib.AsText(L.Get(2))
			if !named {
				source, named = stdlib.AsText(L.Get(1))
			}
			if !named {
				source = "=(load)"
			}
			count := load(L)
			if chunk, ok := L.Get(-count).(*lua.LFunction); ok {
				s.add(chunk.Proto, source)
			}
			return count
		}
	}
}

// add records a chunk's source. The name must come from joinListing, which puts it on the heap as weak.Make
// requires.
func (s *chunkSources) add(chunk *lua.FunctionProto, source string) {
	const spare = 16
	if len(s.given) >= 2*s.pruned+spare {
		maps.DeleteFunc(s.given, func(_ uintptr, known chunkSource) bool { return known.name.Value() == nil })
		s.pruned = len(s.given)
	}
	if chunk.SourceName != "" {
		s.given[interp.ChunkAddress(chunk)] = chunkSource{weak.Make(unsafe.StringData(chunk.SourceName)), source}
	}
}

// of returns the field source of debug.getinfo. Any chunk that was not recorded came from a file.
func (s *chunkSources) of(function *lua.FunctionProto) string {
	name := function.SourceName
	if name == "" {
		return "="
	}
	if known := s.given[interp.ChunkAddress(function)]; known.name.Value() != nil {
		return known.text
	}
	if name == "stdin" {
		return "=stdin"
	}
	return "@" + name
}
