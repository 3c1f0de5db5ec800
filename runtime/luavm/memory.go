package luavm

import (
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// limitMemory enforces Config.MaxMemory from now on.
func (m *machine) limitMemory() error {
	switch {
	case m.config.MaxMemory <= 0:
		return nil
	case m.engine.setups != nil:
		return vmutil.CannotCount("a Lua VM that has a setup, whose Go code may hold anything")
	}
	bridge.Of(m.Instance()).CountsMemory = true
	m.vm.LimitMemory(interp.MemoryLimit{
		Bytes: m.config.MaxMemory, Roots: m.countRoots, Payload: adapter.CountPayload,
		WeakRoots: func(c *interp.Census) {
			m.binding.CountCallbacks(c)
			m.proxies.Count(c)
		},
		Grown: &bridge.Of(m.Instance()).Grown, Around: m.aroundCensus, Exceeded: m.stopForMemory,
	})
	return nil
}

func (m *machine) countRoots(c *interp.Census) {
	m.binding.CountTables(c)
	c.Value(m.packages)
	for _, exported := range m.exports {
		c.Value(exported.function)
		c.Value(exported.self)
	}
	for _, local := range m.locals {
		c.Variable(local)
	}
}

// aroundCensus keeps a call's first census from counting against MaxCPU, since it would fail whichever short call it
// happened to fall in. A further one is the call's own doing.
func (m *machine) aroundCensus(census func()) {
	if meter := bridge.Of(m.Instance()).Meter; meter != nil && !m.hadCensus {
		m.hadCensus = true
		defer meter.Resume(meter.Pause(false))
	}
	census()
}

// stopForMemory stops the script for good, with no finalizers. Package script then drops the VM.
func (m *machine) stopForMemory() {
	bridge.Of(m.Instance()).OverMemory = fault.New(fault.Limit, "the script passed the %d bytes that MaxMemory "+
		"allows; look for a value that grows without end, or work in smaller pieces", m.config.MaxMemory)
	m.proxies = new(stdlib.Proxies)
	m.stop()
}
