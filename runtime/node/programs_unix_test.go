//go:build unix

package node_test

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func inBothPlaces(t *testing.T, test func(*testing.T, script.Engine)) {
	t.Run("in-process", func(t *testing.T) { test(t, engine) })
	t.Run("worker", func(t *testing.T) { test(t, worker.Engine(engine, worker.Limits{})) })
}

const tryEveryProgramCall = `
const cp = require("child_process"), assert = require("assert"), { once } = require("events");
for (const args of [
  ["true"], ["/bin/cat"], ["cat", { shell: true }], ["cat", { detached: true }], ["cat", { argv0: "sh" }],
  ["cat", { cwd: ".." }], ["cat", { env: { PATH: "." } }], ["cat", { env: { LD_PRELOAD: "x" } }],
]) {
  const child = cp.spawn(...args);
  assert.equal(child.pid, undefined, JSON.stringify(args));
  await assert.rejects(once(child, "close"), { code: "EACCES" });
}
for (const pid of [+process.argv[2], -process.argv[2]]) {
  assert.throws(() => process.kill(pid, 0), { code: "EACCES" });
}
assert.throws(() => cp.spawn("cat", { stdio: [3] }), { code: "EBADF" });
assert.throws(() => process.on("SIGTERM", () => {}), /the event SIGTERM/);
assert.throws(() => process.memoryUsage(), /not granted/);
assert.throws(() => process.cpuUsage(), /not granted/);
assert.deepEqual([process.pid, process.ppid, process.execPath], [1, 0, "sennit"]);
assert.doesNotMatch((await require("util").promisify(cp.execFile)("env")).stdout, /SECRET/);

const children = Array.from({ length: 256 }, () => cp.spawn("cat", { stdio: ["pipe", "ignore", "ignore"] }));
await assert.rejects(once(cp.spawn("cat"), "close"), { code: "EMFILE", message: /at most 256 programs/ });
for (const child of children) process.kill(child.pid);
for (const [, signal] of await Promise.all(children.map(child => once(child, "close")))) {
  assert.equal(signal, "SIGTERM");
}
await once(cp.spawn("env"), "close");`

func TestSpawnAndKillStayWithinAGrantOfNames(t *testing.T) {
	t.Setenv("SECRET", "x")
	other := exec.Command("sleep", "1000")
	other.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	succeed(t, other.Start())
	defer func() { _, _ = other.Process.Kill(), other.Wait() }()
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.RunPrograms("cat", "env")), Args: []string{"try.mjs", strconv.Itoa(other.Process.Pid)},
			Timeout: time.Minute,
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "try.mjs", tryEveryProgramCall), vm.Close())
	})
}

func TestAHostKeepsItsSignalsAndItsProgram(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		got := run(t, e, "main.js", `try { process.on("SIGINT", () => {}) } catch (e) { console.log(e.message) }
			console.log(require("child_process").spawnSync(process.execPath, ["-e", "1"]).error.code)`)
		if want := "the event SIGINT of process is not available in Sennit\nENOENT\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// lineChannel passes on what a script prints.
type lineChannel chan string

func (c lineChannel) Write(data []byte) (int, error) {
	c <- strings.TrimSpace(string(data))
	return len(data), nil
}

// isRunning counts a zombie too.
func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

func TestAChildEndsWithItsCallOrItsVM(t *testing.T) {
	const start = `const start = options => require("child_process").spawn("sleep", ["1000"], options);`
	const unreference = `const c = start({stdio: "ignore"}); c.unref(); console.log(c.pid);`
	for name, c := range map[string]struct {
		source               string
		background, survives bool
		grant                std.Option
	}{
		"deadline":         {source: `console.log(start().pid)`},
		"busy":             {source: `console.log(start().pid); for (;;);`},
		"error":            {source: `console.log(start().pid); throw 1`},
		"unreferenced":     {source: unreference, survives: true},
		"named":            {source: unreference, grant: std.RunPrograms("sleep")},
		"referenced again": {source: unreference + `c.ref(); throw 1`},
		"background":       {source: `console.log(start().pid)`, background: true},
		"detached":         {source: `console.log(start({detached: true}).pid); throw 1`, survives: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.grant == nil {
				c.grant = std.AllPrograms()
			}
			inBothPlaces(t, func(t *testing.T, e script.Engine) {
				printed := make(lineChannel, 1)
				vm, err := script.New(e, script.Config{
					Modules: std.Modules(c.grant), Stdout: printed, Timeout: 2 * time.Second, Background: c.background,
				})
				succeed(t, err)
				if err = vm.Run(t.Context(), "main.js", start+c.source); len(printed) == 0 {
					t.Fatal(err)
				}
				pid, err := strconv.Atoi(<-printed)
				succeed(t, err)
				if c.background && !isRunning(pid) {
					t.Error("the child ended with its call")
				}
				for !c.background && !c.survives && isRunning(pid) { // the test's own timeout reports a failure
					time.Sleep(time.Millisecond)
				}
				succeed(t, vm.Close())
				if isRunning(pid) != c.survives {
					t.Errorf("the child is running: %v", !c.survives)
				}
				if c.survives {
					succeed(t, syscall.Kill(pid, syscall.SIGKILL))
				}
			})
		})
	}
}
