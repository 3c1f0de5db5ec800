package stdlib

import (
	"slices"
	"weak"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// newproxy is not in Lua's manual, but libraries use it, mostly for its __gc: luacov saves its counts from one when the
// state is closed.

// proxy is the value of a userdata from newproxy.
type proxy struct {
	userdata weak.Pointer[lua.LUserData]
	// metatable repeats that of the userdata, to outlive it. It is nil once it has been found to have no __gc, since it
	// may well refer to the userdata.
	metatable *lua.LTable
}

// Proxies knows the proxies of one VM that have yet to be finalized, in the order of their making.
type Proxies struct{ made []*proxy }

// proxyOf returns nil for any other value.
func proxyOf(value lua.LValue) (found *proxy) {
	if userdata, ok := value.(*lua.LUserData); ok {
		found, _ = userdata.Value.(*proxy)
	}
	return found
}

// newproxy shares the metatable only of another proxy, since the methods of any other userdata expect their own kind of
// value.
func (p *Proxies) newproxy(L *lua.LState) int {
	var metatable *lua.LTable
	if proxyOf(L.Get(1)) != nil {
		metatable = interp.MetatableOf(L, L.Get(1))
	} else if L.Get(1) == lua.LTrue {
		metatable = interp.NewTable(L, 0, 0)
	}
	if metatable == nil && lua.LVAsBool(L.Get(1)) {
		Refuse(L, 1, "boolean or proxy expected")
	}
	made := newProxy(L, metatable)
	if len(p.made) == cap(p.made) {
		p.finalize(L, false)
		p.made = slices.Grow(p.made, len(p.made))
	}
	p.made = append(p.made, proxyOf(made))
	L.Push(made)
	return 1
}

func newProxy(L *lua.LState, metatable *lua.LTable) *lua.LUserData {
	made := L.NewUserData()
	made.Value = &proxy{weak.Make(made), metatable}
	interp.SetMetatableOf(L, made, metatable)
	return made
}

// newest is how many proxies may be about to get a __gc.
const newest = 16

// review keeps the metatables of only those proxies that have a __gc, and of the newest, which may be about to get one.
func (p *Proxies) review(L *lua.LState) {
	for i, made := range p.made {
		if userdata := made.userdata.Value(); userdata != nil {
			made.metatable = nil
			if i >= len(p.made)-newest || interp.MetaField(L, userdata, "__gc") != lua.LNil {
				made.metatable = interp.MetatableOf(L, userdata)
			}
		}
	}
}

// finalize calls the __gc of the proxies that Go has collected, or of all of them, newest first. A collected one is
// passed as a new proxy with its metatable. A Go finalizer could bring back the proxy itself, but would keep the whole
// VM alive for ever if the __gc can reach the proxy. Here such a proxy lasts only until the VM is closed.
func (p *Proxies) finalize(L *lua.LState, all bool) {
	p.review(L)
	var due []*proxy
	p.made = slices.DeleteFunc(p.made, func(made *proxy) bool {
		isDue := all || made.userdata.Value() == nil
		if isDue && made.metatable != nil {
			due = append(due, made)
		}
		return isDue
	})
	for _, made := range slices.Backward(due) {
		userdata := made.userdata.Value()
		if userdata == nil {
			userdata = newProxy(L, made.metatable)
		}
		if finalizer := interp.MetaField(L, userdata, "__gc"); finalizer != lua.LNil {
			L.Push(finalizer)
			L.Push(userdata)
			if !all {
				interp.Call(L, 1, 0)
			} else if interp.Protect(L, 1, 0, nil) != nil { // Lua also ignores an error while it closes
				poll(L)
			}
		}
	}
}

// Count counts the metatables that are kept for finalizers. It first lets go of those that have none.
func (p *Proxies) Count(c *interp.Census) {
	for i, made := range p.made {
		if made.metatable != nil && i < len(p.made)-newest && interp.Field(made.metatable, "__gc") == lua.LNil {
			made.metatable = nil
		}
		c.Value(made.metatable)
	}
}

// Pending reports whether Close has anything to do.
func (p *Proxies) Pending() bool { return len(p.made) > 0 }

// Close is a function for Lua that finalizes all the proxies.
func (p *Proxies) Close(L *lua.LState) int {
	p.finalize(L, true)
	return 0
}
