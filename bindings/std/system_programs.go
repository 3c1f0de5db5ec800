package std

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
)

// programHost is a Files whose programs run in another process.
type programHost interface {
	ControlProgram(fileop.ProgramRequest) (fileop.ProgramResult, error)
}

// ownPrograms holds the programs that one VM has spawned.
type ownPrograms struct {
	fileop.Programs
	// tracked has them closed with the VM.
	tracked *bridge.Object
}

var (
	ownProgramsState = b.State[ownPrograms]()
	ownProgramsClass = &bridge.Class{Name: "Programs", Serial: true, Lasting: true}
)

func (g *grants) control(programs *fileop.Programs, r fileop.ProgramRequest) (fileop.ProgramResult, error) {
	if host, ok := g.backend.(programHost); ok {
		return host.ControlProgram(r)
	}
	return programs.Do(g.backend, r)
}

// await performs a request that waits for a program. The end of ctx ends the program, and so the wait.
func (g *grants) await(ctx context.Context, programs *fileop.Programs,
	r fileop.ProgramRequest,
) (fileop.ProgramResult, error) {
	stop := context.AfterFunc(ctx, func() {
		_, _ = g.control(programs, fileop.ProgramRequest{Op: fileop.CloseProgram, Handle: r.Handle}) // that cannot fail
	})
	result, err := g.control(programs, r)
	if stop(); ctx.Err() != nil && (err != nil || r.Op != fileop.AwaitProgram) { // what was read may have been cut short
		return fileop.ProgramResult{}, ctx.Err()
	}
	return result, err
}

func (g *grants) startProgram(caller *b.Instance, programs *fileop.Programs, folder *workingFolder, words []string,
	o runSettings,
) (fileop.ProgramResult, error) {
	command := o.Command
	command.Words, command.Dir, command.MaxOutput = words, folder.resolveName(cmp.Or(o.Dir, ".")), caller.MaxBytes()
	for i, name := range streamNames {
		command.Inherit[i] = slices.Contains(o.inherit, name)
	}
	request := fileop.ProgramRequest{Op: fileop.StartProgram, Command: &command}
	copy(request.Redirects[:], o.redirects)
	return g.control(programs, request)
}

func (g *grants) runProgram(ctx context.Context, caller *b.Instance, folder *workingFolder, words []string,
	o runSettings,
) (fileop.ProgramResult, error) {
	if err := ctx.Err(); err != nil {
		return fileop.ProgramResult{}, err
	}
	var programs fileop.Programs
	started, err := g.startProgram(caller, &programs, folder, words, o)
	if err != nil {
		return started, err
	}
	return g.await(ctx, &programs, fileop.ProgramRequest{Op: fileop.FinishProgram, Handle: started.Handle})
}

func (g *grants) spawn(caller *b.Instance, own *ownPrograms, open *descriptors, words []string,
	o runSettings,
) (fileop.ProgramResult, error) {
	if err := openRedirects(open, o.redirects); err != nil {
		return fileop.ProgramResult{}, err
	}
	if own.tracked == nil {
		own.tracked = bridge.Of(caller).Track(ownProgramsClass, &own.Programs)
	}
	return g.startProgram(caller, &own.Programs, workingFolderOf(caller), words, o)
}

func (g *grants) spawnAndWait(caller *b.Instance, open *descriptors, words []string,
	o runSettings,
) (fileop.ProgramResult, error) {
	if err := openRedirects(open, o.redirects); err != nil {
		return fileop.ProgramResult{}, err
	}
	return g.runProgram(caller.Context(), caller, workingFolderOf(caller), words, o)
}

func openRedirects(open *descriptors, redirects []fileop.Redirect) error {
	for i, redirect := range redirects {
		if redirect.Kind == fileop.ToFile {
			descriptor, err := open.find(redirect.Number)
			if err != nil {
				return err
			}
			redirects[i].Open(descriptor)
		}
	}
	return nil
}

