package node_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

// Each call is tried on a file of the script's own first, so that a refusal can only be for the path.
const tryEveryCall = `
const fs = require("fs"), assert = require("assert"), programs = require("child_process");
const calls = {
  readFile: p => [p + "/secret"], writeFile: p => [p + "/new", "x"], appendFile: p => [p + "/secret", "x"],
  stat: p => [p + "/secret"], lstat: p => [p + "/secret"], access: p => [p + "/secret"], readdir: p => [p + "/sub"],
  realpath: p => [p + "/secret"], mkdir: p => [p + "/made"], mkdtemp: p => [p + "/t"], rmdir: p => [p + "/sub"],
  rm: p => [p + "/secret"], unlink: p => [p + "/secret"], chmod: p => [p + "/secret", 0o600],
  utimes: p => [p + "/secret", 1, 1], rename: p => [p + "/secret", "taken"], copyFile: p => [p + "/secret", "taken"],
  open: p => [p + "/secret", "r+"], opendir: p => [p + "/sub"],
  cp: p => ["own/secret", p + "/given"], symlink: p => ["secret", p + "/link"],
};
async function check() {
  for (const [name, args] of Object.entries(calls)) {
    const forms = [fs[name + "Sync"], fs.promises[name], require("util").promisify(fs[name])];
    for (const form of forms) {
      fs.rmSync("own", { recursive: true, force: true });
      fs.mkdirSync("own/sub", { recursive: true });
      fs.writeFileSync("own/secret", "mine");
      for (const way of ["../outside", process.argv[2], "relative", "absolute", "/sandbox/../outside"]) {
        await assert.rejects(async () => form(...args(way)), { code: "EACCES" }, name + " " + way);
      }
      await form(...args("own"));
    }
  }
  assert.throws(() => programs.execSync("true"), { code: "EACCES" });
  assert.throws(() => programs.execFileSync("true"), { code: "EACCES" });
  assert.throws(() => programs.spawnSync("true"), { code: "EACCES" });
  await assert.rejects(require("util").promisify(programs.exec)("true"), { code: "EACCES" });
}
check();`

func TestNothingOutsideTheGrantedFolderIsReached(t *testing.T) {
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		base := t.TempDir()
		granted, outside := filepath.Join(base, "granted"), filepath.Join(base, "outside")
		succeed(t, os.Mkdir(granted, 0o755), os.MkdirAll(filepath.Join(outside, "sub"), 0o755),
			os.WriteFile(filepath.Join(outside, "secret"), []byte("theirs"), 0o644),
			os.Symlink("../outside", filepath.Join(granted, "relative")),
			os.Symlink(outside, filepath.Join(granted, "absolute")))
		root, err := os.OpenRoot(granted)
		succeed(t, err)
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)),
			Args:    []string{"try.js", outside},
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "try.js", tryEveryCall), vm.Close(), root.Close())
		left, _ := filepath.Glob(filepath.Join(outside, "*"))
		secret, _ := os.ReadFile(filepath.Join(outside, "secret"))
		want := []string{filepath.Join(outside, "secret"), filepath.Join(outside, "sub")}
		if !slices.Equal(left, want) || string(secret) != "theirs" {
			t.Errorf("outside there is now %v, and the file holds %q", left, secret)
		}
	}
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}
