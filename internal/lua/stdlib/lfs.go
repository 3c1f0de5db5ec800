package stdlib

import (
	"errors"
	"slices"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
)

// LFSName is what a script requires.
const LFSName = "lfs"

// neededByLFS lists the functions of the files module that this one calls.
var neededByLFS = []string{
	"stat", "list", "mkdir", "remove", "read_link", "symlink", "hard_link", "set_times", "cwd", "chdir",
}

// lfs is LuaFileSystem 1.8, https://lunarmodules.github.io/luafilesystem/, without locks. It reaches the system only by
// calling the files module, so it has that module's grants and limits.
type lfs struct {
	files   map[string]lua.LValue
	protect Protect
	// folderType is the metatable of what dir opens.
	folderType *lua.LTable
}

// FitsLFS reports whether a module is the standard files module, and not a host's own of that name.
func FitsLFS(files *lua.LTable) bool {
	return !slices.ContainsFunc(neededByLFS, func(name string) bool { return interp.Field(files, name) == lua.LNil })
}

// OpenLFS builds the module. As LuaFileSystem does, it sets the global lfs too, unless that is taken.
func OpenLFS(L *lua.LState, files *lua.LTable, protect Protect) *lua.LTable {
	l := &lfs{files: map[string]lua.LValue{}, protect: protect, folderType: newFolderType(L)}
	for _, name := range neededByLFS {
		l.files[name] = interp.Field(files, name)
	}
	module := interp.NewTable(L, 0, 14)
	set := func(name string, body lua.LGFunction) { SetFunction(L, module, name, body) }
	set("attributes", func(L *lua.LState) int { return l.attributes(L, true) })
	set("symlinkattributes", func(L *lua.LState) int { return l.attributes(L, false) })
	set("chdir", l.chdir)
	set("currentdir", l.currentdir)
	set("dir", l.dir)
	set("link", l.link)
	set("mkdir", l.mkdir)
	set("rmdir", l.rmdir)
	set("touch", l.touch)
	set("setmode", setMode)
	for _, name := range []string{"lock", "lock_dir", "unlock"} {
		set(name, noLocks(name))
	}
	interp.SetField(L, module, "_VERSION", lua.LString("LuaFileSystem 1.8.0"))
	if interp.Field(L.G.Global, LFSName) == lua.LNil {
		interp.SetField(L, L.G.Global, LFSName, module)
	}
	return module
}

// noLocks raises an error, since a script that got nil might retry the lock forever.
func noLocks(name string) lua.LGFunction {
	return func(L *lua.LState) int {
		Raise(L, "lfs.%s is not available, since Sennit has no file locks; "+
			"lfs.mkdir fails if the folder exists, so a folder can serve as a lock", name)
		return 0
	}
}

// call calls a function of the files module. It returns the errors that LuaFileSystem would return to a script, and
// raises the rest, such as a limit.
func (l *lfs) call(L *lua.LState, name string, args ...lua.LValue) (lua.LValue, error) {
	result, failure := l.protect(L, l.files[name], args)
	if failure == nil {
		return result, nil
	}
	cause, ok := errors.AsType[*fault.Error](adapter.Cause(failure.Object))
	if !ok || cause.Code == fault.Limit || cause.Code == fault.Panic {
		L.Error(failure.Object, 0)
	}
	return lua.LNil, cause
}

// pathArg reads a path. It keeps "-" an ordinary file name, which the files module would take for a standard
// stream.
func pathArg(L *lua.LState, n int) lua.LString {
	path := Text(L, n)
	if path == "-" {
		return "./-"
	}
	return lua.LString(path)
}

// option returns a new table with one field.
func option(L *lua.LState, name string, value lua.LValue) *lua.LTable {
	options := interp.NewTable(L, 0, 2)
	interp.SetField(L, options, name, value)
	return options
}

// perform calls a function that has no result, and gives the script true or the failure.
func (l *lfs) perform(L *lua.LState, name string, args ...lua.LValue) int {
	_, err := l.call(L, name, args...)
	return pushOutcome(L, err)
}

func (l *lfs) chdir(L *lua.LState) int {
	if _, err := l.call(L, "chdir", pathArg(L, 1)); err != nil {
		message, _ := explain(err)
		L.Push(lua.LNil)
		interp.PushString(L, "Unable to change working directory to '"+Text(L, 1)+"'\n"+message+"\n")
		return 2
	}
	L.Push(lua.LTrue)
	return 1
}

func (l *lfs) currentdir(L *lua.LState) int {
	folder, err := l.call(L, "cwd")
	if err != nil {
		return pushFailure(L, "", err)
	}
	L.Push(folder)
	return 1
}

func (l *lfs) link(L *lua.LState) int {
	if lua.LVAsBool(L.Get(3)) {
		return l.perform(L, "symlink", lua.LString(Text(L, 1)), pathArg(L, 2))
	}
	return l.perform(L, "hard_link", pathArg(L, 1), pathArg(L, 2))
}

func (l *lfs) mkdir(L *lua.LState) int {
	options := option(L, "parents", lua.LFalse)
	interp.SetField(L, options, "mode", lua.LNumber(0o775))
	return l.perform(L, "mkdir", pathArg(L, 1), options)
}

// rmdir checks for a folder first, since remove would delete a file or a link too.
func (l *lfs) rmdir(L *lua.LState) int {
	path := pathArg(L, 1)
	info, err := l.stat(L, path, false)
	if err == nil && interp.Field(info, "type") != lua.LString("folder") {
		err = syscall.ENOTDIR
	}
	if err != nil {
		return pushFailure(L, "", err)
	}
	return l.perform(L, "remove", path)
}

func (l *lfs) touch(L *lua.LState) int {
	path := pathArg(L, 1)
	accessed := time.Now().Unix()
	if L.Get(2) != lua.LNil {
		accessed = wideInteger(L, 2)
	}
	modified := accessed
	if L.Get(3) != lua.LNil {
		modified = wideInteger(L, 3)
	}
	times := option(L, "accessed", lua.LNumber(accessed))
	interp.SetField(L, times, "modified", lua.LNumber(modified))
	return l.perform(L, "set_times", path, times)
}
