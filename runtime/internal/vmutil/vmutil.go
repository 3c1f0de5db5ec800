// Package vmutil has what every engine does alike: it prepares source text, and makes the errors that end a call.
package vmutil

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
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

// NoFunction is the error for calling a function that is not among known.
func NoFunction(name string, known []string) *script.Error {
	message := "the script has no function " + fault.Quote(name)
	if nearest, found := fault.Nearest(name, known); found {
		message += "; did you mean " + fault.Quote(nearest) + "?"
	}
	return &script.Error{Code: fault.Name, Message: message, Cause: script.ErrNoFunction}
}

// Exited is the error for a script that asked to exit.
func Exited(status int) *script.Error {
	return &script.Error{Code: script.Exit, Status: status, Message: fmt.Sprint("the script exited with status ", status)}
}

// shownCalls is how many calls at each end of a deep stack are worth reading.
const shownCalls = 8

// ShortenStack leaves out the middle of a deep stack.
func ShortenStack(stack []string) []string {
	hidden := len(stack) - 2*shownCalls
	if hidden <= 1 {
		return stack
	}
	return append(append(stack[:shownCalls:shownCalls], fmt.Sprintf("... %d more calls", hidden)),
		stack[len(stack)-shownCalls:]...)
}

// LargeSourceFix is the advice for a source that is past the engine's limit.
const LargeSourceFix = "split it into smaller files (a Go host sets the limit with WithMaxSource)"

// PrepareSource drops a BOM and turns a #! line into a comment, so that lines keep their numbers.
func PrepareSource(name, text, comment string, maxSize int) (string, *script.Error) {
	if len(text) > maxSize {
		return "", &script.Error{Code: fault.Limit, File: name,
			Message: fmt.Sprintf("the source takes %d bytes, past the limit of %d; %s", len(text), maxSize, LargeSourceFix)}
	}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return "", &script.Error{Code: fault.Encoding, File: name, Message: "the script is saved as UTF-16; save it as UTF-8"}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.HasPrefix(text, "#!") {
		text = comment + " " + text[len("#!"):]
	}
	return text, nil
}

// SourceLine returns line number (from 1) of text, without its ending.
func SourceLine(text string, number int) string {
	for line := range strings.Lines(text) {
		number--
		if number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// SourceColumn counts characters, from 1, up to a byte offset in line.
func SourceColumn(line string, offset int) int {
	return utf8.RuneCountInString(line[:min(max(offset, 0), len(line))]) + 1
}

// Unpinned returns the Config with its writers and OnError under [bridge.Instance.Unpin].
func Unpinned(instance *bridge.Instance, c script.Config) script.Config {
	c.Stdout, c.Stderr = stdio.Unpinned(instance, c.Stdout), stdio.Unpinned(instance, c.Stderr)
	onError := c.OnError
	c.OnError = func(err error) {
		defer instance.Unpin()()
		onError(err)
	}
	return c
}

// CannotCount returns the error for a Config.MaxMemory that an engine is unable to enforce.
func CannotCount(what string) error {
	return fault.New(fault.Argument, "Config.MaxMemory cannot be counted in-process for %s; run the engine in a "+
		"worker, with worker.Engine, or leave it zero for the guard of the whole process", what)
}
