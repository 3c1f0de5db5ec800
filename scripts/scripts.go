// Package scripts holds the commands that come with sennit. Each is an ordinary
// script on the public modules, which exports main(options) and returns an exit status.
package scripts

import "embed"

// Files holds the scripts.
//
//go:embed *.lua *.js pipeline
var Files embed.FS
