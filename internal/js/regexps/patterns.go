package regexps

import (
	"errors"
	"slices"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

const (
	// maxPatterns and maxPatternBytes bound what a VM keeps of the patterns that it has run.
	maxPatterns     = 512
	maxPatternBytes = 2 * maxLength
	// minStackWords is regexp2's default limit on backtracking, which a repeated group over a long subject can pass. A
	// VM raises it to match its limit on bytes, and never lowers it.
	minStackWords = 100_000
	// matchesPerBatch is how many matches are found before any of them is used.
	matchesPerBatch = 256
)

// pattern is what a VM keeps for a compiled pattern, which it may share with other VMs.
type pattern struct {
	program     *regexp2.Regexp
	sourceBytes int
	// byCodePoint is the flag u or v, and hasIndices the flag d.
	byCodePoint, hasIndices bool
	// groups counts the whole match as one. names is nil unless a group has a name.
	groups int
	names  []string
	// These are made on first use.
	searching, anchored *private.Matcher
	recent              recentSubjects
	// bounds is reused by each single match.
	bounds []int
}

func (e *Engine) patternOf(regExp *private.RegExpObject) *pattern {
	shared := regExp.Pattern.Program()
	if p := e.patterns[shared]; p != nil {
		return p
	}
	p := &pattern{program: e.repairedProgram(regExp), sourceBytes: len(regExp.Pattern.Src), byCodePoint: regExp.Pattern.Unicode}
	p.hasIndices = hasNoted(regExp.Pattern, "d")
	p.groups = len(p.program.GetGroupNumbers())
	for i := 1; i < p.groups; i++ {
		if name := p.program.GroupNameFromNumber(i); name != "" {
			if p.names == nil {
				p.names = make([]string, p.groups)
			}
			p.names[i] = name
		}
	}
	if e.patterns == nil {
		e.patterns = map[*regexp2.Regexp]*pattern{}
	}
	// Patterns are evicted at random. Evicting the oldest would miss every time for a script that cycles through more
	// patterns than are kept.
	for key, old := range e.patterns {
		if len(e.patterns) < maxPatterns && e.patternBytes <= maxPatternBytes {
			break
		}
		delete(e.patterns, key)
		e.patternBytes -= old.sourceBytes
	}
	e.patterns[shared] = p
	e.patternBytes += p.sourceBytes
	return p
}

// repairedProgram returns the pattern as goja compiled it, or compiles it again if regexp2 would confuse its
// surrogates.
func (e *Engine) repairedProgram(regExp *private.RegExpObject) *regexp2.Regexp {
	compiled := regExp.Pattern
	source := compiled.Src
	if compiled.Unicode && !hasNoted(compiled, "v") { // a translation has them apart already
		// goja writes a lone surrogate as \uXXXX, and then takes it and an escape beside it for a pair. See
		// https://tc39.es/ecma262/#sec-parsepattern.
		if spelled := realm.EscapeLoneSurrogates(regExp.Source, `\u{%x}`); spelled.Length() > regExp.Source.Length() {
			source = private.RegExpOf(e.construct([]goja.Value{spelled, e.vm.ToValue("u")}, nil)).Pattern.Src
		}
	}
	if surrogatesMayOccur(source) {
		source = rewriteSurrogates(source, compiled.Unicode)
	}
	if source == compiled.Src {
		return compiled.Program()
	}
	program, err := regexp2.Compile(source, compiled.Options())
	if err != nil {
		panic(e.vm.NewTypeError("cannot match the surrogates in this regular expression: %v", err))
	}
	return program
}

// find appends the bounds of up to count matches. The first begins at or after position, or exactly there if sticky is
// set. Each match has a start and an end for each group, which are -1 if the group took no part.
func (e *Engine) find(bounds []int, p *pattern, s *subject, position, count int, sticky bool) []int {
	slot := &p.searching
	if sticky {
		slot = &p.anchored
	}
	const wordSize = 8
	maxStack := max(e.limits.MaxBytes()/wordSize, minStackWords)
	if *slot == nil {
		*slot = private.NewMatcher(p.program, sticky, maxStack)
	}
	matcher, start := *slot, s.runeAt(position)
	for {
		found, left := bounds, count
		e.running.Store(matcher)
		var err error
		if !e.interrupt.Pending() { // from here on, Stop sees the matcher
			err = matcher.FindRunesMatches(s.runes, start, func(match regexp2.MatchView) bool {
				if first, _, _ := match.GroupRange(0); sticky && first != start {
					return false
				}
				found = appendBounds(found, p, s, match)
				left--
				return left > 0
			})
		} else {
			err = errNotStarted
		}
		e.running.Store(nil)
		// A matcher keeps its stack for the next match, so one with a large stack is dropped.
		if matcher.StackWords() > minStackWords {
			*slot = nil
		}
		switch {
		case err == nil:
			return found
		case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
			e.limits.Refuse("the regular expression needs more than the %d bytes allowed for backtracking; "+
				"match a shorter text, or repeat a class such as [^\"]* instead of a group", maxStack*wordSize)
		}
		e.limits.Poll() // if this returns, the interrupt has been lifted, and the match starts again
	}
}

var errNotStarted = errors.New("the runtime was interrupted before the match")

func appendBounds(bounds []int, p *pattern, s *subject, match regexp2.MatchView) []int {
	for group := range p.groups {
		if start, length, ok := match.GroupRange(group); ok {
			bounds = append(bounds, s.positionOf(start), s.positionOf(start+length))
		} else {
			bounds = append(bounds, -1, -1)
		}
	}
	return bounds
}

// eachMatch visits the matches of a global search in order, until visit returns false. visit may run script code.
func (e *Engine) eachMatch(p *pattern, text goja.String, sticky bool, visit func(bounds []int) bool) {
	s, count := e.subjectFor(p, text), matchesPerBatch
	if sticky {
		count = 1
	}
	var batch []int
	for position := 0; position <= text.Length(); {
		batch = e.find(batch[:0], p, s, position, count, sticky)
		for bounds := range slices.Chunk(batch, 2*p.groups) {
			if e.noteMatch(text, bounds); !visit(bounds) {
				return
			}
			if position = bounds[1]; bounds[0] == position {
				position = advance(text, position, p.byCodePoint)
			}
		}
		if len(batch) < 2*p.groups*count {
			return
		}
	}
}

// appendCaptures appends the text of each group in bounds.
func appendCaptures(values []goja.Value, text goja.String, bounds []int) []goja.Value {
	for i := 0; i < len(bounds); i += 2 {
		if bounds[i] < 0 {
			values = append(values, goja.Undefined())
		} else {
			values = append(values, text.Substring(bounds[i], bounds[i+1]))
		}
	}
	return values
}

// namedGroups makes a match's property groups. A name that is used twice gets the capture that took part.
func namedGroups(vm *goja.Runtime, names []string, captures []goja.Value) goja.Value {
	if names == nil {
		return goja.Undefined()
	}
	groups := vm.CreateObject(nil)
	for i, name := range names {
		if name != "" && (groups.Get(name) == nil || !goja.IsUndefined(captures[i])) {
			_ = groups.Set(name, captures[i]) // the object is new, and inherits no setter
		}
	}
	return groups
}
