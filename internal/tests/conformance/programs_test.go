package conformance

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

func TestHashesAndPaths(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(dir)
	if err := os.WriteFile("abc.gz", []byte("abc"), 0o600); err != nil {
		t.Fatal(err)
	}
	run(t,
		gives("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "hash.digest", "SHA-256", "abc"),
		gives("900150983cd24fb0d6963f7d28e17f72", "hash.file", "md5", "abc.gz"),
		gives("effcdf6ae5eb2fa2d27416d5f184df9c259a7c79", "hash.hmac", "sha1", "Jefe", "what do ya want for nothing?"),
		fails(fault.Argument, "sha256", "hash.digest", "sha", "abc"),
		fails(fault.Argument, "cannot sign", "hash.hmac", "crc32", "key", "abc"),
		fails(fault.IO, "none", "hash.file", "md5", "none"),
		gives("a/c/", "path.join", list("a", "", "b", "../c/")),
		gives("a", "path.dirname", "a/b/"),
		gives("b", "path.basename", "a/b/"),
		gives("", "path.ext", ".profile"),
		gives(dir+"/b", "path.resolve", "a/../b"),
		gives("../c", "path.relative", "a/b", dir+"/a/c"),
	)
}

func TestRunningPrograms(t *testing.T) {
	sh := func(line string) []any { return list("sh", "-c", line) }
	printed := func(status int, stdout, stderr string) Fields {
		return Fields{"status": status, "stdout": stdout, "stderr": stderr}
	}
	result := func(want Fields, lua, js string) Case {
		return Case{Want: want,
			Source: both(`local r = `+lua+`; return {status = r.status, stdout = r.stdout, stderr = r.stderr}`,
				`Promise.resolve(`+js+`).then(({status, stdout, stderr}) => ({status, stdout, stderr}))`)}
	}
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(std.AllFiles(), std.AllPrograms())},
		result(printed(0, "a\nb\n", ""), `proc.run({"sort"}, {input = "b\na\n"})`, `proc.run(["sort"], {input: "b\na\n"})`),
		result(printed(0, "$x; *\n", ""), `proc.start({"echo", "$x; *"}):wait()`, `proc.start(["echo", "$x; *"])`),
		result(printed(3, "/ 1\n", "no\n"),
			`proc.run({"sh", "-c", "echo $PWD $A; echo no >&2; exit 3"}, {cwd = "/", env = {A = "1"}, check = false})`,
			`proc.run(["sh", "-c", "echo $PWD $A; echo no >&2; exit 3"], {cwd: "/", env: {A: "1"}, check: false})`),
		result(printed(0, "é", ""), `proc.run({"printf", "\\351"}, {encoding = "latin1"})`,
			`proc.run(["printf", "\\351"], {encoding: "latin1"})`),
		Case{Want: 2, Source: both(`#proc.run({"printf", "\\351\\0"}, {encoding = "binary"}).stdout`,
			`proc.run(["printf", "\\351\\0"], {encoding: "binary"}).stdout.length`)},
		fails(fault.Encoding, "the output of printf", "proc.run", list("printf", `\351`)),
		fails(fault.IO, "It said: no", "proc.run", sh("echo no >&2; exit 3")),
		fails(fault.IO, "no shell", "proc.run", list("ls -l")),
		fails(fault.Limit, "killed after", "proc.run", sh("sleep 100"), Fields{"timeout": "20ms"}),
		fails(fault.Argument, "positive", "proc.run", sh("true"), Fields{"timeout": -1}),
	)
	run(t, fails(fault.Denied, "std.RunPrograms", "proc.run", list("true")))
}

func TestAGrantedProgramStartsInsideTheGrantedFolder(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err := errors.Join(err, root.Mkdir("in", 0o700), root.WriteFile("in/mark", nil, 0o600),
		root.Symlink("/", "out")); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(std.WriteTo(root), std.RunPrograms("ls"))},
		Case{Want: "mark\n", Source: both(`proc.run({"ls"}, {cwd = path.resolve("in")}).stdout`,
			`proc.run(["ls"], {cwd: path.resolve("in")}).stdout`)},
		fails(fault.Denied, "out", "proc.run", list("ls"), Fields{"cwd": "out"}),
		fails(fault.Denied, "..", "proc.run", list("ls"), Fields{"cwd": ".."}),
		fails(fault.Denied, "not granted", "proc.run", list("cat", "in/mark")),
	)
}

func TestTheDeadlineEndsAProgram(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{Modules: std.Modules(std.RunPrograms("sleep")), ModuleGlobals: true})
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		_, err := vm.Eval(ctx, pick(`proc.run({"sleep", "1000"})`, `proc.run(["sleep", "1000"])`))
		if !errors.Is(err, context.DeadlineExceeded) || strings.Contains(err.Error(), "had to be killed") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAHostsModuleWinsOverANewStandardOne(t *testing.T) {
	own := bindings.NewModule("path", "", bindings.Func0("ext", "", func() (string, error) { return "own", nil },
		bindings.String))
	for _, modules := range [][]bindings.Module{append(std.Modules(), own),
		append([]bindings.Module{own}, std.Modules()...)} {
		scripttest.Run(t, everyEngine, script.Config{Modules: modules}, gives("own", "path.ext"))
	}
}
