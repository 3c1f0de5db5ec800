package std

import (
	"context"
	"errors"
	"slices"
	"strings"
	"syscall"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/proc"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
)

// errTimedOut differs from the context's error, so that a host can tell a program's timeout from the script's.
const errTimedOut = syscall.ETIMEDOUT

type runSettings struct {
	proc.Command
	reading
	timeout   time.Duration
	check     *bool
	inherit   []string
	redirects []fileop.Redirect
}

type runResult struct {
	status         int
	signal         *int
	stdout, stderr b.Either[string, []byte]
}

var (
	streamNames = []string{"stdin", "stdout", "stderr"}

	// startFields say how a program starts.
	startFields = []b.Field[runSettings]{
		b.NewField("cwd", "The folder to run in; the script's working folder by default.", nonEmptyString,
			func(o *runSettings) *string { return &o.Dir }),
		b.NewField("env", "Variables to add to the environment.", b.Map(b.String),
			func(o *runSettings) *map[string]string { return &o.Env }),
		b.NewField("clear_env", "Make `env` the whole environment.", b.Bool,
			func(o *runSettings) *bool { return &o.ClearEnv }),
		b.NewField("input", "What the program reads from standard input; nothing by default.", b.Bytes,
			func(o *runSettings) *[]byte { return &o.Input }),
	}

	runOptions = b.Options("RunOptions", slices.Concat(startFields, []b.Field[runSettings]{
		b.NewField("timeout", `Kill it after this many seconds, or after a time such as "500ms".`,
			b.Derive(b.OneOf(b.Float, b.String), bridge.ParseTimeout, nil),
			func(o *runSettings) *time.Duration { return &o.timeout }),
		b.NewField("check", "With false, a status other than 0 is returned and not raised.", b.Optional(b.Bool),
			func(o *runSettings) **bool { return &o.check }),
		b.NewField("inherit", "The streams that it shares with this process, in place of pipes.",
			b.List(b.Word(streamNames...)), func(o *runSettings) *[]string { return &o.inherit }),
	}, decodingFields(func(o *runSettings) *reading { return &o.reading }))...)

	runResultType = b.OneOf(runResultRecord("RunResult", b.String,
		func(e b.Either[string, []byte]) string { return e.First }),
		runResultRecord("BinaryRunResult", b.Bytes, func(e b.Either[string, []byte]) []byte { return e.Second }),
	).SecondWhen("encoding", "binary")
)

func runResultRecord[T any](name string, content b.Type[T], pick func(b.Either[string, []byte]) T) b.Type[runResult] {
	output := b.Derive(content, nil, pick)
	return b.Record(name,
		b.NewField("status", "The exit status, or 128 plus the signal.", b.Int, func(r *runResult) *int { return &r.status }),
		b.NewField("stdout", "What it wrote to standard output.", output,
			func(r *runResult) *b.Either[string, []byte] { return &r.stdout }),
		b.NewField("stderr", "What it wrote to standard error.", output,
			func(r *runResult) *b.Either[string, []byte] { return &r.stderr }),
		b.NewField("signal", "The number of the signal that ended it, if one did.", b.Optional(b.Int),
			func(r *runResult) **int { return &r.signal }))
}

func procModule(g *grants) b.Module {
	declare := func(name, doc string) b.Member {
		return b.Func4(name, doc, g.run, b.Caller, workingFolderState, b.Strings.Arg("words"), runOptions.Arg("options"),
			runResultType).
			Example(`["sort"], {"input": "b\na\n"}`)
	}
	return b.NewModule("proc", "Running the programs that the host grants. There is no shell, so no word needs quoting.",
		declare("run", "Runs a program to its end. A status other than 0 is an error. The script's deadline ends it "+
			"and its children."),
		b.Async(declare("start", "Is `run` while the script goes on, so that several programs can run at once.")),
	)
}

func (g *grants) run(caller *b.Instance, folder *workingFolder, words []string,
	o runSettings) (result b.Either[runResult, runResult], err error) {
	ctx := caller.Context()
	if o.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, o.timeout)
		defer cancel()
	}
	ended, err := g.runProgram(ctx, caller, folder, words, o)
	switch {
	case err != nil && caller.Err() == nil && ctx.Err() != nil:
		return result, fault.New(fault.Limit, "%s was killed after its `timeout` of %v", fault.Quote(words[0]),
			o.timeout).Because(errTimedOut)
	case err != nil:
		return result, err
	case ended.Status != 0 && (o.check == nil || *o.check):
		return result, failedProgram(words[0], ended.Result)
	}
	record := runResult{status: ended.Status}
	if ended.Signal != 0 {
		record.signal = &ended.Signal
	}
	record.stdout, err = o.decode(caller, "the output of "+words[0], ended.Stdout)
	if err == nil {
		record.stderr, err = o.decode(caller, "the error output of "+words[0], ended.Stderr)
	}
	return b.Either[runResult, runResult]{First: record, Second: record, IsSecond: o.source.binary}, err
}

func (o *runSettings) decode(caller *b.Instance, name string, output []byte) (b.Either[string, []byte], error) {
	if o.source.binary {
		return b.Either[string, []byte]{Second: output}, nil
	}
	text, err := decode(caller, output, o.source.encoding, utf.Options{Replace: o.replace})
	if bad, ok := errors.AsType[*fault.Error](err); ok && bad.Code == fault.Encoding {
		located := *bad
		located.Path, located.Message = name, bad.Message+"; name the program's `encoding`, or \"binary\" for bytes"
		err = &located
	}
	return b.Either[string, []byte]{First: text}, err
}

func failedProgram(name string, ended proc.Result) error {
	const shownBytes = 2000
	failure := fault.New(fault.IO, "%s ended with status %d; with `check` set to false that is no error",
		fault.Quote(name), ended.Status)
	if said := strings.TrimSpace(string(ended.Stderr[max(len(ended.Stderr)-shownBytes, 0):])); said != "" {
		failure.Message += "\nIt said: " + strings.ToValidUTF8(strings.ReplaceAll(said, "`", "'"), "\uFFFD")
	}
	return failure
}
