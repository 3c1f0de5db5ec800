package std

import (
	"cmp"
	"errors"
	"io/fs"
	"sync"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
)

// changeOptions holds the options of the calls in this file. Those that are not false or zero by default are pointers.
type changeOptions struct {
	fileop.Request
	follow, parents *bool
	mode            *fs.FileMode
}

var (
	statOptions = b.Options("StatOptions", b.NewField("follow", "With false, describe a link itself.",
		b.Optional(b.Bool), func(o *changeOptions) **bool { return &o.follow }))
	mkdirOptions = b.Options("MkdirOptions",
		b.NewField("parents", "With false, make only the last folder, and fail if it exists.",
			b.Optional(b.Bool), func(o *changeOptions) **bool { return &o.parents }),
		b.NewField("mode", "The permissions, less the umask.", b.Optional(modeType),
			func(o *changeOptions) **fs.FileMode { return &o.mode }))
	replaceOptions = b.Options("ReplaceOptions",
		b.NewField("replace", "Replace a file or an empty folder that has the name.",
			b.Bool, func(o *changeOptions) *bool { return &o.Replace }))
	removeOptions = b.Options("RemoveOptions", b.NewField("recursive", "Remove a folder with all that it holds.",
		b.Bool, func(o *changeOptions) *bool { return &o.Recursive }))
	timesOptions = b.Options("FileTimes",
		b.NewField("modified", "In seconds since 1970.", timeType, func(o *changeOptions) *time.Time { return &o.Modified }),
		b.NewField("accessed", "In seconds since 1970.", timeType, func(o *changeOptions) *time.Time { return &o.Accessed }))
)

func (g *grants) folderMembers() []b.Member {
	from, to, target := b.String.Arg("from"), b.String.Arg("to"), b.String.Arg("target")
	return []b.Member{
		b.Func3("stat", "Describes a file or folder, or gives no answer if there is none.", g.stat,
			b.Caller, pathArg, statOptions.Arg("options"), b.Optional(statType)).Example(`"missing.txt"`),
		b.Func2("list", "Gives the names in a folder, sorted, with the hidden ones.", g.list,
			b.Caller, b.String.Arg("folder"), b.Strings).Example(`"logs"`),
		b.Func3("mkdir", "Makes a folder and its parents. One that exists already is no error.", g.mkdir,
			b.Caller, pathArg, mkdirOptions.Arg("options"), b.Nothing).Example(`"out/2026"`),
		b.Func4("rename", "Moves a file or folder, all or nothing, also to another device.", g.transfer(fileop.Rename),
			b.Caller, from, to, replaceOptions.Arg("options"), b.Nothing).Example(`"notes.txt", "logs/notes.txt"`),
		b.Func4("copy", "Copies a file, or a folder with all that it holds, all or nothing.", g.transfer(fileop.Copy),
			b.Caller, from, to, replaceOptions.Arg("options"), b.Nothing).Example(`"notes.txt", "old.csv", {"replace": true}`),
		b.Func3("remove", "Removes a file, a link or an empty folder. It never follows a link.", g.remove,
			b.Caller, pathArg, removeOptions.Arg("options"), b.Nothing).Example(`"logs", {"recursive": true}`),
		b.Func1("temp", "Makes a new folder, which is removed with the VM.", g.temp, b.Caller, b.String),
		b.Func2("read_link", "Gives the target of a symbolic link, as the link spells it.", g.askPath(fileop.ReadLink),
			b.Caller, pathArg, b.String).Example(`"latest"`),
		b.Func3("symlink", "Makes a symbolic link. A relative target starts from the link's own folder.",
			g.link(fileop.Symlink),
			b.Caller, target, pathArg, b.Nothing).Example(`"../notes.txt", "logs/notes"`),
		b.Func3("hard_link", "Gives a file another name.", g.link(fileop.HardLink),
			b.Caller, target, pathArg, b.Nothing).Example(`"notes.txt", "same.txt"`),
		b.Func2("real_path", "Gives the absolute path of an existing file, with every link followed.",
			g.askPath(fileop.RealPath),
			b.Caller, pathArg, b.String).Example(`"notes.txt"`),
		b.Func3("set_times", "Sets the times that are given, or with neither sets both to now.", g.setTimes,
			b.Caller, pathArg, timesOptions.Arg("times"), b.Nothing).Example(`"notes.txt", {"modified": 1700000000}`),
		b.Func3("set_mode", "Sets the permission bits, from a number or a string of octal digits.", g.setMode,
			b.Caller, pathArg, modeType.Arg("mode"), b.Nothing).Example(`"notes.txt", "600"`),
		b.Func1("cwd", "Gives the working folder. A confined script sees its granted folder as /sandbox.", g.cwd,
			workingFolderState, b.String),
		b.Func3("chdir", "Changes the working folder of this VM alone.", g.chdir,
			b.Caller, workingFolderState, pathArg, b.Nothing).Example(`"logs"`),
	}
}

