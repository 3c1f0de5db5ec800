package luavm

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

func startWith(t *testing.T, c script.Config) *script.VM {
	t.Helper()
	vm, err := script.New(Engine(), c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = vm.Close() })
	return vm
}

func wantResult(t *testing.T, vm *script.VM, source, want string) {
	t.Helper()
	if got, err := vm.Eval(t.Context(), source); err != nil || fmt.Sprint(got) != want {
		t.Errorf("%s: got %v, %v; want %s", source, got, err, want)
	}
}

func TestARunawayHookEndsWithItsCall(t *testing.T) {
	vm := startWith(t, script.Config{Trusted: true})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := vm.Eval(ctx, `debug.sethook(function() while true do end end, "", 1); while true do end`)
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	wantResult(t, vm, "debug.gethook() == nil", "true")
}

func TestResultsThatDoNotFitUseUpNoNesting(t *testing.T) {
	wantResult(t, startWith(t, script.Config{}), `
		local function nest(n) local ok, depth = pcall(coroutine.wrap(function() return nest(n + 1) end))
			return ok and depth or n
		end
		local function crowd(...) return (pcall(coroutine.wrap(function() return unpack({}, 1, 6e5) end))) end
		local before = nest(0)
		return {before, crowd(unpack({}, 1, 6e5)), nest(0)}`, "[200 false 200]")
}

func TestCallbacksInNestedCoroutinesStayWithinGosStack(t *testing.T) {
	wantResult(t, startWith(t, script.Config{MaxDepth: 20000}), `
		local function dive(n)
			if n == 0 then return coroutine.wrap(dive)(5000) end
			string.gsub("a", ".", function() dive(n - 1) end)
		end
		return select(2, pcall(dive, 5000))`, "C stack overflow")
}

func TestAProxyThatItsMetatableRefersToIsCollected(t *testing.T) {
	wantResult(t, startWith(t, script.Config{Trusted: true}), `
		local alive, count = setmetatable({}, {__mode = "k"}), 0
		for _ = 1, 1000 do
			local proxy = newproxy(true)
			getmetatable(proxy).__index = function() return proxy end
			alive[getmetatable(proxy)] = true
		end
		collectgarbage()
		collectgarbage()
		for _ in pairs(alive) do count = count + 1 end
		return count < 50`, "true")
}
