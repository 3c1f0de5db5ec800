//go:build unix

package node_test

import (
	"os"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

const fsPrelude = `
const fs = require("fs"), assert = require("assert"), programs = require("child_process"), recursive = true;
const read = path => fs.readFileSync(path, "utf8"), mode = path => fs.statSync(path).mode & 0o7777;
`

// runWith runs source in an empty folder, in-process and in a worker.
func runWith(t *testing.T, source string, grant func(root *os.Root) []std.Option) {
	t.Helper()
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		t.Chdir(t.TempDir())
		root, err := os.OpenRoot(".")
		succeed(t, err)
		vm, err := script.New(e, script.Config{Modules: std.Modules(grant(root)...)})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "case.js", fsPrelude+source), vm.Close(), root.Close())
	}
}

func everything(*os.Root) []std.Option { return []std.Option{std.AllFiles(), std.AllPrograms()} }

func wholeFolder(root *os.Root) []std.Option {
	return []std.Option{std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)}
}

// Node loses a file, or copies until a path is too long, in each of these.
func TestWhatDestroysDataInNodeIsRefused(t *testing.T) {
	const source = `
fs.mkdirSync("a/sub", { recursive });
fs.writeFileSync("f", "precious");
fs.symlinkSync("f", "l");
assert.throws(() => fs.renameSync("l", "f"), { code: "EINVAL", message: /would be lost/ });
assert.throws(() => fs.copyFileSync("a", "f"), { code: "EISDIR" });
assert.throws(() => fs.rmSync("a/sub/..", { recursive }), { code: "EINVAL" });
assert.equal(read("f"), "precious");

fs.symlinkSync("a/sub", "inner");
for (const filter of [undefined, () => true]) {
  for (const target of ["inner/copy", "inner/x/y/copy", "inner/../copy"]) {
    assert.throws(() => fs.cpSync("a", target, { recursive, filter }), { code: "ERR_FS_CP_EINVAL" });
  }
  assert.deepEqual(fs.readdirSync("a", { recursive }), ["sub"]);
  for (const [text, code] of [["..", "ELOOP"], ["../../copy", "ERR_FS_CP_EINVAL"], ["../..", "ERR_FS_CP_EINVAL"]]) {
    fs.symlinkSync(text, "a/sub/back");
    assert.throws(() => fs.cpSync("a", "copy", { recursive, filter, dereference: true }), { code });
    assert.deepEqual(fs.readdirSync("copy", { recursive }), ["sub"]);
    fs.rmSync("copy", { recursive });
    fs.unlinkSync("a/sub/back");
  }
}`
	runWith(t, source, everything)
	runWith(t, source, wholeFolder)
}

func TestAnOptionThatCannotBeObeyedIsNamed(t *testing.T) {
	runWith(t, `
fs.writeFileSync("f", "old");
const { COPYFILE_FICLONE_FORCE, O_DIRECT } = fs.constants;
for (const [message, call] of [
  [/FICLONE_FORCE/, () => fs.copyFileSync("f", "g", COPYFILE_FICLONE_FORCE)],
  [/FICLONE_FORCE/, () => fs.cpSync("f", "g", { mode: COPYFILE_FICLONE_FORCE })],
  [/O_DIRECT/, () => fs.openSync("f", O_DIRECT)],
  [/flag 0o20000000/, () => fs.openSync("f", 0o20000000)],
  [/position/, () => fs.readSync(0, Buffer.alloc(1), 0, 1, 0)],
  [/descriptor 7/, () => new (require("tty").ReadStream)(7)],
  [/fsync/, () => fs.writeFileSync(1, "", { flush: true })],
  [/position/, () => fs.writeSync(1, Buffer.from("x"), { position: 0 })],
  [/position/, () => fs.writeSync(1, "x", 3)],
  [/uid/, () => programs.spawnSync("true", { uid: 0 })],
  [/gid/, () => programs.execSync("true", { gid: 0 })],
  [/ipc/, () => programs.spawn("true", { stdio: ["pipe", "pipe", "pipe", "ipc"] })],
  [/signal/, () => programs.execSync("true", { signal: AbortSignal.abort() })],
  [/stdio/, () => programs.spawnSync("true", { stdio: ["pipe", "pipe", "pipe", "pipe"] })],
]) assert.throws(call, { code: "ERR_FEATURE_UNAVAILABLE_ON_PLATFORM", message });
assert.deepEqual([fs.readdirSync("."), read("f")], [["f"], "old"]);`, everything)
}

