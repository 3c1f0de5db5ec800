package main

import (
	"strings"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/stubs"
)

func writeTypes(args []string) error {
	if len(args) != 1 || strings.HasPrefix(args[0], "-") {
		return usagef("give the folder to write to: sennit types DIR")
	}
	return stubs.Write(args[0], std.Modules()...)
}
