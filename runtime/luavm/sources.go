package luavm

import (
	"maps"
	"strings"
	"weak"

	"github.com/sennit/sennit/internal/lua/interp"
)

// sources finds the text of a script by its name, so that an error can show its line. A VM that runs many scripts must
// not keep them all, so each entry lasts only as long as a function of that script does.
type sources struct {
	byName map[string]weakSource
	// pruned is how many entries were left when those of collected scripts were last removed.
	pruned int
}

type weakSource struct {
	source weak.Pointer[interp.Source]
	// added is the code.added of the script.
	added int
}

func (s *sources) add(source *interp.Source, added int) {
	const spare = 16
	if len(s.byName) >= 2*s.pruned+spare {
		maps.DeleteFunc(s.byName, func(_ string, entry weakSource) bool { return entry.source.Value() == nil })
		s.pruned = len(s.byName)
	}
	if s.byName == nil {
		s.byName = map[string]weakSource{}
	}
	s.byName[strings.Clone(source.Name)] = weakSource{weak.Make(source), added}
}

// text is empty for an unknown name.
func (s *sources) text(name string) string {
	entry := s.byName[name]
	if source := entry.source.Value(); source != nil {
		return source.Text[entry.added:]
	}
	return ""
}
