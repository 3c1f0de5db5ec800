package luavm

import (
	"regexp"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// protect calls a Lua function for the host, and catches its error. Afterwards the stack holds only the function's
// results.
func (m *machine) protect(function lua.LValue, args ...lua.LValue) error {
	L := m.state
	L.SetTop(0)
	L.Push(function)
	for _, arg := range args {
		L.Push(arg)
	}
	var trace []call
	if raised := m.vm.CallFromHost(len(args), func() { trace = scriptCalls(L) }); raised != nil {
		return m.failure(raised, trace)
	}
	return nil
}

// positionPrefix matches the "file:line: " that Lua puts before a message. A Lua error is only a string, so there is no
// other record of the position that error(message, level) chose.
var positionPrefix = regexp.MustCompile(`^([^\n]*?):(\d+): `)

// failure converts an error that the script has not caught.
func (m *machine) failure(raised *lua.ApiError, trace []call) *script.Error {
	trace = m.withCoroutines(raised.Object, trace)
	failure := &script.Error{Code: script.Runtime, Stack: stackLines(trace)}
	failure.Message = m.describe(raised.Object, "the script raised ")
	if len(trace) > 0 {
		failure.File, failure.Line = trace[0].file, trace[0].line
	}
	position := positionPrefix.FindStringSubmatch(failure.Message)
	if position != nil && m.sources.text(position[1]) != "" {
		failure.File, failure.Message = position[1], failure.Message[len(position[0]):]
		failure.Line, _ = strconv.Atoi(position[2])
	}
	failure.Source = vmutil.SourceLine(m.sources.text(failure.File), failure.Line)
	switch cause := adapter.Cause(raised.Object); {
	case cause != nil:
		failure.Code, failure.Cause = script.AsError(cause).Code, cause
	case raised.Type == lua.ApiErrorPanic:
		failure.Code = fault.Panic
	case interp.IsOverflow(raised.Object):
		failure.Code = fault.Limit
	}
	if raised.Type != lua.ApiErrorPanic {
		m.keepThrown(failure, raised.Object)
	}
	return failure
}

func stackLines(trace []call) (lines []string) {
	for _, call := range trace {
		lines = append(lines, call.String())
	}
	return vmutil.ShortenStack(lines)
}

// describe returns the message of a raised value, which may run its __tostring. A value with no message is
// shown after preface.
func (m *machine) describe(raised lua.LValue, preface string) string {
	L := m.state
	m.binding.Fill(L, raised)
	if toString, ok := interp.MetaField(L, raised, "__tostring").(*lua.LFunction); ok {
		if text, _ := callOnce(L, toString, []lua.LValue{raised}); text.Type() == lua.LTString {
			return text.String()
		}
	}
	if table, ok := raised.(*lua.LTable); ok {
		if message, ok := interp.Field(table, "message").(lua.LString); ok {
			return string(message)
		}
	}
	if lua.LVCanConvToString(raised) {
		return raised.String()
	}
	return preface + (&inspector{cut: true}).inspect(raised)
}

// keepThrown gives failure a copy of the raised value, and the value's causes.
func (m *machine) keepThrown(failure *script.Error, raised lua.LValue) {
	if causes, ok := bridge.FollowCauses[lua.LValue](causeReader{m}, raised).(*bridge.Causes); ok {
		failure.Cause = causes
	}
	snapshot := new(wire.Snapshot)
	if m.binding.FromLua(m.state, "", raised, snapshot.Target(nil)) == nil {
		failure.Thrown = snapshot
	}
}

// callbackFailure converts the error of a callback that the host has called while the VM was idle.
func (m *machine) callbackFailure(thrown *bridge.Thrown) *script.Error {
	failure, raised := script.AsError(thrown), thrown.Value.(lua.LValue)
	if raised.Type() == lua.LTTable && adapter.Cause(raised) == nil {
		failure.Message = m.describe(raised, "the script raised ")
	}
	m.keepThrown(failure, raised)
	return failure
}

// causeReader is a bridge.CauseReader.
type causeReader struct{ m *machine }

func (causeReader) Next(value lua.LValue) (lua.LValue, bool) {
	table, ok := value.(*lua.LTable)
	if !ok {
		return nil, false
	}
	cause := interp.Field(table, "cause")
	return cause, lua.LVAsBool(cause)
}

func (causeReader) GoError(value lua.LValue) error { return adapter.Cause(value) }

func (r causeReader) Describe(value lua.LValue) bridge.Cause {
	return bridge.Cause{Message: r.m.describe(value, ""), Stack: stackLines(r.m.withCoroutines(value, nil))}
}
