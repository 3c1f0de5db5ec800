package luavm

import (
	"maps"
	"unsafe"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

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
