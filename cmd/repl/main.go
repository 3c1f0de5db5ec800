// Command repl is sennit: it runs Lua and JavaScript with Sennit's modules, from
// a file, the command line, a pipe or a prompt.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/sennit/sennit/core/fault"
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
)

func main() {
	worker.Main(worker.Setup{Engines: engines})
	defer runtime.KeepAlive(ballast())
	go watchStack()
	os.Exit(run(os.Args[1:]))
}

func run(args []string) (status int) {
	defer func() {
		if recovered := recover(); recovered != nil {
			status = report(fmt.Errorf("internal error: %v", recovered))
		}
	}()
	surviveClosedPipe()
	options, err := parseOptions(args)
	if err != nil {
		return report(err)
	}
	return report(options.execute())
}

// usageError is a mistake in the command line.
type usageError struct {
	error
	command string // the bundled one, if any
}

func usagef(format string, args ...any) error { return usageError{error: fmt.Errorf(format, args...)} }

// report prints err, if it is worth printing, and returns the exit status for it.
func report(err error) int {
	if err == nil || stdout.open.Err() != nil || errors.Is(err, syscall.EPIPE) && errors.Is(err, script.ErrLost) {
		return statusOK
	}
	if usage, ok := err.(usageError); ok {
		fmt.Fprintf(os.Stderr, "sennit: %s\nTry %s --help.\n", fault.Printable(usage.Error()), strings.TrimSpace("sennit "+usage.command))
		return statusUsage
	}
	failure := script.AsError(err)
	if failure.Code == script.Exit {
		return failure.Status
	}
	fmt.Fprintln(os.Stderr, "sennit:", failure.Report())
	switch failure.Code {
	case fault.Limit:
		return statusLimit
	case script.Canceled:
		return statusInterrupted
	}
	return statusFailed
}
