package main

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/sennit/sennit/bindings/stubs"
	"github.com/sennit/sennit/cmd/repl/internal/prompt"
)

// release is set by the linker for an archive.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "" {
		return "sennit " + info.Main.Version
	} else if release == "" {
		return "sennit (devel)"
	}
	return "sennit " + release
}

func writeTypes(args []string) error {
	if len(args) != 1 || strings.HasPrefix(args[0], "-") {
		return usagef("give the folder to write to: sennit types DIR")
	}
	return stubs.Write(args[0], prompt.Modules()...)
}

func (o *options) showHelp(names []string) error {
	language := stubs.Lua
	if o.js {
		language = stubs.JavaScript
	}
	switch {
	case len(names) == 0:
		_, err := fmt.Print(prompt.HelpOverview(language),
			"\nsennit help NAME describes a module or function; put --js first for JavaScript.\nsennit --help lists "+
				"the commands and flags.\n")
		return err
	case len(names) > 1:
		return usagef("give one name: sennit help NAME")
	case commands[names[0]].script != "":
		o.args = names
		return o.runBundled(commands[names[0]], []string{"--help"})
	}
	page, err := prompt.Help(language, names[0])
	if err != nil {
		return usageError{error: err}
	}
	_, err = fmt.Print(page)
	return err
}