// perform carries out a request, with its paths resolved from the working folder.
func (g *grants) perform(caller *b.Instance, given fileop.Request) (fileop.Result, error) {
	performer, err := fileop.For(g.filesFor(caller), given.Path)
	if err != nil {
		return fileop.Result{}, err
	}
	folder, r := workingFolderOf(caller), given
	r.Path = folder.resolveName(r.Path)
	if r.Op != fileop.Symlink {
		r.Source = folder.resolveName(r.Source)
	}
	result, err := withDescriptor(g, caller, func() (fileop.Result, error) { return performer.Perform(caller.Context(), r) })
	return result, respell(respell(err, r.Path, given.Path), r.Source, given.Source)
}

func (g *grants) change(caller *b.Instance, r fileop.Request) (b.None, error) {
	_, err := g.perform(caller, r)
	return b.None{}, err
}

func (g *grants) stat(caller *b.Instance, path string, o changeOptions) (*files.Info, error) {
	result, err := g.perform(caller, fileop.Request{Op: fileop.Stat, Path: path, Follow: o.follow == nil || *o.follow})
	return result.Info, err
}

func (g *grants) list(caller *b.Instance, path string) ([]string, error) {
	result, err := g.perform(caller, fileop.Request{Op: fileop.List, Path: path})
	return result.Names, cmp.Or(err, checkNames(caller, path+"/", result.Names...))
}

func (g *grants) askPath(op fileop.Op) func(*b.Instance, string) (string, error) {
	return func(caller *b.Instance, path string) (string, error) {
		result, err := g.perform(caller, fileop.Request{Op: op, Path: path})
		return result.Path, cmp.Or(err, checkNames(caller, "", result.Path))
	}
}

func (g *grants) mkdir(caller *b.Instance, path string, o changeOptions) (b.None, error) {
	mode, parents := *cmp.Or(o.mode, new(fs.ModePerm)), o.parents == nil || *o.parents
	return g.change(caller, fileop.Request{Op: fileop.Mkdir, Path: path, Mode: mode, Parents: parents})
}

func (g *grants) transfer(op fileop.Op) func(*b.Instance, string, string, changeOptions) (b.None, error) {
	return func(caller *b.Instance, from, to string, o changeOptions) (b.None, error) {
		return g.change(caller, fileop.Request{Op: op, Source: from, Path: to, Replace: o.Replace})
	}
}

func (g *grants) link(op fileop.Op) func(*b.Instance, string, string) (b.None, error) {
	return func(caller *b.Instance, target, path string) (b.None, error) {
		return g.change(caller, fileop.Request{Op: op, Source: target, Path: path})
	}
}

func (g *grants) remove(caller *b.Instance, path string, o changeOptions) (b.None, error) {
	return g.change(caller, fileop.Request{Op: fileop.Remove, Path: path, Recursive: o.Recursive})
}

func (g *grants) setTimes(caller *b.Instance, path string, o changeOptions) (b.None, error) {
	if o.Accessed.IsZero() && o.Modified.IsZero() {
		o.Accessed = time.Now()
		o.Modified = o.Accessed
	}
	return g.change(caller, fileop.Request{Op: fileop.SetTimes, Path: path, Accessed: o.Accessed, Modified: o.Modified})
}

func (g *grants) setMode(caller *b.Instance, path string, mode fs.FileMode) (b.None, error) {
	return g.change(caller, fileop.Request{Op: fileop.SetMode, Path: path, Mode: mode})
}

// temporaryFolders is closed with its VM.
type temporaryFolders struct {
	// mutex is needed because a host's callback can run while the script is inside temp, and may call temp too.
	mutex    sync.Mutex
	cleanups []func() error
	// tracked keeps the VM's handle on these folders alive. Otherwise the garbage collector would close it, and so
	// remove them, while the script still uses them.
	tracked *bridge.Object
}

var temporaryFoldersKey bridge.StateKey

func (t *temporaryFolders) Close() (err error) {
	for _, cleanup := range t.cleanups {
		err = errors.Join(err, cleanup())
	}
	t.cleanups, t.tracked = nil, nil
	return err
}

func (g *grants) temp(caller *b.Instance) (string, error) {
	result, err := g.perform(caller, fileop.Request{Op: fileop.Temp})
	if result.Cleanup != nil { // in a worker it is nil, since the host cleans up
		instance := bridge.Of(caller)
		folders := bridge.StateOf[temporaryFolders](instance, &temporaryFoldersKey)
		folders.mutex.Lock()
		defer folders.mutex.Unlock()
		if folders.tracked == nil {
			folders.tracked = instance.Track(&bridge.Class{Lasting: true}, folders)
		}
		folders.cleanups = append(folders.cleanups, result.Cleanup)
	}
	return result.Path, err
}
