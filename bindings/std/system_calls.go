package std

import (
	"io/fs"
	"slices"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
)

// SystemCalls declares what Node's fs or child_process needs beyond the module files or proc. These calls have the same
// grants and the same code behind them, but give the results and error numbers of the system's own calls. The
// JavaScript engine finds this method through the module's declaration, and no script can reach the calls directly.
func (g *grants) SystemCalls(module string) b.Module {
	if module == "proc" {
		return markStandard(g.programCalls())
	}
	return markStandard(g.fileCalls())
}

func flag[S any](name string, in func(*S) *bool) b.Field[S] { return b.NewField(name, "", b.Bool, in) }

func userField() b.Field[fileop.Request] {
	return b.NewField("user", "", b.Int, func(r *fileop.Request) *int { return &r.User })
}

func groupField() b.Field[fileop.Request] {
	return b.NewField("group", "", b.Int, func(r *fileop.Request) *int { return &r.Group })
}

func (g *grants) fileCalls() b.Module {
	type request = fileop.Request
	options := b.Options("Request",
		b.NewField("source", "", b.String, func(r *request) *string { return &r.Source }),
		b.NewField("mode", "", modeType, func(r *request) *fs.FileMode { return &r.Mode }),
		b.NewField("size", "", b.Derive(b.Float, func(size float64) (int64, error) { return int64(size), nil }, nil),
			func(r *request) *int64 { return &r.Size }),
		userField(), groupField(),
		flag("follow", func(r *request) *bool { return &r.Follow }),
		flag("parents", func(r *request) *bool { return &r.Parents }),
		flag("replace", func(r *request) *bool { return &r.Replace }),
	).Arg("request")
	writing := b.Options("Write",
		flag("append", func(o *files.WriteOptions) *bool { return &o.Append }),
		flag("exclusive", func(o *files.WriteOptions) *bool { return &o.Exclusive }),
		flag("sync", func(o *files.WriteOptions) *bool { return &o.Sync }),
		b.NewField("mode", "", b.Optional(modeType), func(o *files.WriteOptions) **fs.FileMode { return &o.Mode }),
	).Arg("options")
	perform := func(caller *b.Instance, op fileop.Op, path string, r request) (fileop.Result, error) {
		r.Op, r.Path, r.POSIX = op, path, true
		return g.perform(caller, r)
	}
	change := func(name string, op fileop.Op) b.Member {
		return b.Func3(name, "", func(caller *b.Instance, path string, r request) (b.None, error) {
			_, err := perform(caller, op, path, r)
			return b.None{}, err
		}, b.Caller, pathArg, options, b.Nothing)
	}
	module := b.NewModule("files", "", append(slices.Concat(g.descriptorCalls(), g.inputCalls()),
		change("mkdir", fileop.Mkdir), change("rename", fileop.Rename), change("copy_file", fileop.Copy),
		change("unlink", fileop.Unlink), change("rmdir", fileop.Rmdir), change("truncate", fileop.Truncate),
		change("symlink", fileop.Symlink), change("link", fileop.HardLink), change("chown", fileop.SetOwner),
		b.Func3("stat", "", func(caller *b.Instance, path string, r request) (*files.Info, error) {
			result, err := perform(caller, fileop.Stat, path, r)
			return result.Info, err
		}, b.Caller, pathArg, options, b.Optional(exactStatType())),
		b.Func4("merge", "", func(caller *b.Instance, from, to string, o files.MergeOptions) (files.Merged, error) {
			o.Home, _ = g.cwd(workingFolderOf(caller)) // without one, no relative path leads anywhere
			result, err := perform(caller, fileop.Merge, to, request{Source: from, Merging: o})
			if err == nil {
				err = checkNames(caller, from+"/", result.Merged.Names...)
			}
			return result.Merged, err
		}, b.Caller, b.String.Arg("from"), b.String.Arg("to"), mergeOptions().Arg("options"), mergedType()),
		b.Func4("write", "", func(caller *b.Instance, path string, data []byte, o files.WriteOptions) (b.None, error) {
			o.Raw, o.POSIX = true, true
			return g.writeWhole(caller, path, data, o)
		}, b.Caller, pathArg, dataArg, writing, b.Nothing),
		b.Func3("create", "", func(caller *b.Instance, path string, o files.WriteOptions) (*scriptWriter, error) {
			o.Raw, o.POSIX = true, true
			writer, err := g.newWriter(caller, path, o)
			if err != nil {
				return nil, err
			}
			return newScriptWriter(writer, path), nil
		}, b.Caller, pathArg, writing, writerType),
		b.Func2("pause", "", pause, b.Caller, milliseconds().Arg("milliseconds"), b.Nothing),
	)...)
	bridge.MarkWaits(bridge.ModuleRef(module).Module(), "open_later", "read_later", "write_later", "await_input")
	return module
}

func mergeOptions() b.Type[files.MergeOptions] {
	type options = files.MergeOptions
	return b.Options("Merge",
		flag("recursive", func(o *options) *bool { return &o.Recursive }),
		flag("force", func(o *options) *bool { return &o.Replace }),
		flag("error_on_exist", func(o *options) *bool { return &o.RefuseTaken }),
		flag("exclusive", func(o *options) *bool { return &o.Exclusive }),
		flag("dereference", func(o *options) *bool { return &o.Follow }),
		flag("preserve_timestamps", func(o *options) *bool { return &o.KeepTimes }),
		flag("verbatim_symlinks", func(o *options) *bool { return &o.VerbatimLinks }),
		flag("async", func(o *options) *bool { return &o.Async }),
		flag("shallow", func(o *options) *bool { return &o.Shallow }),
		b.NewField("depth", "", b.Int, func(o *options) *int { return &o.Depth }))
}

func mergedType() b.Type[files.Merged] {
	return b.Record("Merged",
		b.NewField("conflict", "", b.String, func(m *files.Merged) *string { return &m.Conflict }),
		b.NewField("from", "", b.String, func(m *files.Merged) *string { return &m.From }),
		b.NewField("to", "", b.String, func(m *files.Merged) *string { return &m.To }),
		b.NewField("names", "", b.Strings, func(m *files.Merged) *[]string { return &m.Names }),
		b.NewField("mode", "", b.Optional(b.Derive(b.Int, nil, permissionBits)),
			func(m *files.Merged) **fs.FileMode { return &m.Mode }))
}

func milliseconds() b.Type[time.Duration] {
	const longest = 1e12
	return b.Derive(b.Float, func(count float64) (time.Duration, error) {
		return time.Duration(min(count, longest) * float64(time.Millisecond)), nil
	}, nil)
}

func pause(caller *b.Instance, length time.Duration) (b.None, error) {
	ctx := caller.Context()
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return b.None{}, ctx.Err()
}
