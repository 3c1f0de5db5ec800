package plugins

import (
	"context"
	"io/fs"
)

// Info describes a plugin.
type Info struct {
	// Name is the file's name, with its ending, or the folder's.
	Name string
	// FS holds the plugin's own files: its folder, or for a file the plugins' folder without the
	// folder plugins. An edit to a file that Configure or Order has read from it reloads the plugin.
	FS fs.FS
	// Entry is the path in FS of the script that is run, such as "init.lua".
	Entry string
	// Language is the name of the plugin's engine, such as "lua".
	Language string
}

type infoKey struct{}

// From takes the context of a Go function that a script has called, and tells which plugin that was.
// It knows in timers, callbacks and async functions too.
func From(ctx context.Context) (Info, bool) {
	info, ok := ctx.Value(infoKey{}).(Info)
	return info, ok
}
