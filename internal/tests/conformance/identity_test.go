//go:build unix

package conformance

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func TestRenameKnowsOneFileUnderTwoNames(t *testing.T) {
	eachChore(t, func(c chore, dir, _ string) {
		c.do(`files.mkdir("d")`, `files.write("d/a", "precious")`, `files.symlink("d/a", "l")`, `files.symlink("l", "far")`,
			`files.symlink("d", "door")`, `files.hard_link("d/a", "d/A")`)
		before := snapshot(c.T, dir)
		c.fails(`files.rename("l", "d/a", {replace = true})`, "d/a", syscall.EINVAL)
		c.fails(`files.rename("far", "door/a", {replace = true})`, "door/a", syscall.EINVAL)
		c.fails(`files.rename("d/a", "d/A")`, "d/A", syscall.EEXIST)
		c.do(`files.rename("d/a", "door/a", {replace = true})`, `files.rename("d", "door/../d", {replace = true})`,
			`files.copy("l", "door/A", {replace = true})`)
		expectUnchanged(c.T, dir, before)

		c.do(`files.hard_link("d/a", "other")`, `files.rename("l", "other", {replace = true})`,
			`files.rename("d/a", "d/A", {replace = true})`)
		c.gives(`files.list("d")`, "[A]")
		c.gives(`files.read("d/A")`, "precious")
	})
}

func TestLuaDoesNotRenameALinkOntoItsTarget(t *testing.T) {
	for _, engine := range []script.Engine{engines[0], workers[0]} {
		config := script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true, Trusted: true}
		c := chore{T: t, vm: start(t, engine, config)}
		c.do(fmt.Sprintf("files.chdir(%q)", t.TempDir()), `files.write("a", "precious")`, `files.symlink("a", "l")`,
			`files.mkdir("d/e")`, `files.mkdir("empty")`)
		c.gives(`select(3, os.rename("l", "a"))`, fmt.Sprint(int(syscall.EINVAL)))
		c.gives(`files.read("a")`, "precious")
		c.gives(`os.rename("d", "empty") and files.list("empty")[1]`, "e")
	}
}

func TestDotsAfterALinkLeadWhereTheSystemDoes(t *testing.T) {
	eachChore(t, func(c chore, _, home string) {
		c.do(`files.mkdir("d/e")`, `files.symlink("d/e", "link")`, `files.write("f", "the other")`,
			`files.write("link/../f", "mine")`, `files.symlink("f", "link/../l")`, `files.copy("link/../f", "copy")`,
			`files.write("link/../../top", "top")`, fmt.Sprintf(`files.symlink("%s/link/../f", "whole")`, home))
		for source, want := range map[string]string{
			`files.read("link/../f")`: "mine", `files.stat("link/../f").size`: "4", `files.list("link/..")`: "[e f l]",
			`files.glob("link/../*")`: "[link/../e link/../f link/../l]", `files.read_link("link/../l")`: "f",
			`files.read("copy")`: "mine", `files.read("link/../../top")`: "top", `files.read("whole")`: "mine",
			`files.stat("none/../f")`: "<nil>", `files.stat("f/.")`: "<nil>",
			`files.stat("link/.", {follow = false}).kind`: "folder",
		} {
			c.gives(source, want)
		}
		c.fails(`files.read("f/../f")`, "f/../f", syscall.ENOTDIR)
		c.fails(`files.read("f/")`, "f/", syscall.ENOTDIR)
		c.do(`files.mkdir("old/in")`, `files.symlink("..", "old/back")`, `files.remove("old/back/old", {recursive = true})`)
		c.gives(`files.stat("old")`, "<nil>")

		// When the source is also the target, by any spelling of its path, the file keeps its compression.
		list := map[bool]string{false: `{"f", "alias"}`, true: `["f", "alias"]`}[c.js]
		c.do(`files.write("p.gz", "packed")`, `files.rename("p.gz", "p")`, `files.symlink("p", "alias")`,
			`files.convert(`+list+`, "p")`)
		c.gives(`files.read("p")`, "the otherpacked")
		c.gives(`files.read_bytes("p", {stop = 2})`, "\x1f\x8b")
	})
}

func TestLuaLoadsAFileThroughALinkAndDots(t *testing.T) {
	root, _ := fenced(t)
	err := cmp.Or(root.MkdirAll("d/e", 0o700), root.Symlink("d/e", "link"),
		root.WriteFile("d/helper.lua", []byte(`return "inner"`), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range []script.Engine{engines[0], sandboxed[0]} {
		c := chore{T: t, vm: start(t, engine, script.Config{Imports: root.FS()})}
		c.gives(`dofile("link/../helper.lua") .. dofile("d/../helper.lua")`, "inneropen")
	}
}

func TestTheWorkingFolderIsARealPath(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	if err := cmp.Or(os.MkdirAll(top+"/d/e", 0o700), os.Symlink("d/e", top+"/link")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(top + "/link")
	for _, engine := range everyEngine {
		startChore(t, engine, std.AllFiles()).gives(`path.resolve("../f")`, top+"/d/f")
	}
}

func TestNoLinkIsMovedToWhereItLeadsOut(t *testing.T) {
	for _, engine := range everyWorker {
		root, _ := fenced(t)
		c := startChore(t, engine, allOf(root)...)
		c.do(`files.mkdir("d/e/f")`, `files.symlink("../../../a.txt", "d/e/f/l")`, `files.symlink(".", "d/e/f/../../../top")`,
			`files.mkdir("x")`, `files.symlink("x/../a.txt", "later")`)
		before := snapshot(t, root.Name())
		for _, source := range []string{
			`files.hard_link("d/e/f/l", "d/l")`, `files.rename("d/e/f/l", "d/l")`, `files.rename("d/e/f/l", "top/top/top/l")`,
			`files.rename("d/e", "e")`, `files.rename("d/e/f", "a.dir")`, `files.copy("d/e", "e")`,
			`files.set_mode("/sandbox", "777")`, `files.set_mode("top", "777")`, `files.set_mode("d/..", "777")`,
		} {
			c.denied(source)
		}
		expectUnchanged(t, root.Name(), before)
		c.do(`files.hard_link("d/e/f/l", "d/e/f/m")`, `files.rename("d/e", "x/e")`, `files.rename("x", "d/x")`,
			`files.set_mode("d", "700")`, `files.symlink(".", "x")`)
		// With its text kept, this link would now lead through x to the folder above.
		c.gives(`files.read_link("later")`, "a.txt")
	}
}

func TestARelativeProgramIsFoundFromItsFolder(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	t.Chdir(top)
	err := cmp.Or(os.MkdirAll("build/deep", 0o700), os.Symlink("build/deep", "link"))
	for _, name := range []string{"date", "build/date"} {
		err = cmp.Or(err, os.WriteFile(name, []byte("#!/bin/sh\nprintf "+name), 0o700))
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, engine := range everyEngine {
		c := startChore(t, engine, std.AllFiles(), std.AllPrograms())
		run := func(program, options string) string {
			return fmt.Sprintf(map[bool]string{false: `proc.run({%q}, {%s}).stdout`, true: `proc.run([%q], {%s}).stdout`}[c.js],
				program, options)
		}
		c.gives(run("../date", `cwd = "build"`), "date")
		c.gives(run("../date", `cwd = "link"`), "build/date")
		c.gives(run("./date", `cwd = "link/.."`), "build/date")
		c.gives(run("link/../date", ""), "build/date")
		c.gives(run(top+"/link/../date", ""), "build/date")
		c.gives(run("date", `cwd = "link", env = {PATH = ".."}`), "build/date")
	}
}
