package plugins

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/runtime/script"
)

// configure returns what the host grants to one version.
func (s *Set) configure(v *version) (script.Config, error) {
	c := s.config.Script
	if v.logger != nil {
		c.Stdout, c.Stderr = nil, nil
	}
	if s.config.Configure == nil {
		return c, nil
	}
	c.Modules, c.Args = slices.Clone(c.Modules), slices.Clone(c.Args)
	c.Globals, c.Env, c.Advice = writableCopy(c.Globals), writableCopy(c.Env), writableCopy(c.Advice)
	// The host may keep the FS as a grant, and what a script then reads is data, not a reason to reload.
	files := &trackedFiles{ownFiles: v.own, snapshot: v.files}
	defer files.stopped.Store(true)
	info := v.info
	info.FS = files
	var err error
	s.arranging.Lock()
	defer s.arranging.Unlock()
	runHandler(func() { err = s.config.Configure(info, &c) })
	if len(c.Env) == 0 && s.config.Script.Env == nil {
		c.Env = nil // even an empty one is a grant
	}
	return c, err
}

func writableCopy[K comparable, V any](original map[K]V) map[K]V {
	copied := make(map[K]V, len(original))
	maps.Copy(copied, original)
	return copied
}

// addSetServices adds what the set itself provides to a plugin: its imports, locked streams and error handler.
func (s *Set) addSetServices(v *version, c *script.Config) importFiles {
	imports := importFiles{snapshot: v.files, own: v.own, entry: v.info.Entry, shared: s.shared}
	if s.config.Configure != nil {
		imports.shared = share(c.Imports)
	}
	c.Imports = imports
	c.Stdout, c.Stderr = stdio.Lock(c.Stdout, &s.output), stdio.Lock(c.Stderr, &s.output)
	c.OnError = v.errorHandler(c.OnError, c.Stderr)
	v.onError = c.OnError
	return imports
}

// errorHandler takes the failures that belong to no caller.
func (v *version) errorHandler(host func(error), stderr io.Writer) func(error) {
	return func(err error) {
		failure := v.named(err, "in")
		if errors.Is(failure, script.ErrLost) {
			v.reportRestart(failure)
		}
		switch {
		case host != nil:
			runHandler(func() { host(failure) })
		case v.logger != nil:
			v.logger.Error(failure.Error(), "code", string(failure.Code))
		case stderr != nil:
			_, _ = fmt.Fprintln(stderr, failure.Report()) // a failure to print has nowhere to be reported
		}
	}
}

// named makes sure that an error names the plugin, even if its position is in a shared helper or unknown.
func (v *version) named(err error, relation string) *script.Error {
	failure := *script.AsError(err)
	if failure.File == "" {
		failure.File = v.name
	} else if failure.File != v.name && !strings.HasPrefix(failure.File, v.name+"/") {
		failure.Message += " (" + relation + " " + v.name + ")"
	}
	return &failure
}
