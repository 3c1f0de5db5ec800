package main

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/pprof/profile"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

const samplePeriod = time.Millisecond

// profiler is an engine that samples the one machine that it starts.
type profiler struct {
	script.Engine
	samples *samples
	ticking sync.WaitGroup
	stopped atomic.Bool
}

func (p *profiler) Start(c script.Config) (script.Machine, error) {
	machine, err := p.Engine.Start(c)
	if err != nil {
		return nil, err
	}
	sampler, err := machine.(bridge.Sampled).NewSampler(p.samples.record)
	if err != nil {
		return nil, errors.Join(err, machine.Close())
	}
	p.ticking.Go(func() { p.tick(sampler) })
	return machine, nil
}

// tick gives each period to the first sample after it. So all of a long call of a Go function goes to its caller, and a
// short piece of code between two waits gets no more and no less than its share.
func (p *profiler) tick(sampler bridge.Sampler) {
	ticker := time.NewTicker(samplePeriod)
	defer ticker.Stop()
	for last := time.Now(); ; {
		<-ticker.C
		if sampler.Collect(); p.stopped.Load() {
			return
		}
		now := time.Now()
		p.samples.pending.Add(int64(now.Sub(last)))
		last = now
		sampler.Request()
	}
}

func (p *profiler) stop() {
	p.stopped.Store(true)
	p.ticking.Wait()
}

// These stand for the stack where there is none: while the engine compiles or waits for an event, and in a call that the
// script never came back from.
var (
	outsideScript = []bridge.Place{{Function: "(outside the script)"}}
	unfinished    = []bridge.Place{{Function: "(unfinished call)"}}
)

// samples adds up the time of each stack.
type samples struct {
	// pending is the time in nanoseconds that belongs to the next sample.
	pending atomic.Int64
	started time.Time
	// folder is where relative names start. The script may move to another.
	folder string

	// The lock is needed because an abandoned script goes on while its profile is written.
	sync.Mutex
	// stacks has the ids of a sample's locations as its keys.
	stacks    map[string]*profile.Sample
	functions map[bridge.Place]*profile.Function
	locations map[bridge.Place]*profile.Location
	all       profile.Profile
}

func newSamples() *samples {
	folder, _ := os.Getwd() // without it the names stay relative
	wall := &profile.ValueType{Type: "wall", Unit: "nanoseconds"}
	return &samples{
		started: time.Now(), folder: folder, stacks: map[string]*profile.Sample{},
		functions: map[bridge.Place]*profile.Function{}, locations: map[bridge.Place]*profile.Location{},
		all: profile.Profile{
			SampleType: []*profile.ValueType{wall}, PeriodType: wall, Period: int64(samplePeriod),
			// The mapping tells pprof not to look for names in an executable.
			Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
		},
	}
}

func (s *samples) record(stack []bridge.Place) {
	weight := s.pending.Swap(0)
	if weight == 0 {
		return
	} else if len(stack) == 0 {
		stack = outsideScript
	}
	s.Lock()
	defer s.Unlock()
	var key []byte
	locations := make([]*profile.Location, len(stack))
	for i, place := range stack {
		locations[i] = s.location(place)
		key = binary.AppendUvarint(key, locations[i].ID)
	}
	sample := s.stacks[string(key)]
	if sample == nil {
		sample = &profile.Sample{Location: locations, Value: []int64{0}}
		s.stacks[string(key)], s.all.Sample = sample, append(s.all.Sample, sample)
	}
	sample.Value[0] += weight
}

func (s *samples) location(place bridge.Place) *profile.Location {
	if s.locations[place] == nil {
		s.locations[place] = &profile.Location{ID: uint64(len(s.locations) + 1), Mapping: s.all.Mapping[0],
			Line: []profile.Line{{Function: s.function(place), Line: int64(place.Line)}}}
		s.all.Location = append(s.all.Location, s.locations[place])
	}
	return s.locations[place]
}

func (s *samples) function(place bridge.Place) *profile.Function {
	if place.Line = 0; s.functions[place] == nil {
		s.functions[place] = &profile.Function{ID: uint64(len(s.functions) + 1), Name: place.Function,
			Filename: place.File, StartLine: int64(place.FirstLine)}
		s.all.Function = append(s.all.Function, s.functions[place])
	}
	return s.functions[place]
}

// profile gives each function a name of its own, since pprof adds up those that share one.
func (s *samples) profile() *profile.Profile {
	s.record(unfinished)
	s.Lock()
	result := s.all.Copy()
	s.Unlock()
	result.TimeNanos, result.DurationNanos = s.started.UnixNano(), int64(time.Since(s.started))
	uses := map[string]int{}
	for _, function := range result.Function {
		uses[function.Name]++
	}
	for _, function := range result.Function {
		position := function.Filename
		if function.StartLine > 0 {
			position = fmt.Sprintf("%s:%d", position, function.StartLine)
		}
		if function.Name != "" && uses[function.Name] > 1 {
			function.Name += " (" + position + ")"
		}
		function.Name, function.Filename = cmp.Or(function.Name, position), s.locate(function.Filename)
	}
	return result
}

// locate makes a file's name absolute, so that pprof can list it from any folder. A name such as -e stays as it is.
func (s *samples) locate(name string) string {
	path := filepath.Join(s.folder, name)
	if info, err := os.Stat(path); filepath.IsAbs(name) || err != nil || info.IsDir() {
		return name
	}
	return path
}
