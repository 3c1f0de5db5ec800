package luavm

import (
	"os"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/sys/blocking"
	"github.com/sennit/sennit/runtime/internal/vmutil"
)

// openLibraries gives the script the standard library, as far as it is granted.
func (m *machine) openLibraries() {
	L := m.state
	iterators, proxies := stdlib.Open(L, stdlib.Options{
		MaxBytes: m.config.MaxBytes, Raise: m.binding.Raise, Allocating: m.reserve,
		Stdout: blocking.Output(m.Instance(), m.config.Stdout), Env: m.config.Env, Trusted: m.config.Trusted,
	})
	m.proxies = proxies
	m.vm.SetIterators(iterators.Next, iterators.IpairsStep)
	globals, packages := L.G.Global, m.library(lua.LoadLibName)
	interp.SetField(L, globals, "pcall", interp.NewPcall(L, false, m.pcall))
	interp.SetField(L, globals, "xpcall", interp.NewPcall(L, true, m.xpcall))
	stdlib.SetFunction(L, globals, "error", raise)
	stdlib.SetFunction(L, globals, "getfenv", getEnvironment)
	stdlib.SetFunction(L, globals, "setfenv", setEnvironment)
	stdlib.SetFunction(L, m.library(lua.StringLibName), "dump", m.dump)
	m.openCoroutines()
	m.openLoading(globals, packages)
	if m.config.Exit {
		stdlib.SetFunction(L, m.library(lua.OsLibName), "exit", m.exitScript)
	}
	if m.config.Trusted {
		m.io = stdlib.OpenIO(L, m.standardInput(), m.config.Stdout, m.config.Stderr, m.workingFolder)
		m.completeDebug(stdlib.OpenDebug(L))
	}
	// A setup's functions would read a lazy row without its metatable, and find it empty. MaxMemory could not count one.
	if m.engine.setups == nil && m.config.MaxMemory <= 0 {
		m.enableLazyRows()
	}
	m.offerModules(interp.Field(packages, "preload").(*lua.LTable))
	if m.config.Args != nil {
		args := interp.NewTable(L, len(m.config.Args), 0)
		interp.SetItem(L, args, -1, lua.LString(m.interpreterName()))
		for i, arg := range m.config.Args {
			interp.SetItem(L, args, i, lua.LString(arg))
		}
		interp.SetField(L, globals, "arg", args)
	}
}

// library returns the table of a standard library that has just been opened.
func (m *machine) library(name string) *lua.LTable {
	return interp.Field(m.state.G.Global, name).(*lua.LTable)
}

// interpreterName is arg[-1], by which a script starts another. Only a trusted one may learn the program's path.
func (m *machine) interpreterName() string {
	if m.config.Trusted && len(os.Args) > 0 {
		return os.Args[0]
	}
	return "sennit"
}

func (m *machine) offerModules(preload *lua.LTable) {
	L := m.state
	for _, name := range m.binding.Names() {
		interp.SetField(L, preload, name, m.binding.Loader(L, name))
		if _, short, ok := strings.Cut(name, "."); ok && m.config.ModuleGlobals {
			interp.SetField(L, L.G.Global, short, m.binding.Require(L, name))
		}
	}
}

// exitScript is os.exit. It stops the script as a deadline does, so that pcall cannot catch it. The stock one ends the
// host's process: https://github.com/yuin/gopher-lua/issues/358
func (m *machine) exitScript(L *lua.LState) int {
	status := 0
	if succeeded, ok := L.Get(1).(lua.LBool); !ok {
		status = stdlib.IntegerOr(L, 1, 0)
	} else if !succeeded {
		status = 1
	}
	m.exit, m.proxies = vmutil.Exited(status), new(stdlib.Proxies) // Lua 5.1 then finalizes nothing
	m.stop()
	L.RaiseError("exit")
	return 0
}

// standardInput returns what io.read shares with the other readers of Config.Stdin.
func (m *machine) standardInput() *stdio.Input {
	input := stdio.InputOf(bridge.Of(m.Instance()))
	if input.Source == nil {
		input.Source = m.config.Stdin
	}
	return input
}

// workingFolderSource is implemented by the grants of the standard modules. It is an interface so that a host that
// does not use those modules need not link them.
type workingFolderSource interface {
	ChangedFolder(caller *bindings.Instance) string
}

// workingFolder returns the folder that files.chdir has chosen, or "" for the process's own.
func (m *machine) workingFolder() string {
	for _, module := range m.config.Modules {
		if grants, ok := bridge.ModuleRef(module).Module().Grants.(workingFolderSource); ok {
			return grants.ChangedFolder(m.Instance())
		}
	}
	return ""
}

// rawAccessors lists the functions that read a table without metamethods, or that read its metatable.
var rawAccessors = map[string][]string{
	"_G":      {"next", "pairs", "rawget", "rawset", "getmetatable", "setmetatable"},
	"table":   {"foreach", "insert"},
	"debug":   {"getmetatable", "setmetatable"},
	"package": {"seeall"},
	"os":      {"time"},
}

// enableLazyRows lets rows make their fields only when they are read. Each of the rawAccessors is wrapped to fill in
// such a row first, so that no script can tell it from an ordinary table.
func (m *machine) enableLazyRows() {
	m.binding.EnableLazyRecords(m.state)
	for libraryName, names := range rawAccessors {
		library, ok := interp.Field(m.state.G.Global, libraryName).(*lua.LTable)
		for i := 0; ok && i < len(names); i++ {
			function := interp.Field(library, names[i]).(*lua.LFunction)
			stock, takesMetatable := function.GFunction, names[i] == "setmetatable"
			function.GFunction = func(L *lua.LState) int {
				m.binding.Fill(L, L.Get(1))
				if takesMetatable {
					m.binding.Fill(L, L.Get(2))
				}
				return stock(L)
			}
		}
	}
}
