package luavm

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// This file has load, loadstring, loadfile, dofile and require's search for files, which read only what is granted.
// Modules: https://www.lua.org/manual/5.1/manual.html#5.3

func (m *machine) openLoading(globals, packages *lua.LTable) {
	L := m.state
	stdlib.SetFunction(L, globals, "load", m.loadChunk)
	stdlib.SetFunction(L, globals, "loadstring", m.loadChunk)
	stdlib.SetFunction(L, globals, "loadfile", m.loadFile)
	stdlib.SetFunction(L, globals, "dofile", m.doFile)
	stdlib.SetFunction(L, globals, "require", m.require)
	m.packages = packages
	interp.SetItem(L, interp.Field(packages, "loaders").(*lua.LTable), 2, L.NewFunction(m.searchFiles))
	search := "./?.lua;./?/init.lua"
	if given := os.Getenv("LUA_PATH"); given != "" && m.config.Trusted {
		search = strings.ReplaceAll(given, ";;", ";"+search+";")
	}
	interp.SetField(m.state, packages, "path", lua.LString(search))
}

// searchBeside lets a script require the files next to it, wherever it is run from. If
// it is a link, those next to its target are tried last, so that they hide no other module.
func (m *machine) searchBeside(script string) {
	search := interp.Field(m.packages, "path").String()
	if beside, isNew := templatesBeside(script, search); isNew {
		search = beside + ";" + search
		interp.SetField(m.state, m.packages, "path", lua.LString(search))
	}
	if !m.config.Trusted || m.config.Imports != nil {
		return
	}
	if info, err := os.Lstat(script); err != nil || info.Mode()&os.ModeSymlink == 0 {
		return
	}
	if target, err := filepath.EvalSymlinks(script); err == nil {
		if beside, isNew := templatesBeside(target, search); isNew {
			interp.SetField(m.state, m.packages, "path", lua.LString(search+";"+beside))
		}
	}
}

// templatesBeside returns the package.path templates for a file's folder, and whether they can and need to be
// added to search.
func templatesBeside(file, search string) (templates string, isNew bool) {
	folder := path.Dir(filepath.ToSlash(file))
	templates = folder + "/?.lua;" + folder + "/?/init.lua"
	return templates, !strings.Contains(";"+search, ";"+templates) && !strings.ContainsAny(folder, "?;")
}

func (m *machine) readScript(L *lua.LState, name string) (string, error) {
	access := files.Access{Read: m.config.Imports, All: m.config.Trusted && m.config.Imports == nil}
	if access.Read == nil && !access.All {
		return "", fault.New(fault.Denied, "loading %s is not granted", fault.Quote(name)).
			Advise(fault.Grant, "; the host can set Config.Imports")
	}
	if m.config.Trusted {
		access.Stdin = m.standardInput().NewReader(blocking.NewReader(m.config.Stdin).Until(L.Context()))
	}
	// The reader of standard input can be stopped already, and wrapping it again would leave a read pending.
	if name != "-" {
		access.Stop = L.Context()
	}
	resolved := name
	if access.All && name != "-" {
		resolved = stdlib.WorkingFolder(m.workingFolder).Resolve(name)
	}
	defer bridge.Of(m.Instance()).Unpin()()
	text, err := access.ReadBytes(resolved, m.engine.maxSource)
	m.vm.CheckStop(L)
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Path == resolved {
		failure.Path = name
	}
	return string(text), err
}

// loading is the mode and the environment, which LuaJIT's load and loadfile take as Lua 5.2's do:
// https://www.lua.org/manual/5.2/manual.html#pdf-load
type loading struct {
	mode        string
	environment *lua.LTable
	isFile      bool
}

func loadingArguments(L *lua.LState, first int) loading {
	how := loading{mode: stdlib.TextOr(L, first, "bt"), environment: L.Env}
	if L.Get(first+1) != lua.LNil {
		how.environment = stdlib.Table(L, first+1)
	}
	return how
}

// pushChunk gives a script a function, or nil and a message.
func (m *machine) pushChunk(L *lua.LState, fullName, text string, how loading) int {
	if how.isFile {
		text = markFirstLine(text)
	}
	kind := "text"
	if strings.HasPrefix(text, dumpHeader[:1]) {
		kind = "binary"
	}
	if !strings.Contains(how.mode, kind[:1]) {
		return pushFailure(L, fmt.Sprintf("attempt to load a %s chunk (mode is '%s')", kind, how.mode))
	} else if kind == "binary" {
		proto := m.engine.undump(text)
		if proto == nil {
			return pushFailure(L, "bad precompiled chunk: only a whole result of this Lua's string.dump can be loaded; "+
				"load the source instead")
		}
		L.Push(m.vm.ChargeCode(interp.NewFunction(proto, how.environment)))
		return 1
	}
	compiled, failure := m.engine.compileWith(fullName, text, nil)
	if failure != nil {
		failure.Column = 0 // Lua's messages have none, and scripts match on them
		return pushFailure(L, failure.Error())
	}
	if how.isFile { // strings often share a name, so an error could show a line of the wrong one
		m.sources.add(compiled.proto.Source, 0)
	}
	L.Push(m.vm.ChargeCode(interp.NewFunction(compiled.proto, how.environment)))
	return 1
}

func pushFailure(L *lua.LState, message string) int {
	L.Push(lua.LNil)
	L.Push(lua.LString(message))
	return 2
}

// chunkName shortens a name as Lua does for its messages.
func chunkName(given string) string {
	const longest = 43
	if strings.HasPrefix(given, "=") || strings.HasPrefix(given, "@") {
		return given[1:]
	}
	end := strings.IndexAny(given[:min(len(given), longest)], "\r\n")
	if end < 0 && len(given) <= longest {
		return `[string "` + given + `"]`
	}
	if end < 0 {
		end = longest
	}
	return `[string "` + given[:end] + `..."]`
}

