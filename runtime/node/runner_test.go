package node_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

const testPrelude = `const { test, describe, it, before, after, beforeEach, afterEach } = require("node:test");
const assert = require("assert"), log = (...words) => console.log(">", ...words), fail = () => { throw new Error("no") };
const wait = time => new Promise(resolve => setTimeout(resolve, time));
`

// failingTests are scripts that must fail, with what the report must say.
var failingTests = map[string]struct{ source, report string }{
	"an assertion": {`test("a", () => assert.deepStrictEqual({ n: 1 }, { n: 2 })); test("b", () => log("b"))`,
		`(?s)test at \S*main.js:4:\d+\n✖ a .*\+   n: 1\n  -   n: 2.*at \S*main.js:4:39\n$`},
	"a subtest": {`test("a", async t => { await t.test("b", fail); log("goes on") })`, `✖ a > b .*\n  Error: no`},
	"no reason": {`test("a", () => Promise.reject())`, `✖ a .*\n  undefined`},
	"a hook before": {`describe("s", () => { before(fail); before(() => log("second")); after(() => log("after"));
		afterEach(() => log("each")); it("a", () => log("a")) })`, `✖ s .*\n  Error: no`},
	"a hook beforeEach": {`beforeEach(fail); afterEach(() => log("each")); it("a", () => log("a"))`, `✖ a .*\n  Error: no`},
	"a hook afterEach":  {`afterEach(fail); it("a", t => t.after(() => log("after")))`, `✖ a .*\n  Error: no`},
	"the file's before": {`before(fail); it("a", () => log("a"))`, `Error: no`},
	"the file's after":  {`after(fail); it("a", () => log("a"))`, `a hook of the file\n  Error: no`},
	"a suite's function": {`describe("s", () => { after(() => log("after")); it("a", () => log("a")); fail() })`,
		`✖ s .*\n  Error: no`},
	"done with an error": {`test("a", (t, done) => setTimeout(done, 1, new Error("no")))`, `Error: no`},
	"done and a promise": {`test("a", async (t, done) => done())`, `also returned a Promise`},
	"a plan":             {`test("a", t => { t.plan(2); t.assert.ok(1) })`, `expected 2 assertions but received 1`},
	"a timeout": {`let timer; test("a", { timeout: 1 }, (t, done) => { timer = setTimeout(done, 1e5);
		t.after(() => { log(t.signal.aborted); clearTimeout(timer) }) })`, `timed out after 1ms`},
	"a signal":              {`test("a", { signal: AbortSignal.abort() }, () => log("a"))`, `was aborted`},
	"a subtest left behind": {`test("a", t => { t.test("b", () => wait(50)) })`, `did not finish before its parent`},
	"a test that never ends": {`test("a", () => new Promise(() => {})); test("b", () => log("b"))`,
		`(?s)cancelled 2.*no timer or other work is left`},
	"a timer": {`test("a", (t, done) => setTimeout(fail, 1)); test("b", () => log("b"))`, `✖ a .*\n  Error: no`},
	"a rejection": {`test("a", () => { Promise.resolve().then(fail); return wait(1) }); test("b", () => log("b"))`,
		`✖ a .*\n  Error: no`},
	"a late error": {`test("a", () => { setTimeout(fail, 1) }); test("b", () => wait(5))`,
		`(?s)✔ b.*✖ a, after it had ended\n  Error: no`},
	"an empty reason to skip": {`test("a", { skip: "" }, fail)`, `✖ a .*\n  Error: no`},
	"an error that a listener hears": {`process.on("uncaughtException", () => {}); setTimeout(fail, 1);
		test("a", () => wait(5))`, `✖ outside any test\n  Error: no`},
	"a slow hook before": {`before(async () => { await wait(5); log("before") }); after(() => { log("after"); fail() });
		test.skip("a")`, `a hook of the file\n  Error: no`},
	"a name with controls": {`test("a\n✔ b\x1b[2J", t => { t.diagnostic("\r"); throw "\x07" })`,
		`^✖ a\\n✔ b\\x1b\[2J .*\nℹ \\x0d\n`},
}

func runTests(t *testing.T, e script.Engine, config script.Config, source string) (string, error) {
	var printed strings.Builder
	config.Stdout, config.Stderr = &printed, t.Output()
	vm, err := script.New(e, config)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	err = vm.Run(t.Context(), "main.js", source)
	return printed.String(), err
}

