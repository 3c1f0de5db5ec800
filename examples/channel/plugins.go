package main

import (
	"context"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

var admit = plugins.NewHook[message, admission]("admit", "Decides on a message that this tenant sends.")
var review = plugins.NewHook[message, message]("review", "Passes on any tenant's message, or refuses it with false.")

func (s *service) pluginConfig() plugins.Config {
	globals := map[string]any{"settings": settings{}, "lookup": script.Async(s.lookup)}
	return plugins.Config{
		Engines: []script.Engine{luavm.Engine(), jsvm.Engine(jsvm.WithTransform(typescript.Transform))},
		Script:  script.Config{Modules: std.Modules(), Globals: globals, Timeout: 5 * time.Second},
		Folders: true, StoreBytes: 64 << 10, Hooks: []plugins.Declared{admit, review}, Logger: s.log,
		OnChange: func(e plugins.Event) { s.log.Info(string(e.Kind), "plugin", e.Plugin, "error", e.Err) },
		Configure: func(plugin plugins.Info, c *script.Config) error {
			tenant, known := s.tenants[plugin.Name]
			if !known {
				return plugins.Skip
			}
			c.Globals["settings"], c.Modules = tenant.settings, std.Modules(tenant.grants(plugin.FS)...)
			return nil
		},
	}
}

func (s *service) lookup(ctx context.Context, name string) (person, error) {
	caller, _ := plugins.From(ctx)
	return s.find(ctx, caller.Name, name)
}
