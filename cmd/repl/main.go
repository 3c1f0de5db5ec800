// Command repl is sennit: it runs Lua and JavaScript with Sennit's modules, from
// a file, the command line, a pipe or a prompt.
//
// # Files
//
//   - main.go turns an error into a message and an exit status; options.go parses the flags.
//   - execute.go picks what to run; config.go gives it an engine and its grants; links.go follows a script's link.
//   - commands.go declares the bundled commands, such as stats, whose scripts are in the folder scripts. bundled.go
//     runs them, terminal.go and progress.go print for them, and wildcards.go expands their arguments on Windows.
//   - http.go grants the module http, and checks --allow-host.
//   - about.go has the commands help and types, and the version.
//   - interrupt.go and signals_*.go handle signals; stdout.go and closedpipe_*.go notice when the reader of the output
//     has gone.
//   - profile.go has the option --profile, and samples.go takes the samples and adds them up.
//   - memory.go tunes the collector, and watches the stack.
//   - zone.go reads a TZ that is an offset.
//
// The interactive prompt is in the package internal/prompt.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

// Exit statuses.
const (
	statusOK          = 0
	statusFailed      = 1
	statusUsage       = 2
	statusLimit       = 3
	statusInterrupted = 130
	// A shell gives these for a program that SIGPIPE or SIGTERM has ended.
	statusClosedPipe = 141
	statusTerminated = 143
)

func init() { realm.InCommand = true }

func main() {
	worker.Main(worker.Setup{Engines: engines})
	defer runtime.KeepAlive(ballast())
	adoptFixedZone()
	paceCollector()
	go watchStack()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) (status int) {
	defer func() {
		if recovered := recover(); recovered != nil {
			blocking.FlushOutput()
			status = report(fmt.Errorf("internal error: %v", recovered))
		}
	}()
	surviveClosedPipe()
	options, err := parseOptions(args)
	if err != nil {
		return report(err)
	}
	err = options.execute()
	if options.asNode && err != nil {
		endBySignal(script.AsError(err).Dropped)
	}
	return report(err)
}

// usageError is a mistake in the command line.
type usageError struct {
	error
	command string // the bundled one, if any
}

func usagef(format string, args ...any) error { return usageError{error: fmt.Errorf(format, args...)} }

// report prints err, if it is worth printing, and returns the exit status for it.
func report(err error) int {
	if usage, ok := err.(usageError); ok {
		message := fault.Printable(usage.Error())
		fmt.Fprintf(os.Stderr, "sennit: %s\nTry %s --help.\n", message, strings.TrimSpace("sennit "+usage.command))
		return statusUsage
	}
	if stdout.open.Err() != nil && err == nil {
		return statusClosedPipe
	} else if err == nil {
		return statusOK
	}
	failure := script.AsError(err)
	switch {
	case stdout.open.Err() != nil || isClosedPipe(err) && (errors.Is(err, script.ErrLost) || err == failure.Cause):
		reportDropped(failure.Dropped)
		return statusClosedPipe
	case failure.Code == script.Exit:
		reportDropped(failure.Dropped)
		return exitStatus(failure.Status)
	case isBareError(failure):
		reportDropped(failure.Dropped)
		return statusFailed
	}
	fmt.Fprintln(os.Stderr, "sennit:", failure.Report())
	if failure.Status != 0 {
		return exitStatus(failure.Status)
	}
	switch failure.Code {
	case fault.Limit:
		return statusLimit
	case script.Canceled:
		return stopStatus()
	}
	return statusFailed
}

// isBareError finds Lua's error(), with which a script fails after it has printed a message of its own.
func isBareError(failure *script.Error) bool {
	thrown, ok := failure.Thrown.(*wire.Snapshot)
	return ok && thrown.IsLuaNil()
}

// reportDropped names the dropped files after an exit that prints no error of its own.
func reportDropped(names []string) {
	if len(names) > 0 {
		fmt.Fprintln(os.Stderr, "sennit:", fault.Printable(bridge.DescribeDropped(names)))
	}
}

// exitStatus keeps a failure from passing for success where the system takes only the lowest byte.
func exitStatus(asked int) int {
	if asked != 0 && asked%256 == 0 && runtime.GOOS != "windows" {
		return statusFailed
	}
	return asked
}
