package jsvm

import (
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
	stack  []bridge.Place
}

// NewSampler implements bridge.Sampled.
func (m *machine) NewSampler(record func([]bridge.Place)) (bridge.Sampler, error) {
	tracker, err := private.Track(m.vm)
	if err != nil {
		return nil, err
	}
	return &sampler{Tracker: tracker, record: record, places: map[goja.StackFrame]bridge.Place{}}, nil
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
			place = placeOf(frame)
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
func placeOf(frame goja.StackFrame) bridge.Place {
	s, found := sourceOf(frame)
	if !found || frame.FuncName() == scopeHook {
		return bridge.Place{}
	}
	place := bridge.Place{File: s.name, Line: s.lineOf(frame), FirstLine: s.lineOf(private.StartOf(frame))}
	if name := frame.FuncName(); name != "<anonymous>" && place.FirstLine > 0 {
		place.Function = name
	}
	// Code that the transform has added to a function still belongs to it.
	if place.Line == 0 {
		place.Line = place.FirstLine
	}
	return place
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
