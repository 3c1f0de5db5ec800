package jsvm

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/resolve"
)

// sampler records a VM's stack for a profiler. It implements bridge.Sampler.
type sampler struct {
	private.Tracker
	record func([]bridge.Place)
	// places saves mapping the same frames to their source again at each sample.
	places map[goja.StackFrame]bridge.Place
	// functions does the same for the first frame of each function, whose name may have to be read from its line.
	functions map[goja.StackFrame]bridge.Place
	stack     []bridge.Place
}

// NewSampler implements bridge.Sampled.
func (m *machine) NewSampler(record func([]bridge.Place)) (bridge.Sampler, error) {
	tracker, err := private.Track(m.vm)
	if err != nil {
		return nil, err
	}
	return &sampler{Tracker: tracker, record: record,
		places: map[goja.StackFrame]bridge.Place{}, functions: map[goja.StackFrame]bridge.Place{}}, nil
}

func (s *sampler) Collect() {
	frames, ready := s.Take()
	if !ready {
		return
	}
	s.stack = s.stack[:0]
	var lineless string
	for _, frame := range frames {
		place, known := s.places[frame]
		if !known {
			place = s.placeOf(frame)
			s.places[frame] = place
		}
		if place.Line > 0 {
			s.stack = append(s.stack, place)
		} else if place.File != "" {
			lineless = place.File
		}
	}
	// After a return, goja pairs the caller with the callee's instruction number, which may lie in the caller's wrapper.
	if len(s.stack) == 0 && lineless != "" {
		s.stack = append(s.stack, bridge.Place{File: lineless, Line: 1})
	}
	s.record(s.stack)
}

// placeOf gives no line for code that is in no script's file, so that its time goes to its caller.
func (s *sampler) placeOf(frame goja.StackFrame) bridge.Place {
	script, found := sourceOf(frame)
	if !found || frame.FuncName() == scopeHook {
		return bridge.Place{}
	}
	start := private.StartOf(frame)
	place, known := s.functions[start]
	if !known {
		place = bridge.Place{File: script.name, FirstLine: script.lineOf(start)}
		if place.FirstLine > 0 {
			place.Function = script.functionName(start)
		}
		s.functions[start] = place
	}
	// Code that the transform has added to a function still belongs to it.
	place.Line = cmp.Or(script.lineOf(frame), place.FirstLine)
	return place
}

// assignedName matches the text before a function that is assigned to a variable or a property.
var assignedName = regexp.MustCompile(`([\pL_$][\pL\d_$.]*)\s*=\s*(?:async\s*)?$`)

// functionName takes a function's first frame. The engine names no function after an assignment, as in
// exports.parse = () => {}, and the transform turns some declarations into assignments.
func (s source) functionName(start goja.StackFrame) string {
	if name := start.FuncName(); name != "<anonymous>" {
		return name
	}
	const longest = 200
	_, column, line := s.locate(start.Position())
	characters := []rune(line)
	end := min(max(0, column-1), len(characters))
	if match := assignedName.FindStringSubmatch(string(characters[max(0, end-longest):end])); match != nil {
		return match[1]
	}
	return ""
}

// lineOf returns 0 for a position in the wrapper, or in code that the transform has added.
func (s source) lineOf(frame goja.StackFrame) int {
	position := frame.Position()
	if strings.HasSuffix(position.Filename, resolve.GeneratedSuffix) ||
		s.wrapped && !s.lowered && position.Line == 1 && position.Column <= len(plainStart) {
		return 0
	}
	return position.Line
}
