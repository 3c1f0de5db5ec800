package luavm

import (
	"os"
	"strings"
	"testing"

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

func TestAHookThatWouldNeverRunIsRefused(t *testing.T) {
	_, err := output(t, "main.lua", `debug.sethook(print, "", 100)`)
	if err == nil || !strings.Contains(err.Error(), "hooks are not supported") {
		t.Errorf("got %v", err)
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
