package std

import (
	"math"
	"slices"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/proc"
)

func (g *grants) programCalls() b.Module {
	size := b.IntBetween(0, math.MaxInt32)
	options := b.Options("Run", slices.Concat(startFields, []b.Field[runSettings]{
		inheritField,
		b.NewField("name", "", b.Optional(b.String), func(o *runSettings) **string { return &o.Name }),
		flag("discard_stdout", func(o *runSettings) *bool { return &o.Discard[0] }),
		flag("discard_stderr", func(o *runSettings) *bool { return &o.Discard[1] }),
		flag("hide_window", func(o *runSettings) *bool { return &o.HideWindow }),
		b.NewField("signal", "", b.Int, func(o *runSettings) *int { return &o.Cutoff.Signal }),
		b.NewField("timeout", "", milliseconds(), func(o *runSettings) *time.Duration { return &o.Cutoff.After }),
		b.NewField("max_stdout", "", size, func(o *runSettings) *int { return &o.Cutoff.Output[0] }),
		b.NewField("max_stderr", "", size, func(o *runSettings) *int { return &o.Cutoff.Output[1] }),
	})...)
	result := b.Record("Ran",
		b.NewField("status", "", b.Int, func(r *proc.Result) *int { return &r.Status }),
		b.NewField("signal", "", b.Int, func(r *proc.Result) *int { return &r.Signal }),
		b.NewField("stdout", "", b.Bytes, func(r *proc.Result) *[]byte { return &r.Stdout }),
		b.NewField("stderr", "", b.Bytes, func(r *proc.Result) *[]byte { return &r.Stderr }),
		b.NewField("cut_off", "", b.String, func(r *proc.Result) *string { return &r.CutOff }))
	run := func(caller *b.Instance, folder *workingFolder, words []string, o runSettings) (proc.Result, error) {
		return g.runProgram(caller.Context(), caller, folder, words, o)
	}
	declare := func(name string) b.Member {
		return b.Func4(name, "", run, b.Caller, workingFolderState, b.Strings.Arg("words"), options.Arg("options"), result)
	}
	return b.NewModule("proc", "", declare("run"), b.Async(declare("start")),
		b.Func1("has_input", "", g.hasInput, b.Caller, b.Bool))
}

// hasInput reports whether the host has given the script a standard input. It reads none of it.
func (g *grants) hasInput(caller *b.Instance) (bool, error) {
	defer g.unpin(caller)()
	input, err := g.filesFor(caller).Open("-")
	if err != nil {
		return false, nil
	}
	return true, input.Close()
}
