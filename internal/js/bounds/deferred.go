package bounds

import (
	"math/big"
	"runtime"
	"sync"
	"weak"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/repair"
)

// group is a set of wrappers that is installed when a script first uses one of its functions. Wrapping makes
// goja build each function, and doing so for all of them would slow every VM's start.
// docs/performance.md has the figures.
type group int

const (
	stringGroup group = iota
	objectGroup
	bufferGroup
	promiseGroup
	bigIntGroup
	proxyGroup
	dateGroup
	numberGroup
	regExpGroup
	groupCount
)

var groupsByGlobal = func() map[string]group {
	groups := map[string]group{
		"String": stringGroup, "encodeURI": stringGroup, "encodeURIComponent": stringGroup, "escape": stringGroup,
		"Object": objectGroup, "Reflect": objectGroup, "Promise": promiseGroup, "BigInt": bigIntGroup,
		"Proxy": proxyGroup, "Date": dateGroup, "RegExp": regExpGroup,
	}
	for _, buffer := range buffers {
		groups[buffer.name] = bufferGroup
	}
	return groups
}()

// A script reaches a group through a global, or through a value's prototype.
var (
	globalWatch = private.Watch{
		Watches: func(name string) bool { _, found := groupsByGlobal[name]; return found },
		Before: func(vm *goja.Runtime, name string) *goja.Object {
			guardOf(vm).install(groupsByGlobal[name])
			return vm.GlobalObject()
		},
	}
	stringWatch = prototypeWatch(stringGroup, stringPrototype, func(string) bool { return true })
	objectWatch = prototypeWatch(objectGroup, objectPrototype, func(name string) bool { return name == "constructor" })
	numberWatch = prototypeWatch(numberGroup, numberPrototype, func(name string) bool { return name == "toLocaleString" })
	bigIntWatch = prototypeWatch(bigIntGroup, bigIntPrototype, func(string) bool { return true })
)

func stringPrototype(vm *goja.Runtime) *goja.Object { return vm.ToValue("").ToObject(vm).Prototype() }
func numberPrototype(vm *goja.Runtime) *goja.Object { return vm.ToValue(0).ToObject(vm).Prototype() }
func objectPrototype(vm *goja.Runtime) *goja.Object { return vm.NewObject().Prototype() }
func bigIntPrototype(vm *goja.Runtime) *goja.Object {
	return vm.ToValue(new(big.Int)).ToObject(vm).Prototype()
}

func prototypeWatch(of group, prototype func(*goja.Runtime) *goja.Object, watches func(string) bool) *private.Watch {
	return &private.Watch{Watches: watches, Before: func(vm *goja.Runtime, _ string) *goja.Object {
		guardOf(vm).install(of)
		return prototype(vm)
	}}
}

// guards maps each runtime to its guard, both weakly.
var guards sync.Map

// guardOf returns nil for a runtime that has no limits.
func guardOf(vm *goja.Runtime) *Guard {
	found, ok := guards.Load(weak.Make(vm))
	if !ok {
		return nil
	}
	return found.(weak.Pointer[Guard]).Value()
}

func (g *Guard) deferGroups() {
	// goja holds on to this function whatever a script deletes, so its wrapper keeps the guard alive.
	g.wrap(g.prototype("Array"), (*Guard).nested, "toString")
	key := weak.Make(g.vm)
	guards.Store(key, weak.Make(g))
	runtime.AddCleanup(g.vm, func(key weak.Pointer[goja.Runtime]) { guards.Delete(key) }, key)
	globalWatch.Attach(g.vm.GlobalObject())
	stringWatch.Attach(stringPrototype(g.vm))
	objectWatch.Attach(objectPrototype(g.vm))
	numberWatch.Attach(numberPrototype(g.vm))
	bigIntWatch.Attach(bigIntPrototype(g.vm))
}

func (g *Guard) install(which group) {
	if g.installed[which] {
		return
	}
	g.installed[which] = true
	[groupCount]func(*Guard){
		stringGroup: (*Guard).boundStrings, objectGroup: (*Guard).boundObjects, bufferGroup: (*Guard).boundBuffers,
		promiseGroup: (*Guard).boundPromises, bigIntGroup: (*Guard).boundBigInts, proxyGroup: (*Guard).boundProxies,
		dateGroup: (*Guard).repairDates, numberGroup: (*Guard).repairNumbers,
		regExpGroup: func(g *Guard) { g.BeforeRegExp() },
	}[which](g)
}

func (g *Guard) repairDates() {
	repair.Dates(g.vm)
	g.Locales.Dates(g.prototype("Date"))
}

func (g *Guard) repairNumbers() { g.Locales.Numbers(numberPrototype(g.vm)) }
