package luavm

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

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

// callbackFailure is for a callback that the host has called while the VM was idle.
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
	cause := table.RawGetString("cause")
	return cause, lua.LVAsBool(cause)
}

func (causeReader) GoError(value lua.LValue) error { return adapter.Cause(value) }

func (r causeReader) Describe(value lua.LValue) bridge.Cause {
	return bridge.Cause{Message: r.m.describe(value, ""), Stack: stackLines(r.m.withCoroutines(value, nil))}
}
