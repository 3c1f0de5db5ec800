package node_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
)

// wrappedFS is a host's own fs.FS, which might hide or change what is on the disk.
type wrappedFS struct{ fs.FS }

// onlyReplaces is a host's own std.Files.
type onlyReplaces struct{ files.Access }

func (o onlyReplaces) Create(path string, options files.WriteOptions) (std.Writer, error) {
	return o.Access.Create(path, options)
}

func TestADescriptorGivesNoPowerBeyondTheGrants(t *testing.T) {
	const tryAll = `
const calls = {
  read: fd => fs.readSync(fd, Buffer.alloc(1), 0, 1, 0), write: fd => fs.writeSync(fd, "x"), stat: fs.fstatSync,
  truncate: fd => fs.ftruncateSync(fd, 3), chmod: fd => fs.fchmodSync(fd, 0o644), times: fd => fs.futimesSync(fd, 1, 1),
};
const succeeds = call => {
  try { return call(), true; } catch (error) { return assert.match(error.code, /EACCES|EBADF|EINVAL/), false; }
};
const allowed = (flag, path = "f") => {
  let fd;
  if (!succeeds(() => fd = fs.openSync(path, flag))) return "refused";
  return Object.keys(calls).filter(name => succeeds(() => calls[name](fd))).join(" ");
};
const expect = (...want) => assert.deepEqual(["r", "a", "r+", fs.constants.O_TRUNC].map(flag => allowed(flag)), want);
`
	other := func(root *os.Root) *os.Root {
		succeed(t, root.Mkdir("other", 0o755), root.WriteFile("other/f", []byte("theirs"), 0o644))
		inner, err := root.OpenRoot("other")
		succeed(t, err)
		t.Cleanup(func() { _ = inner.Close() })
		return inner
	}
	type options = []std.Option
	const readOnly, apart = `expect("read stat", "refused", "refused", "refused")`,
		`expect("read stat", "write truncate", "refused", "refused"); assert.notEqual(read("f"), "")`
	for name, c := range map[string]struct {
		grant func(*os.Root) options
		check string
	}{
		"nothing": {func(*os.Root) options { return nil }, `expect("refused", "refused", "refused", "refused")`},
		"reading": {func(r *os.Root) options { return options{std.ReadFrom(r.FS())} }, readOnly},
		"writing": {func(r *os.Root) options { return options{std.WriteTo(r)} },
			`expect("refused", "write truncate", "refused", "refused")`},
		"both": {func(r *os.Root) options { return options{std.ReadFrom(r.FS()), std.WriteTo(r)} },
			`expect("read stat", "write stat truncate", "read write stat truncate", "read stat")`},
		"writing elsewhere": {func(r *os.Root) options { return options{std.ReadFrom(r.FS()), std.WriteTo(other(r))} },
			apart},
		"a host's view": {func(r *os.Root) options { return options{std.ReadFrom(wrappedFS{r.FS()}), std.WriteTo(r)} },
			apart},
		"managing elsewhere": {func(r *os.Root) options { return options{std.ReadFrom(r.FS()), std.ManageIn(other(r))} },
			readOnly},
		"files in memory": {func(r *os.Root) options {
			return options{std.ReadFrom(fstest.MapFS{"f": {Data: []byte("text")}}), std.ManageIn(r)}
		}, readOnly},
		"a host's own files": {func(*os.Root) options {
			return options{std.WithFiles(onlyReplaces{files.Access{All: true}})}
		}, `expect("refused", "refused", "refused", "refused")`},
		"the whole folder": {wholeFolder, `
assert.equal(allowed("r"), "read stat chmod times");
assert.equal(allowed("r+"), "read write stat truncate chmod times");
assert.throws(() => fs.fchmodSync(fs.openSync("f"), 0o4755), { code: "EACCES" });
assert.throws(() => fs.openSync("new", "w", 0o4755), { code: "EACCES" });
assert.throws(() => fs.fchmodSync(fs.openSync("."), 0o777), { code: "EACCES" });
fs.symlinkSync("f", "link");
assert.throws(() => fs.openSync("link", fs.constants.O_NOFOLLOW), { code: "ELOOP" });
assert.throws(() => fs.openSync("link", fs.constants.O_NOFOLLOW | fs.constants.O_WRONLY), { code: "ELOOP" });
assert.equal(fs.statSync("link").birthtimeMs, fs.fstatSync(fs.openSync("f")).birthtimeMs);
for (const path of ["/dev/fd/1", "/proc/self/fd/1", "../f"]) {
  for (const flag of ["r", "w"]) assert.equal(allowed(flag, path), "refused");
}`},
	} {
		t.Run(name, func(t *testing.T) {
			runWith(t, tryAll+c.check, func(root *os.Root) options {
				succeed(t, root.WriteFile("f", []byte("text"), 0o644))
				return c.grant(root)
			})
		})
	}
}

