package main

import (
	"bufio"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/pprof/profile"
)

func readProfile(t *testing.T) *profile.Profile {
	t.Helper()
	data, err := os.ReadFile("out.pprof")
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// wantStacks checks that some sample begins with each stack, whose names go from the innermost call. It removes the
// profile, so that the next check cannot pass on the same one.
func wantStacks(t *testing.T, wanted ...string) {
	t.Helper()
	var stacks []string
	for _, sample := range readProfile(t).Sample {
		var stack strings.Builder
		for _, location := range sample.Location {
			stack.WriteString(location.Line[0].Function.Name + " < ")
		}
		stacks = append(stacks, stack.String())
	}
	for _, want := range wanted {
		if !slices.ContainsFunc(stacks, func(stack string) bool { return strings.HasPrefix(stack, want+" < ") }) {
			t.Errorf("no sample begins with %q in %q", want, stacks)
		}
	}
	if err := os.Remove("out.pprof"); err != nil {
		t.Fatal(err)
	}
}

func profiled(args ...string) []string { return append(words("--profile", "out.pprof"), args...) }

// Each spin lasts for a hundred periods, on a machine of any speed.
const (
	luaSpin = "local function spin() local stop = os.clock() + 0.1 while os.clock() < stop do end end\n"
	jsSpin  = "function spin() { for (const stop = Date.now() + 100; Date.now() < stop; ); }\n"
)

func TestAProfileNamesLuasFunctions(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "lib.lua", "return {\nwork = function(f) f() end}")
	writeFile(t, "main.lua", luaSpin+`local M = {}
		function M:method() local alias = spin alias() end
		local function work() pcall(spin) end
		M:method()
		work()
		require("lib").work(spin)
		coroutine.wrap(function()
			spin()
		end)()
		require("lfs").chdir("..")`)
	check(t, invocation{args: profiled("main.lua")})
	for _, function := range readProfile(t).Function {
		if _, err := os.Stat(function.Filename); function.Name == "spin" &&
			(err != nil || !filepath.IsAbs(function.Filename) || function.StartLine != 1) {
			t.Errorf("pprof cannot list %+v: %v", function, err)
		}
	}
	wantStacks(t, "spin < M:method < main.lua", "spin < work (main.lua:4) < main.lua", "spin < main.lua:8 < main.lua")
}

func TestAProfileNamesJavaScriptsFunctions(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, head := range map[string]string{"main.js": "", "main.mjs": "await 0;", "main.ts": "export type T = 1;"} {
		writeFile(t, name, head+jsSpin+`class A { work() { spin() } }
			function work() { const alias = spin; alias() }
			new A().work(); work();
			[1].forEach(() => {
				spin();
			});
			async function deep(n) { await 0; n ? await deep(n - 1) : spin() }
			deep(200).then(() => setTimeout(function later() { spin() }, 100));
			const arrow = () => { spin() }, o = {};
			o.run = async function () { arrow() }; o.run();`)
		check(t, invocation{args: profiled(name)})
		wantStacks(t, "spin < work ("+name+":2) < "+name, "spin < work ("+name+":3) < "+name,
			"spin < "+name+":5 < "+name, "spin < deep < deep", "spin < later", "(outside the script)",
			"spin < arrow < o.run < "+name)
	}
}

func TestAProfileGivesAGoFunctionsTimeToItsCaller(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("this system lacks the program sleep")
	}
	t.Chdir(t.TempDir())
	check(t, invocation{args: profiled("-e", `local function wait() os.execute("sleep 0.1") end wait()`)})
	wantStacks(t, "wait < -e")
	check(t, invocation{args: profiled("--js", "-e",
		`function wait() { require("child_process").execSync("sleep 0.1") } wait()`)})
	wantStacks(t, "wait < -e")
}

func TestAProfileIsWrittenHoweverTheScriptEnds(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, run := range []invocation{
		{args: profiled(), stdin: luaSpin + "spin()"},
		{args: profiled("--js"), stdin: jsSpin + "spin()"},
		{args: profiled("-p", "(function()\n"+luaSpin+"spin() return 1 end)()"), stdout: "1\n"},
		{args: profiled("--js", "-p", jsSpin+"spin(); 1"), stdout: "1\n"},
		{args: profiled("-e", luaSpin+"spin() error('boom')"), stderr: "boom", status: 1},
		{args: profiled("--js", "-e", jsSpin+"spin(); throw Error('boom')"), stderr: "boom", status: 1},
		{args: profiled("-e", luaSpin+"spin() os.exit(7)"), status: 7},
		{args: profiled("--js", "-e", jsSpin+"spin(); process.exit(7)"), status: 7},
		{args: profiled("--timeout", "500ms", "-e", luaSpin+"while true do spin() end"), stderr: "time limit", status: 3},
		{args: profiled("--timeout", "500ms", "--js", "-e", jsSpin+"for (;;) spin()"), stderr: "time limit", status: 3},
	} {
		check(t, run)
		wantStacks(t, "spin")
	}
	check(t, invocation{args: profiled("-e", "x ="), stderr: "-e:1", status: 1})
	wantStacks(t)
}

func TestAProfileIsWrittenAfterASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there are no signals")
	}
	t.Chdir(t.TempDir())
	for _, args := range [][]string{
		words("-e", luaSpin+"spin() print() while true do end"),
		words("--js", "-e", jsSpin+"spin(); console.log(); for (;;);"),
		// A read of the open pipe cannot be stopped, so the command abandons this one.
		words("-e", luaSpin+"spin() print() io.read()"),
	} {
		cmd := command(t, profiled(args...)...)
		_, _ = cmd.StdinPipe()
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		bufio.NewScanner(out).Scan()
		_ = cmd.Process.Signal(syscall.SIGINT)
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != statusInterrupted {
			t.Errorf("%q: %v", args, err)
		}
		wantStacks(t, "spin")
	}
}

func TestAProfileIsRefusedBeforeAnythingRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = "print(1)"
	writeFile(t, "main.lua", source)
	writeFile(t, "tool", source)
	for message, args := range map[string][]string{
		"in a folder that exists":    words("--profile", "none/out.pprof", "main.lua"),
		`--profile cannot write "."`: words("--profile", ".", "main.lua"),
		"it is the script":           words("--profile", "./tool", "tool"),
		"is not a profile":           words("--profile", "tool", "main.lua"),
		"give the file to write":     words("--profile", "main.lua"),
		"as in --profile out.pprof":  words("--profile=", "main.lua"),
		"that --sandbox starts":      profiled("--sandbox", ".", "main.lua"),
		"that --memory starts":       profiled("--memory", "1GB", "main.lua"),
		"--version runs none":        profiled("--version"),
		"--profile needs a script":   profiled("-v"),
		"not for the command stats":  profiled("stats", "tool"),
		"not for the command help":   profiled("help"),
		"not for the command types":  profiled("types", "stubs"),
		"none.lua":                   profiled("none.lua"),
	} {
		check(t, invocation{args: args, stderr: message, status: statusUsage})
	}
	for _, name := range words("main.lua", "tool") {
		if kept, _ := os.ReadFile(name); string(kept) != source {
			t.Errorf("%s now holds %q", name, kept)
		}
	}
	if _, err := os.Stat("out.pprof"); err == nil {
		t.Error("a refused command has left a profile")
	}
	again := invocation{args: profiled("main.lua"), stdout: "1\n"}
	check(t, again, again)
}
