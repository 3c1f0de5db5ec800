package std

import (
	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// standardInput keeps a second reader from silently missing what the first has read ahead.
type standardInput struct{ readAhead bool }

var standardInputKey bridge.StateKey

// standardInputAt returns the state of standard input if path is "-", and otherwise nil.
func standardInputAt(caller *b.Instance, path string) *standardInput {
	if path != "-" {
		return nil
	}
	return bridge.StateOf[standardInput]((*bridge.State)(caller).Instance(), &standardInputKey)
}

func (in *standardInput) note(readAhead bool) {
	if in != nil {
		in.readAhead = readAhead
	}
}

func (in *standardInput) checkWhole() error {
	if in == nil || !in.readAhead {
		return nil
	}
	return fault.New(fault.IO,
		"an earlier reader has taken more of standard input than it has given; keep that reader, and go on with it")
}
