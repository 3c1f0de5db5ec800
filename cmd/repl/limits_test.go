package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestEveryRunawayScriptEnds(t *testing.T) {
	paths, _ := filepath.Glob("../../internal/tests/conformance/testdata/runaway/*")
	if len(paths) == 0 {
		t.Fatal("no scripts")
	}
	// These end by themselves, so they get all the time that they need. A limit must stop every other.
	endings := map[string]int{
		"coroutine_resume_parent.lua": statusOK, "cyclic_array_join.js": statusOK, "export_sparse_array.js": statusOK,
		"file_read_huge_count.lua": statusOK, "gsub_many_matches.lua": statusOK, "result_getter_loops.js": statusOK,
		"channel_huge_buffer.lua": statusFailed, "deep_pattern.lua": statusFailed,
		"deep_source_not.lua": statusFailed, "deep_source_tables.lua": statusFailed,
		"channel_receive_blocks.lua": statusFailed, "channel_send_blocks.lua": statusFailed,
		"thrown_tostring_loops.js": statusFailed, "os_exit.lua": 7, "date_as_key.lua": statusOK,
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			want, ends := endings[filepath.Base(path)]
			timeout := "1m"
			if !ends {
				want, timeout = statusLimit, "200ms"
			}
			cmd := command(t, "--timeout", timeout, "--memory", "256MiB", path)
			printed, _ := cmd.CombinedOutput()
			if status := cmd.ProcessState.ExitCode(); status != want || strings.Contains(string(printed), "goroutine ") {
				t.Errorf("status %d, want %d: %.500s", status, want, printed)
			}
		})
	}
}

func TestASandboxHasTheTimeZoneButNotTheEnvironment(t *testing.T) {
	if _, err := time.LoadLocation("Asia/Tokyo"); err != nil || runtime.GOOS == "windows" {
		t.Skip("TZ has no effect here")
	}
	t.Chdir(t.TempDir())
	t.Setenv("TZ", "Asia/Tokyo")
	writeFile(t, "typed.ts", `const hour: number = await Promise.resolve(new Date(0).getHours()); console.log(hour)`)
	check(t,
		invocation{args: words("--sandbox", ".", "-p", `os.date("%H %Z", 0), os.getenv`), stdout: "09 JST\tnil\n"},
		invocation{args: words("--sandbox", ".", "typed.ts"), stdout: "9\n"},
		invocation{args: words("--timeout", "1m", "-p", `os.date("%H", 0), os.getenv("TZ")`),
			stdout: "09\tAsia/Tokyo\n"},
	)
}

func TestLimitFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SECRET", "kept")
	writeFile(t, "box/main.lua", `print(require("helper"), io, os.getenv, require("sennit.files").read("in.txt"))`)
	writeFile(t, "box/helper.lua", `return 1`)
	writeFile(t, "box/in.txt", "inside")
	writeFile(t, "out.txt", "outside")
	const garbage = `const kept = new Float64Array(50e6 / 8).fill(1); for (let i = 0; i < 100; i++) new Uint8Array(20e6); console.log(kept.length)`
	check(t,
		invocation{args: words("--memory", "256MiB", "--js", "-e", garbage), stdout: "6250000\n"},
		invocation{args: words("--memory", "32MiB", "-e", "local t = {} for i = 1, 1e9 do t[i] = {} end"),
			stderr: "memory limit of 32 MiB", status: 3},
		invocation{args: words("--timeout", "100ms", "--js", "-e", `/(a+)+$/.test("a".repeat(99) + "!")`),
			stderr: "time limit", status: 3},
		invocation{args: words("--memory", "64MiB", "-e",
			`io.write(os.getenv("SECRET"), io.read("*a"), files.read("out.txt")) io.stderr:write("e")`), stdin: "-",
			stdout: "kept-outside", stderr: "e"},
		invocation{args: words("--memory", "64MiB", "-e",
			`files.create("left.txt"):write("x") io.open("io.txt", "w"):write("y")`)},
		invocation{args: words("-p", `files.read("left.txt") .. files.read("io.txt")`), stdout: "xy\n"},
		invocation{args: words("--memory", "64MiB", "convert", "out.txt"), stdout: "outside"},
		invocation{args: words("--memory", "12"), stderr: "such as 256MiB", status: 2},
		invocation{args: words("--sandbox", "box", "box/main.lua"), stdout: "1\tnil\tnil\tinside\n"},
		invocation{args: words("--sandbox", "box", "-e", `files.read("../out.txt")`), stderr: "granted folder", status: 1},
		invocation{args: words("--sandbox", "box", "-e",
			`print(1) print(2) files.write("-", "3") files.write("new.txt", "")`), stdout: "1\n2\n3"},
		invocation{args: words("--sandbox", "none", "-e", ""), stderr: "none", status: 2},
		invocation{args: words("--js", "-e", `const a = {}; Object.setPrototypeOf(a, new Proxy(a, {})); a.x`),
			stderr: "stack overflow", status: 3},
	)
	if _, err := os.Stat("box/new.txt"); err != nil {
		t.Error(err)
	}
	if runtime.GOOS != "windows" {
		check(t, invocation{args: words("--memory", "64MiB", "-e", `print(1) os.execute("echo 2; echo e >&2") print(3)`),
			stdout: "1\n2\n3\n", stderr: "e"})
	}
}