func TestANumberThatWasNotGivenReachesNothing(t *testing.T) {
	runWith(t, `
for (let fd = 3; fd < 40; fd++) {
  const calls = [["write", "x"], ["read", Buffer.alloc(1)], ["fstat"], ["fchmod", 0], ["readFile"], ["close"]];
  for (const [call, ...args] of calls) {
    assert.throws(() => fs[call + "Sync"](fd, ...args), { code: "EBADF" });
  }
}
assert.throws(() => fs.readSync(0, Buffer.alloc(1)), { code: "EACCES" });
assert.rejects(process.stdin.toArray(), { code: "EACCES" });
assert.throws(() => new (require("tty").ReadStream)(0).setRawMode(true), /setRawMode needs a trusted script/);`,
		everything)
}

func openIn(folder string) (count int) {
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, folder+"/") {
			count++
		}
	}
	return count
}

func TestDescriptorsAreBoundedAndClosedWithTheVM(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		folder, _ := filepath.EvalSymlinks(t.TempDir())
		t.Chdir(folder)
		vm, err := script.New(e, script.Config{Modules: std.Modules(std.AllFiles())})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "case.js", fsPrelude+`
fs.writeFileSync("kept", "precious");
const first = fs.openSync("f", "w");
assert.throws(() => { for (let i = 0; i < 3000; i++) fs.openSync("f"); },
  { code: "EMFILE", message: /at most \d+ files/ });
assert.throws(() => fs.openSync("kept", "w"), { code: "EMFILE" });
fs.closeSync(first);
assert.equal(read("kept"), "precious");`))
		held := openIn(folder)
		succeed(t, vm.Close())
		if left := openIn(folder); held == 0 || left > 0 {
			t.Errorf("%d files were open, and %d still are", held, left)
		}
	})
}

func withPipe(root *os.Root) []std.Option {
	_ = syscall.Mkfifo("pipe", 0o600) // the script fails without it
	return wholeFolder(root)
}

// Each of these would wait for ever if one end of the pipe kept the other, or a timer, from running.
func TestANamedPipeDoesNotBlockTheEventLoop(t *testing.T) {
	runWith(t, `
const { setTimeout: sleep } = require("timers/promises"), { once } = require("events");
const large = Buffer.alloc(600_000, "abcdefg");
async function check() {
  const writer = fs.createWriteStream("pipe").end(large);
  await sleep(20);
  const [chunks] = await Promise.all([fs.createReadStream("pipe").toArray(), once(writer, "close")]);
  assert(Buffer.concat(chunks).equals(large));

  const [bytes] = await Promise.all([fs.promises.readFile("pipe"),
    sleep(20).then(() => fs.promises.writeFile("pipe", large))]);
  assert(bytes.equals(large));

  const idle = fs.createReadStream("pipe").resume();
  await sleep(20);
  await once(idle.destroy(), "close");
  await assert.rejects(fs.promises.readFile("pipe", { signal: AbortSignal.timeout(20) }), { name: "AbortError" });

  const leaving = fs.createReadStream("pipe").once("data", () => leaving.destroy());
  await assert.rejects(once(fs.createWriteStream("pipe").end(large), "close"), { code: "EPIPE" });
}
check();`, withPipe)
}