// compareRuns checks the status and the lines that begin with >, since the reports differ. It returns our report.
func compareRuns(t *testing.T, source string, status int) (report string) {
	events := func(printed string) string {
		return strings.Join(regexp.MustCompile(`(?m)^> .*`).FindAllString(printed, -1), "\n")
	}
	reference := exec.Command("node", "-")
	reference.Stdin = strings.NewReader(source)
	want, _ := reference.Output()
	if got := reference.ProcessState.ExitCode(); got != status {
		t.Errorf("Node's status is %d, not %d, after %s", got, status, want)
	}
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		var err error
		report, err = runTests(t, e, script.Config{Exit: true}, source)
		if (err == nil) != (status == 0) || err != nil && script.AsError(err).Code != script.Exit {
			t.Errorf("got %v, want the status %d, after %s", err, status, report)
		}
		compare(t, events(report), events(string(want)))
	}
	return report
}

func TestRunnerKeepsTheOrderOfNode(t *testing.T) {
	needNode(t)
	for _, name := range []string{"order.js", "mocks.js"} {
		source, err := os.ReadFile(filepath.Join("testdata/runner", name))
		if err != nil {
			t.Fatal(err)
		}
		if report := compareRuns(t, string(source), 0); !strings.Contains(report, "ℹ fail 0\n") {
			t.Errorf("%s: the report is %s", name, report)
		}
	}
}

func TestRunnerFailsAsNodeDoes(t *testing.T) {
	needNode(t)
	for name, c := range failingTests {
		t.Run(name, func(t *testing.T) {
			if report := compareRuns(t, testPrelude+c.source, 1); !regexp.MustCompile(c.report).MatchString(report) {
				t.Errorf("the report does not match %s:\n%s", c.report, report)
			}
		})
	}
}

func TestAFailedTestFailsTheCallOfAScriptThatMayNotExit(t *testing.T) {
	for _, background := range []bool{false, true} {
		config := script.Config{Background: background}
		for name, c := range failingTests {
			if report, err := runTests(t, engine, config, testPrelude+c.source); err == nil {
				t.Errorf("%s: the call succeeded, after %s", name, report)
			}
		}
		if report, err := runTests(t, engine, config, testPrelude+`test("a", () => wait(2))`); err != nil ||
			!strings.Contains(report, "ℹ pass 1\n") {
			t.Errorf("a test that passes gave %v, after %s", err, report)
		}
	}
}

func TestExitingDoesNotHideAFailedOrUnfinishedTest(t *testing.T) {
	for _, source := range []string{`test("a", fail); after(() => process.exit(0))`, `test("a", () => process.exit(0))`} {
		if report, err := runTests(t, engine, script.Config{Exit: true}, testPrelude+source); err == nil ||
			script.AsError(err).Status != 1 || !strings.Contains(report, "✖ a") {
			t.Errorf("%s: got %v, after %s", source, err, report)
		}
	}
}

func TestAListenerDoesNotHideARejectionFromTheRunner(t *testing.T) {
	needNode(t)
	compareRuns(t, testPrelude+`process.on("unhandledRejection", () => {});
		test("a", () => { Promise.resolve().then(fail); return wait(1) })`, 1)
}

func TestTheRunnerTakesNoErrorOutsideARun(t *testing.T) {
	needNode(t)
	compareRuns(t, testPrelude+`log(process.listenerCount("uncaughtException"));
		process.on("uncaughtException", error => log(error.message)); Promise.resolve().then(fail)`, 0)
}

func TestEachCallOfAHostHasItsOwnRun(t *testing.T) {
	vm, err := script.New(engine, script.Config{Stdout: t.Output()})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	source := testPrelude + `exports.check = n => { test("n", async () => { await wait(1); assert.equal(n, 1) }); return n }`
	if err := vm.Run(t.Context(), "main.js", source); err != nil {
		t.Fatal(err)
	}
	for _, n := range []int{1, 2, 1} {
		if _, err := script.Call[int](t.Context(), vm, "check", n); (err == nil) != (n == 1) {
			t.Errorf("check(%d) gave %v", n, err)
		}
	}
}