// loadChunk is both load and loadstring, as in LuaJIT.
func (m *machine) loadChunk(L *lua.LState) int {
	how := loadingArguments(L, 3)
	if text, ok := stdlib.AsText(L.Get(1)); ok {
		return m.pushChunk(L, stdlib.TextOr(L, 2, text), text, how)
	}
	reader, ok := L.Get(1).(*lua.LFunction)
	if !ok {
		stdlib.WrongType(L, 1, "string or function")
	}
	name := stdlib.TextOr(L, 2, "=(load)")
	var text strings.Builder
	for text.Len() <= m.engine.maxSource {
		piece, failure := m.callUnlessStopped(L, reader, nil)
		if failure != nil {
			L.Push(lua.LNil)
			L.Push(failure.Object)
			return 2
		}
		if piece == lua.LNil || piece == lua.LString("") {
			break
		}
		if !lua.LVCanConvToString(piece) {
			return pushFailure(L, "reader function must return a string")
		}
		text.WriteString(piece.String())
	}
	return m.pushChunk(L, name, text.String(), how)
}

func (m *machine) loadFile(L *lua.LState) int {
	name, how := stdlib.TextOr(L, 1, "-"), loadingArguments(L, 2)
	text, err := m.readScript(L, name)
	if hasCode(err, fault.IO) {
		return pushFailure(L, "cannot open "+err.Error())
	} else if err != nil {
		return pushFailure(L, bridge.Of(m.Instance()).Describe(err).Message)
	}
	how.isFile = true
	return m.pushChunk(L, fileChunk(name), text, how)
}

func hasCode(err error, code fault.Code) bool {
	known, ok := errors.AsType[*fault.Error](err)
	return ok && known.Code == code
}

// mustLoad takes the results of readScript, and pushes the file's function or raises an error.
func (m *machine) mustLoad(L *lua.LState, name, text string, err error) {
	if hasCode(err, fault.IO) {
		L.Error(lua.LString("cannot open "+err.Error()), 0) // a string, as scripts expect from Lua
	} else if err != nil {
		m.binding.Raise(L, err)
	}
	if m.pushChunk(L, fileChunk(name), text, loading{"bt", L.Env, true}) == 2 {
		m.failedSource = &interp.Source{Name: name, Text: text}
		m.sources.add(m.failedSource, 0)
		L.Error(L.Get(-1), 0)
	}
}

func (m *machine) doFile(L *lua.LState) int {
	name := stdlib.TextOr(L, 1, "-")
	text, err := m.readScript(L, name)
	L.SetTop(0)
	m.mustLoad(L, name, text, err)
	interp.Call(L, 0, lua.MultRet)
	return L.GetTop()
}

// isEntry reports whether a file's text is that of the script which the host is running. Comparing texts works whatever
// path, link or granted folder led to the file.
func (m *machine) isEntry(text string) bool {
	prepared, _ := vmutil.PrepareSource("", markFirstLine(text), "--", m.engine.maxSource)
	return prepared != "" && prepared == m.sources.text(m.entryName)
}

func (m *machine) calledByEntry(L *lua.LState) bool {
	calls := scriptCalls(L)
	return len(calls) > 0 && calls[0].file == m.entryName
}

// searchFiles is require's loader for files.
func (m *machine) searchFiles(L *lua.LState) int {
	module := strings.ReplaceAll(L.CheckString(1), ".", "/")
	search, ok := interp.Field(m.packages, "path").(lua.LString)
	if !ok {
		L.RaiseError("'package.path' must be a string")
	}
	// Granting files would not help with a module of Sennit's that is misspelled or not offered.
	isUnknownBuiltin := m.config.Imports == nil && !m.config.Trusted && strings.HasPrefix(module, "sennit/")
	var tried []string
	var entryFile, entryText string
	for template := range strings.SplitSeq(string(search), ";") {
		name := strings.ReplaceAll(template, "?", module)
		text, err := m.readScript(L, name)
		if isUnknownBuiltin {
			tried = append(tried, "the host offers no such module")
			break
		}
		// A built-in library must still be found where loading files is not granted.
		if hasCode(err, fault.IO) || hasCode(err, fault.Denied) && m.builtInLoader(L, L.CheckString(1)) != nil {
			tried = append(tried, fmt.Sprintf("no file '%s'", name))
			continue
		}
		if err == nil && m.isEntry(text) {
			entryFile, entryText = name, text
			tried = append(tried, fmt.Sprintf("the file '%s' is the running script", name))
			continue
		}
		m.mustLoad(L, m.moduleName(name), text, err)
		return 1
	}
	// Another file may still use the running script as a library, if no other module has that name.
	if entryFile != "" && !m.calledByEntry(L) {
		m.mustLoad(L, m.moduleName(entryFile), entryText, nil)
		return 1
	}
	if nearest, found := fault.Nearest(L.CheckString(1), m.binding.Names()); found {
		tried = append(tried, "did you mean "+fault.Quote(nearest)+"?")
	}
	L.Push(lua.LString(strings.Join(tried, "\n\t")))
	return 1
}

// moduleName returns a required file's name for messages. A trusted script gets the name that Lua would give, such as
// ./luaunit.lua, since some libraries find their own stack frames by it. Otherwise it is the file's cleaned path within
// Config.Imports.
func (m *machine) moduleName(found string) string {
	if m.config.Trusted && m.config.Imports == nil {
		return found
	}
	return path.Clean(found)
}
