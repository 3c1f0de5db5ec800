package script

import (
	"context"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// Async marks a Go function in Config.Globals as one that runs on a goroutine of its own, while
// the script goes on. JavaScript gets a promise, and Lua a task whose method wait gives the result.
//
// Up to 64 run at once for a VM, and more wait. The function's context has the values of the
// call that started it, and ends with that call unless Config.Background is set.
func Async(function any) any { return hostvalue.Async{Function: function} }

// Lifetime takes the context of a Go function that a script has called, and gives one that ends
// when that script's VM is closed or replaced. It has none of the caller's values. Use it for
// a subscription that a script starts. Any other context is returned as it is.
func Lifetime(ctx context.Context) context.Context {
	if instance := bridge.InstanceIn(ctx); instance != nil {
		return instance.Lifetime()
	}
	return ctx
}
