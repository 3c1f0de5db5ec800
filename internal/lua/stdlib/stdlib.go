// Package stdlib is Lua 5.1's standard library. It replaces the functions of gopher-lua that give other answers than
// Lua 5.1.5, or that cannot be stopped.
package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
)

// CoreLimits says what one VM's library functions may do.
type CoreLimits struct {
	// MaxBytes is the size of the longest string to build; 0 means any size.
	MaxBytes int
	// Raise throws err into the script and does not return.
	Raise func(L *lua.LState, err error)
	// Trusted lets the script start a collection of the host's heap.
	Trusted bool
}

// InstallCore replaces the faulty functions of the stock libraries, which must be open.
func InstallCore(L *lua.LState, limits CoreLimits) {
	base := coreLibrary{L, L.G.Global}
	base.set("assert", assert)
	base.set("collectgarbage", newCollector(limits.Trusted))
	base.set("gcinfo", gcinfo)
	base.set("getmetatable", getmetatable)
	base.set("ipairs", newIpairs(L))
	base.set("next", next)
	base.set("pairs", newPairs(L))
	base.set("rawget", rawget)
	base.set("rawset", rawset)
	base.set("select", selectArguments)
	base.set("setmetatable", setmetatable)
	base.set("tonumber", tonumber)
	base.set("tostring", tostring)
	base.set("unpack", limits.unpack)

	base.child(lua.LoadLibName).set("seeall", seeAll)

	table := base.child(lua.TabLibName)
	table.set("concat", limits.concat)
	table.set("foreach", foreach)
	table.set("foreachi", foreachi)
	table.set("insert", insert)
	table.set("maxn", maxn)
	table.set("remove", remove)
	table.set("sort", sortTable)

	installMath(base.child(lua.MathLibName))

	os := base.child(lua.OsLibName)
	os.set("clock", clock)
	os.set("date", limits.date)
	os.set("difftime", difftime)
	os.set("setlocale", setlocale)
	os.set("time", timestamp)
}

type coreLibrary struct {
	state *lua.LState
	table *lua.LTable
}

func (l coreLibrary) child(name string) coreLibrary {
	return coreLibrary{l.state, l.table.RawGetString(name).(*lua.LTable)}
}

// set reuses the stock function object, which belongs to this VM alone, to save an allocation.
func (l coreLibrary) set(name string, body lua.LGFunction) {
	if stock, ok := l.table.RawGetString(name).(*lua.LFunction); ok && stock.IsG {
		stock.GFunction = body
		return
	}
	l.table.RawSetString(name, l.state.NewFunction(body))
}

func pushNumber(L *lua.LState, number float64) int {
	L.Push(lua.LNumber(number))
	return 1
}

// pollAt polls on a few of the steps of a loop.
func pollAt(L *lua.LState, step int) {
	if step%2048 == 0 {
		Poll(L)
	}
}

func (l CoreLimits) checkSize(L *lua.LState, function string, size int) {
	if l.MaxBytes > 0 && size > l.MaxBytes {
		l.Raise(L, fault.New(fault.Limit, "the result of `%s` would pass the limit of %d bytes; build it in smaller parts",
			function, l.MaxBytes))
	}
}