func TestCopyingGivesNoPowerBeyondTheGrants(t *testing.T) {
	prepared := func(grant func(root *os.Root) []std.Option) func(root *os.Root) []std.Option {
		return func(root *os.Root) []std.Option {
			succeed(t, root.Mkdir("d", 0o755), root.WriteFile("d/tool", []byte("tool"), 0o600),
				root.Chmod("d/tool", 0o777|os.ModeSetuid), root.WriteFile("secret", []byte("secret"), 0o600),
				root.WriteFile("open", nil, 0o600), root.Chmod("open", 0o644), root.Symlink("secret", "link"))
			return append(grant(root), std.RunPrograms("true"))
		}
	}
	runWith(t, `
fs.cpSync("d", "e", { recursive });
fs.copyFileSync("d/tool", "open");
assert.deepEqual([mode("e/tool"), mode("open")], [0o777, 0o777]);
assert.throws(() => fs.writeFileSync("new", "", { mode: 0o4755 }), { code: "EACCES" });
fs.cpSync("link", "d/absolute");
assert.equal(fs.readlinkSync("d/absolute"), "../secret");
assert.throws(() => fs.cpSync("d/absolute", "out", { verbatimSymlinks: true }), { code: "EACCES" });
assert.throws(() => programs.spawnSync("true", { argv0: "sh" }), { code: "EACCES" });`, prepared(wholeFolder))

	runWith(t, `
fs.cpSync("d", "e", { recursive });
assert.equal(read("e/tool"), "tool");
fs.copyFileSync("d/tool", "open");
assert.equal(mode("open"), 0o644);
fs.cpSync("secret", "open");
assert.equal(mode("open"), 0o600);
for (const call of [
  () => fs.cpSync("d/tool", "link"), () => fs.cpSync("link", "l2"), () => fs.unlinkSync("open"), () => fs.rmdirSync("e"),
  () => fs.cpSync("open", "old", { preserveTimestamps: true }),
]) assert.throws(call, { code: "EACCES" });
assert.equal(read("link"), "secret");`, prepared(func(root *os.Root) []std.Option { return wholeFolder(root)[:2] }))
}

// accessFiles is a host's own std.Files, which has none of the methods that std looks for beyond that interface.
type accessFiles struct{ files.Access }

func (a accessFiles) Create(path string, o files.WriteOptions) (std.Writer, error) {
	writer, err := a.Access.Create(path, o)
	if err != nil {
		return nil, err
	}
	return writer, nil
}

func TestAHostsOwnFilesAreReadAndReplaced(t *testing.T) {
	runWith(t, `
fs.writeFileSync("f", "text");
assert.equal(read("f"), "text");
for (const options of [{ flag: "a" }, { mode: 0o600 }, { flush: true }]) {
  assert.throws(() => fs.writeFileSync("f", "lost", options), { code: "EACCES" });
}`, func(*os.Root) []std.Option {
		return []std.Option{std.WithFiles(accessFiles{files.Access{All: true}})}
	})
}

func TestDescriptorZeroGoesOnAfterOtherReaders(t *testing.T) {
	runWith(t, `
assert.equal(require("sennit/files").lines("-").next().value, "first");
assert.equal(read(0), "second\nthird");`, func(*os.Root) []std.Option {
		return []std.Option{std.Stdio(strings.NewReader("first\nsecond\nthird"), nil)}
	})
}

func TestAProgramIsNeverGivenEmptyInputInPlaceOfTheScripts(t *testing.T) {
	runWith(t, `assert.equal(programs.spawnSync("cat", { stdio: "inherit" }).status, 0);`, everything)
	runWith(t, `
for (const stdio of ["inherit", [0, "pipe", "pipe"]]) {
  assert.throws(() => programs.spawnSync("cat", { stdio }), { code: "EACCES", message: /stdio.*"ignore"/ });
}
assert.equal(programs.spawnSync("cat", { stdio: ["ignore", "inherit", "inherit"] }).status, 0);
assert.equal(programs.execFileSync("cat", { stdio: ["inherit"], input: read(0), encoding: "utf8" }), "text");`,
		func(*os.Root) []std.Option {
			return []std.Option{std.RunPrograms("cat"), std.Stdio(strings.NewReader("text"), nil)}
		})
}
