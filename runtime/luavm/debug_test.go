package luavm

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

func TestDebugPromptRunsLinesUntilCont(t *testing.T) {
	var out, prompts strings.Builder
	input := strings.NewReader("x = 1\nerror('oops')\ncont\nrest\n")
	vm, err := script.New(Engine(), script.Config{Trusted: true, Stdin: input, Stdout: &out, Stderr: &prompts})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	err = vm.Run(t.Context(), "main.lua", `debug.debug() print(x, io.read())`)
	const want = "lua_debug> lua_debug> (debug command):1: oops\nlua_debug> "
	if err != nil || out.String() != "1\trest\n" || prompts.String() != want {
		t.Errorf("got %q, %q, %v", &out, &prompts, err)
	}
}

func TestAHookCannotDefeatALimit(t *testing.T) {
	for _, source := range []string{
		`debug.sethook(function() while true do end end, "l")
		local x = 1`,
		`debug.sethook(function() pcall(function() while true do end end) end, "", 1) while true do end`,
		`debug.sethook(function() end, "crl", 1) while true do pcall(function() while true do end end) end`,
		`debug.sethook(function() debug.sethook() end, "", 1000) while true do end`,
		`local co = coroutine.create(function() while true do end end)
		debug.sethook(co, function() error("x") end, "", 1e9) while true do coroutine.resume(co) end`,
		`while true do xpcall(error, function() while true do end end) end`,
	} {
		vm, err := script.New(Engine(), script.Config{Trusted: true, Timeout: 20 * time.Millisecond})
		if err != nil {
			t.Fatal(err)
		}
		if err := vm.Run(t.Context(), "main.lua", source); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v", source, err)
		}
		_ = vm.Close()
	}
}

func TestAProxyIsFinalizedWhenItIsCollectedOrTheVMCloses(t *testing.T) {
	got, err := output(t, "main.lua", `local function proxy(name)
			local made = newproxy()
			debug.setmetatable(made, {__gc = function() print(name) error("ignored", 0) end})
			return made
		end
		first, second = proxy("first"), proxy("second")
		proxy("dropped")
		print(pcall(collectgarbage))`)
	if want := "dropped\nfalse\tignored\nsecond\nfirst\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestOnlyATrustedScriptLearnsTheProgramsPath(t *testing.T) {
	for trusted, want := range map[bool]string{true: os.Args[0], false: "sennit"} {
		vm, err := script.New(Engine(), script.Config{Trusted: trusted, Args: []string{"main.lua", "one"}})
		if err != nil {
			t.Fatal(err)
		}
		got, err := vm.Eval(t.Context(), `arg[-1] .. " " .. arg[0] .. " " .. #arg`)
		if err != nil || got != want+" main.lua 1" {
			t.Errorf("trusted %v: got %v, %v", trusted, got, err)
		}
		_ = vm.Close()
	}
}
