package luavm

import (
	"maps"
	"unsafe"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/runtime/luavm/internal/luaarg"
)

// chunkSources keeps the names given to load and loadstring, since the engine has room only for the
// short name that messages use. All functions of a chunk share that string, so its address is the key.
type chunkSources struct {
	given map[weak.Pointer[byte]]string
	// pruned is how many were left when the dead ones were last removed.
	pruned int
}

// watch has load and loadstring record their chunks.
func (s *chunkSources) watch(L *lua.LState) {
	s.given = map[weak.Pointer[byte]]string{}
	for _, name := range []string{"load", "loadstring"} {
		function := L.GetGlobal(name).(*lua.LFunction)
		load := function.GFunction
		function.GFunction = func(L *lua.LState) int {
			source, named := luaarg.AsText(L.Get(2))
			if !named {
				source, named = luaarg.AsText(L.Get(1))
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

func (s *chunkSources) add(chunk *lua.FunctionProto, source string) {
	const spare = 16
	if len(s.given) >= 2*s.pruned+spare {
		maps.DeleteFunc(s.given, func(name weak.Pointer[byte], _ string) bool { return name.Value() == nil })
		s.pruned = len(s.given)
	}
	if chunk.SourceName != "" {
		s.given[weak.Make(unsafe.StringData(chunk.SourceName))] = source
	}
}

// of gives the field source of debug.getinfo. Any chunk that was not recorded came from a file.
func (s *chunkSources) of(function *lua.FunctionProto) string {
	name := function.SourceName
	if name == "" {
		return "="
	}
	if source, ok := s.given[weak.Make(unsafe.StringData(name))]; ok {
		return source
	}
	if name == "stdin" {
		return "=stdin"
	}
	return "@" + name
}