func TestAWaitForANamedPipeEndsAtTheDeadline(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		t.Chdir(t.TempDir())
		succeed(t, syscall.Mkfifo("pipe", 0o600), syscall.Mkfifo("unread", 0o600))
		vm, err := script.New(e, script.Config{Modules: std.Modules(std.AllFiles())})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "start.js", `globalThis.fs = require("fs"); require("stream")`))
		for _, source := range []string{
			`fs.createReadStream("pipe").resume()`, `fs.readSync(fs.openSync("pipe"), Buffer.alloc(1))`,
			`fs.createWriteStream("unread")`, `fs.openSync("unread", "w")`,
			`fs.writeSync(fs.openSync("pipe", "r+"), Buffer.alloc(1 << 20))`,
		} {
			ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
			err := vm.Run(ctx, "case.js", `globalThis.fs ??= require("fs");`+source)
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s gave %v", source, err)
			}
			cancel()
		}
		succeed(t, vm.Close())
	})
}

func TestAFileIsReplacedOnlyIfAllOfItsPiecesCome(t *testing.T) {
	runWith(t, `
fs.writeFileSync("f", "old");
const broken = require("stream").Readable.from((function* () { yield "new"; throw new Error("cut off"); })());
const locked = new ReadableStream();
locked.getReader();
assert.rejects(fs.promises.writeFile("f", broken), /cut off/)
  .then(() => assert.rejects(fs.promises.writeFile("f", locked), /locked/))
  .then(() => assert.deepEqual([read("f"), fs.readdirSync(".")], ["old", ["f"]]));`, wholeFolder)
}

func TestAFailedFlushLeavesNoFileOpen(t *testing.T) {
	runWith(t, `
const next = fs.openSync("/dev/null") + 1;
assert.rejects(fs.promises.writeFile("/dev/null", ["x"], { flush: true }), { code: "EINVAL" })
  .then(() => assert.throws(() => fs.fstatSync(next), { code: "EBADF" }));`, everything)
}

func TestWriteFileKeepsAFileThatIsOpenForWriting(t *testing.T) {
	runWith(t, `
const log = fs.openSync("log", "a"), reader = fs.openSync("log");
fs.writeFileSync("log", "head ");
fs.writeSync(log, "body");
assert.equal(read("log"), "head body");
fs.closeSync(log);
fs.writeFileSync("log", "replaced");
assert.equal(fs.readFileSync(reader, "utf8"), "head body");`, wholeFolder)
}

func TestAFullTableOfDescriptorsForcesNoCollection(t *testing.T) {
	t.Chdir(t.TempDir())
	vm, err := script.New(engine, script.Config{Modules: std.Modules(std.AllFiles())})
	succeed(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	succeed(t, vm.Run(t.Context(), "case.js", fsPrelude+`
for (let i = 0; i < 20; i++) assert.throws(() => { for (;;) fs.openSync("."); }, { code: "EMFILE" });`), vm.Close())
	runtime.ReadMemStats(&after)
	if forced := after.NumForcedGC - before.NumForcedGC; forced >= 20 {
		t.Errorf("%d collections were forced", forced)
	}
}

func TestTheStandardDescriptorsNeedNoGrantForFiles(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	succeed(t, err)
	empty, err := os.Open(os.DevNull)
	succeed(t, err)
	vm, err := script.New(engine, script.Config{
		Trusted: true, Stdin: empty, Stdout: full, Modules: std.Modules(std.Stdio(empty, nil)),
	})
	succeed(t, err)
	succeed(t, vm.Run(t.Context(), "case.js", fsPrelude+`
assert.throws(() => fs.writeSync(1, "x"), { code: "ENOSPC", syscall: "write" });
fs.readFile(0, assert.ifError);`), vm.Close(), full.Close(), empty.Close())
}
