package records

import (
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// keySet gives each column a key of its own, since a map would keep only one of two cells with the same name.
type keySet struct {
	keys []string
	// used holds every name and key. Its value is the last suffix that the name was given, or 0 before it is a key.
	used map[string]int
}

func newKeySet(names []string) keySet {
	set := keySet{used: make(map[string]int, len(names))}
	for _, name := range names {
		set.used[name] = 0
	}
	for _, name := range names {
		set.add(name)
	}
	return set
}

// add takes the name itself the first time, and then name_2, name_3 and so on.
func (s *keySet) add(name string) {
	key, suffix := name, s.used[name]+1
	for ; suffix > 1; suffix++ {
		key = name + "_" + strconv.Itoa(suffix)
		if _, taken := s.used[key]; !taken {
			break
		}
	}
	s.used[key], s.used[name] = 1, suffix
	s.keys = append(s.keys, key)
}

// noColumn is the error for a name that is not among names.
func noColumn(name string, names []string) *fault.Error {
	if nearest, found := fault.Nearest(name, names); found {
		return fault.New(fault.Argument, "there is no column %s; did you mean %s?", fault.Quote(name),
			fault.Quote(nearest))
	}
	const mostShown = 10
	var shown []string
	for _, known := range names[:min(len(names), mostShown)] {
		shown = append(shown, fault.Quote(known))
	}
	if len(names) > mostShown {
		shown = append(shown, "...")
	}
	return fault.New(fault.Argument, "there is no column %s; the columns are %s",
		fault.Quote(name), strings.Join(shown, ", "))
}
