package luavm

import (
	"cmp"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// maxSampledCalls bounds the cost of a sample in a deep recursion.
const maxSampledCalls = 256

// sampler records a VM's stack for a profiler. It implements bridge.Sampler.
type sampler struct {
	vm *interp.VM
	// functions keeps the first description of each function, so that callers who name it differently do not split it.
	functions map[definition]bridge.Place
	stack     []bridge.Place
}

// definition identifies a function without keeping its code alive.
type definition struct {
	source            string
	firstLine, number int
}

// NewSampler implements bridge.Sampled.
func (m *machine) NewSampler(record func([]bridge.Place)) (bridge.Sampler, error) {
	s := &sampler{vm: m.vm, functions: map[definition]bridge.Place{}}
	m.vm.SetSampler(func(L *lua.LState) { record(s.walk(L)) })
	return s, nil
}

func (s *sampler) Request() { s.vm.Sample() }
func (*sampler) Collect()   {}

// walk lists the Lua functions of the running thread, and then those of the threads that have resumed it.
func (s *sampler) walk(L *lua.LState) []bridge.Place {
	s.stack = s.stack[:0]
	for ; L != nil; L = L.Parent {
		for frame := range interp.Frames(L) {
			if len(s.stack) == maxSampledCalls {
				return s.stack
			} else if proto := interp.ProtoOf(frame.Function); proto != nil {
				s.stack = append(s.stack, s.place(frame, proto))
			}
		}
	}
	return s.stack
}

func (s *sampler) place(frame interp.Frame, proto *interp.Proto) bridge.Place {
	key := definition{proto.Source.Name, proto.LineDefined, proto.Number}
	place, known := s.functions[key]
	if !known {
		place = bridge.Place{File: proto.Source.Name, FirstLine: proto.LineDefined}
		if path, isFile := strings.CutPrefix(proto.Source.FullName, "@"); isFile {
			place.File = path // the name in messages may have been shortened
		}
		if proto.LineDefined > 0 {
			place.Function = definedName(frame, vmutil.SourceLine(proto.Source.Text, proto.LineDefined))
		}
		s.functions[key] = place
	}
	// A function's hidden first and last instructions may have no line.
	place.Line = cmp.Or(frame.Line(), place.FirstLine)
	return place
}

// functionHead matches the start of a function, with the name that it is assigned to or declared under.
var functionHead = regexp.MustCompile(`(?:([A-Za-z_][\w.]*)\s*=\s*)?\bfunction\b\s*([\w.:]*)\s*\(`)

// definedName reads a function's name from the line that defines it, since a caller may know it only as a parameter, and
// a tail call or a Go function does not name it at all. The caller's name serves where the line leaves a doubt.
func definedName(frame interp.Frame, line string) string {
	if heads := functionHead.FindAllStringSubmatch(line, 2); len(heads) == 1 {
		return cmp.Or(heads[0][2], heads[0][1])
	} else if name, _ := frame.Name(); name != "?" && !strings.HasPrefix(name, "(") {
		return name
	}
	return ""
}
