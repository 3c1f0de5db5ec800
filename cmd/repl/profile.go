package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/pprof/profile"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

func (o *options) setProfile(path string) error {
	if path == "" || strings.HasPrefix(path, "-") || engineOfFile(path) != nil {
		return errors.New("give the file to write, as in --profile out.pprof script.lua")
	}
	o.profile = path
	return nil
}

// checkProfile refuses --profile wherever no script of the user's would run in this process.
func (o *options) checkProfile() error {
	switch {
	case o.profile == "" || o.help:
		return nil
	case o.sandbox != nil:
		return usagef("--profile cannot see into the process that --sandbox starts; leave out one of them")
	case o.memory > 0:
		return usagef("--profile cannot see into the process that --memory starts; leave out one of them")
	case o.version:
		return usagef("--profile needs a script, and --version runs none; leave out one of them")
	case o.code != nil:
		return nil
	case len(o.args) == 0 && (o.banner || isTerminal(os.Stdin)):
		return usagef("--profile needs a script, and does not work at the prompt; give a file, -e or -p")
	case o.namesCommand():
		return usagef("--profile is for your own scripts, not for the command %s; leave it out", o.args[0])
	}
	return nil
}

// runScript is withVM for the user's own script, which may be profiled.
func (o *options) runScript(engine script.Engine, c script.Config, use vmUser) (err error) {
	if o.profile == "" {
		return withVM(engine, c, use)
	}
	file, err := o.createProfile()
	if err != nil {
		return usagef("--profile cannot write %s: %v", fault.Quote(o.profile), err)
	}
	p := &profiler{Engine: engine, samples: newSamples()}
	finish := sync.OnceValue(func() bool {
		p.stop()
		err := errors.Join(p.samples.profile().Write(file), file.Close())
		if err != nil {
			fmt.Fprintf(os.Stderr, "sennit: --profile cannot write %s: %v\n", fault.Quote(o.profile), err)
		}
		return err == nil
	})
	finishProfile.Store(&finish)
	defer func() {
		if !finish() && err == nil {
			err = &script.Error{Code: script.Exit, Status: statusFailed}
		}
	}()
	if o.timeout > 0 {
		// There is no worker to kill, so a script that cannot be stopped takes this process with it.
		last := max(o.timeout, o.timeout+stopTimeout) // the sum may overflow
		defer time.AfterFunc(last, func() { abandon("the script passed its time limit", statusLimit) }).Stop()
	}
	return withVM(p, c, use)
}

// finishProfile holds the function that writes the profile, if there is one, for abandon.
var finishProfile atomic.Pointer[func() bool]

// createProfile replaces nothing but an earlier profile. Whoever forgets the option's value has named a script or its
// data instead.
func (o *options) createProfile() (*os.File, error) {
	const anotherName = "give another name, such as out.pprof"
	if existing, err := os.Stat(o.profile); err == nil && existing.Mode().IsRegular() {
		if o.isScript(existing) {
			return nil, errors.New("it is the script; " + anotherName)
		} else if existing.Size() > 0 && !isProfile(o.profile) {
			return nil, errors.New("it exists, and is not a profile; remove it, or " + anotherName)
		}
	}
	file, err := os.OpenFile(o.profile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%w; name a file in a folder that exists, and that you may write to", failure.Err)
	}
	return file, err
}

func (o *options) isScript(file fs.FileInfo) bool {
	if o.code != nil {
		return false
	}
	source, _ := os.Stdin.Stat() // nil is the same as no file
	if len(o.args) > 0 && o.args[0] != "-" {
		source, _ = os.Stat(o.args[0])
	}
	return os.SameFile(file, source)
}

// isProfile looks at the start of a file first, since the parser would read all of a large one into memory.
func isProfile(path string) bool {
	const gzipMagic, largest = "\x1f\x8b", 16 << 20
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(file)
	start, _ := reader.Peek(len(gzipMagic)) // a shorter file fails the comparison
	if info, err := file.Stat(); err != nil || info.Size() > largest || string(start) != gzipMagic {
		return false
	}
	parsed, err := profile.Parse(reader)
	return err == nil && len(parsed.SampleType) > 0
}
