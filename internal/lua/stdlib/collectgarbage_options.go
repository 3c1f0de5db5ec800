package stdlib

import (
	"runtime"
	"runtime/metrics"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
)

// newCollector makes collectgarbage. The stock one ignores its option, returns
// nothing and always collects the host's heap. Go's collector cannot be tuned for
// one VM, so the settings are only remembered.
func newCollector(trusted bool) lua.LGFunction {
	pause, multiplier := 200, 200
	return func(L *lua.LState) int {
		option, setting := TextOr(L, 1, "collect"), IntegerOr(L, 2, 0)
		previous := 0
		switch option {
		case "count":
			return pushNumber(L, float64(heapBytes())/1024)
		case "collect":
			if trusted {
				runtime.GC()
			}
		case "step":
			L.Push(lua.LTrue)
			return 1
		case "setpause":
			previous, pause = pause, setting
		case "setstepmul":
			previous, multiplier = multiplier, setting
		case "stop", "restart":
		default:
			Refuse(L, 1, "invalid option "+fault.Quote(option))
		}
		return pushNumber(L, float64(previous))
	}
}

func gcinfo(L *lua.LState) int { return pushNumber(L, float64(heapBytes()/1024)) }

// heapBytes measures the whole process, without stopping it.
func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
