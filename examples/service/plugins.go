package main

import (
	"context"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

var workerSetup = worker.Setup{Engines: []script.Engine{luavm.Engine(), jsvm.Engine()}}
var onOrder = plugins.NewHook[order, receipt]("on_order", "Prices an order of one of this tenant's customers.")

func (s *service) pluginConfig() plugins.Config {
	sandbox := worker.Limits{Sandbox: true}
	return plugins.Config{
		Engines: []script.Engine{worker.Engine(luavm.Engine(), sandbox), worker.Engine(jsvm.Engine(), sandbox)},
		Script: script.Config{
			Modules: append(std.Modules(), web.Module(nil, s.upstream)),
			Globals: map[string]any{"upstream": "http://" + s.upstream},
			Advice:  map[fault.Topic]string{fault.Grant: "", fault.HostGrant: "; a script may reach only `upstream`"},
			Timeout: 5 * time.Second, MaxCPU: 250 * time.Millisecond, MaxMemory: 64 << 20, MaxBytes: 1 << 20,
		},
		Hooks: []plugins.Declared{onOrder}, Logger: s.log, MaxLive: 32, IdleAfter: time.Minute,
		Store: s.db, StoreBytes: 64 << 10, OnCall: func(c plugins.CallInfo) { s.charge(c.Plugin, c.CPU) },
	}
}

func (s *service) load(ctx context.Context, u upload) error {
	return s.set.Put(ctx, u.tenant, fstest.MapFS{u.file: {Data: u.source}})
}
