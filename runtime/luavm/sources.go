package luavm

import (
	"maps"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// An error shows the line of source that it came from, and debug.getinfo gives the name that a chunk was loaded under.
// The engine stores neither, and a VM that runs many scripts must not keep them all. But every function points at its
// chunk's short name, so what is tied to the memory of that name lasts for just as long as the chunk can run.

// joinSource returns copies of name and text that share one allocation, so that either keeps the other alive.
func joinSource(name, text string) (joinedName, joinedText string) {
	joined := strings.Join([]string{name, text}, "\n")
	return joined[:len(name)], joined[len(name)+1:]
}

// weakIndex is a map in which each entry lasts only as long as a string, its owner.
type weakIndex[K comparable] struct {
	entries map[K]weakEntry
	// pruned is how many entries were left when those of collected owners were last removed.
	pruned int
}

type weakEntry struct {
	owner interp.WeakString
	value string
}

// add takes an owner that is on the heap, as those from joinSource are. It ignores an empty one.
func (w *weakIndex[K]) add(key K, owner, value string) {
	const spare = 16
	if len(w.entries) >= 2*w.pruned+spare {
		maps.DeleteFunc(w.entries, func(_ K, entry weakEntry) bool { return entry.owner.Value() == "" })
		w.pruned = len(w.entries)
	}
	if w.entries == nil {
		w.entries = map[K]weakEntry{}
	}
	if owner != "" {
		w.entries[key] = weakEntry{interp.MakeWeak(owner), value}
	}
}

// sources finds the text of a script by its name. The text is the owner of its own entry.
type sources struct{ byName weakIndex[string] }

// add copies the name, which would otherwise keep the text beside it alive.
func (s *sources) add(name, text string) { s.byName.add(strings.Clone(name), text, "") }

// text is empty for an unknown name.
func (s *sources) text(name string) string { return s.byName.entries[name].owner.Value() }

// chunkNames keeps the full names given to load and loadstring. Two chunks can have equal short names, but the
// functions of one chunk share the very same string, so its address is the key.
type chunkNames struct{ given weakIndex[uintptr] }

// watch has load and loadstring record their chunks.
func (s *chunkNames) watch(L *lua.LState) {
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
				s.given.add(interp.ChunkAddress(chunk.Proto), chunk.Proto.SourceName, source)
			}
			return count
		}
	}
}

// of returns what debug.getinfo gives as "source". A chunk that was not recorded came from a file.
func (s *chunkNames) of(function *lua.FunctionProto) string {
	name := function.SourceName
	if name == "" {
		return "="
	}
	// Once the owner has been collected, its address may belong to another chunk.
	if known := s.given.entries[interp.ChunkAddress(function)]; known.owner.Value() != "" {
		return known.value
	}
	if name == "stdin" {
		return "=stdin"
	}
	return "@" + name
}