// programCalls declares native/proc, which runtime/node/lib/programs.d.ts describes.
func (g *grants) programCalls() b.Module {
	type request = fileop.ProgramRequest
	type result = fileop.ProgramResult
	words, options, results := b.Strings.Arg("words"), spawnOptions().Arg("options"), programResultType()
	requests := b.Options("Request",
		whole("handle", func(r *request) *int { return &r.Handle }),
		whole("stream", func(r *request) *int { return &r.Stream }),
		whole("pid", func(r *request) *int { return &r.Pid }),
		whole("signal", func(r *request) *int { return &r.Signal }),
		flag("flag", func(r *request) *bool { return &r.Flag }),
		b.NewField("data", "", b.Bytes, func(r *request) *[]byte { return &r.Data })).Arg("request")
	immediate := func(name string, op fileop.ProgramOp) b.Member {
		return b.Func2(name, "", func(own *ownPrograms, r request) (result, error) {
			r.Op = op
			return g.control(&own.Programs, r)
		}, ownProgramsState, requests, results)
	}
	waiting := func(name string, op fileop.ProgramOp, results b.Type[result]) b.Member {
		return b.Async(b.Func3(name, "", func(caller *b.Instance, own *ownPrograms, r request) (result, error) {
			r.Op = op
			return g.await(caller.Context(), &own.Programs, r)
		}, b.Caller, ownProgramsState, requests, results))
	}
	data := b.Derive(b.Bytes, nil, func(r result) []byte { return r.Data })
	module := b.NewModule("proc", "",
		b.Func4("run", "", g.spawnAndWait, b.Caller, descriptorsState, words, options, results),
		b.Func5("spawn", "", g.spawn, b.Caller, ownProgramsState, descriptorsState, words, options, results),
		waiting("read", fileop.ReadPipe, data), waiting("write", fileop.WritePipe, data),
		waiting("wait", fileop.AwaitProgram, results), waiting("next_signal", fileop.NextSignal, results),
		immediate("signal", fileop.SignalProgram), immediate("spare", fileop.SpareProgram),
		immediate("close_pipe", fileop.ClosePipe), immediate("close", fileop.CloseProgram),
		immediate("kill", fileop.Kill), immediate("listen", fileop.Listen), immediate("identify", fileop.Identify),
		b.Func1("has_input", "", g.hasInput, b.Caller, b.Bool))
	bridge.MarkWaits(bridge.ModuleRef(module).Module(), "read", "write", "wait", "next_signal")
	return module
}

func whole[S any](name string, in func(*S) *int) b.Field[S] { return b.NewField(name, "", b.Int, in) }

func spawnOptions() b.Type[runSettings] {
	size := b.IntBetween(0, math.MaxInt32)
	kinds := map[string]fileop.RedirectKind{
		"standard": fileop.ToStandardStream, "program": fileop.ToProgram, "file": fileop.ToFile,
	}
	kind := b.Derive(b.String, func(name string) (fileop.RedirectKind, error) { return kinds[name], nil }, nil)
	redirect := b.Options("Redirect",
		b.NewField("kind", "", kind, func(r *fileop.Redirect) *fileop.RedirectKind { return &r.Kind }),
		whole("number", func(r *fileop.Redirect) *int { return &r.Number }))
	return b.Options("Run", slices.Concat(startFields, []b.Field[runSettings]{
		b.NewField("redirects", "", b.List(redirect), func(o *runSettings) *[]fileop.Redirect { return &o.redirects }),
		b.NewField("name", "", b.Optional(b.String), func(o *runSettings) **string { return &o.Name }),
		flag("live_input", func(o *runSettings) *bool { return &o.LiveInput }),
		flag("discard_stdout", func(o *runSettings) *bool { return &o.Discard[0] }),
		flag("discard_stderr", func(o *runSettings) *bool { return &o.Discard[1] }),
		flag("hide_window", func(o *runSettings) *bool { return &o.HideWindow }),
		flag("detached", func(o *runSettings) *bool { return &o.Detached }),
		whole("signal", func(o *runSettings) *int { return &o.Cutoff.Signal }),
		b.NewField("timeout", "", milliseconds(), func(o *runSettings) *time.Duration { return &o.Cutoff.After }),
		b.NewField("max_stdout", "", size, func(o *runSettings) *int { return &o.Cutoff.Output[0] }),
		b.NewField("max_stderr", "", size, func(o *runSettings) *int { return &o.Cutoff.Output[1] }),
	})...)
}

func programResultType() b.Type[fileop.ProgramResult] {
	type result = fileop.ProgramResult
	return b.Record("Result",
		whole("handle", func(r *result) *int { return &r.Handle }),
		whole("pid", func(r *result) *int { return &r.Pid }),
		whole("parent", func(r *result) *int { return &r.Parent }),
		whole("status", func(r *result) *int { return &r.Status }),
		whole("signal", func(r *result) *int { return &r.Signal }),
		flag("flag", func(r *result) *bool { return &r.Flag }),
		b.NewField("stdout", "", b.Bytes, func(r *result) *[]byte { return &r.Stdout }),
		b.NewField("stderr", "", b.Bytes, func(r *result) *[]byte { return &r.Stderr }),
		b.NewField("cut_off", "", b.String, func(r *result) *string { return &r.CutOff }))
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
