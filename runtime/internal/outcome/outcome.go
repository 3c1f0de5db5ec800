// Package outcome holds the rules for how a call ends, which every machine follows.
package outcome

import (
	"context"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// SettleExit handles the open writers if err says that the script has exited: status 0 completes them all, and
// any other status discards them all. It returns err, or the error of a writer that could not be completed.
func SettleExit(in *bridge.Instance, err error) error {
	exit, ok := err.(*script.Error)
	switch {
	case !ok || exit.Code != script.Exit:
		return err
	case exit.Cause != nil: // a Go function has passed on the exit of another VM's script
		failure := *exit
		failure.Code = fault.Host
		return &failure
	case exit.Status != 0:
		in.DropAll()
		return err
	}
	if unfinished := in.Complete(); unfinished != nil {
		return unfinished
	}
	return err
}

// Stopped is script.Stopped as a plain error.
func Stopped(ctx context.Context) error { return script.Stopped(ctx) }
