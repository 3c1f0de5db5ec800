package conformance

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// untilGo is a command that ends once the test has made the file "go".
const untilGo = "for i in $(seq 600); do [ -e go ] && break; sleep 0.05; done"

func holdsText(name, text string) func() bool {
	return func() bool { got, _ := os.ReadFile(name); return string(got) == text }
}

// briefly gives a callback a deadline, and expects that to stop it.
func briefly(t *testing.T) any {
	return func(ctx context.Context, callback func(context.Context) error) {
		ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
		defer cancel()
		if callback(ctx) == nil {
			t.Error("the callback was not stopped")
		}
	}
}

func TestACallbacksDeadlineKillsAndReapsOnlyItsOwnCommands(t *testing.T) {
	for _, wait := range []string{`os.execute(line)`, `io.popen(line):read()`, `io.popen(line):close()`} {
		t.Chdir(t.TempDir())
		vm := start(t, engines[0], script.Config{Trusted: true, Timeout: time.Minute, Globals: map[string]any{
			"line":    "echo $$ >pid; " + untilGo,
			"briefly": briefly(t),
			"check": func() {
				pid, err := os.ReadFile("pid")
				mustSucceed(t, err)
				eventually(t, wait+" was reaped", func() bool {
					_, err := os.Stat("/proc/" + strings.TrimSpace(string(pid)))
					return err != nil
				})
			},
		}})
		mustSucceed(t, vm.Run(t.Context(), "main", `local p = io.popen("cat >outer", "w"); p:write("a")
			briefly(function() `+wait+` end); check(); p:write("b"); assert(p:close())`))
		if !holdsText("outer", "ab")() {
			t.Errorf("%s has cut the outer call's command short", wait)
		}
	}
}

func TestATimeoutSparesTheEarlierCommandThatItWaitedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	vm := start(t, engines[0], script.Config{Trusted: true})
	mustSucceed(t, vm.Run(t.Context(), "main", `p = io.popen("`+untilGo+`; cat >whole", "w"); p:write("text")`))
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, `p:close()`); err == nil {
		t.Error("the wait was not stopped")
	}
	mustSucceed(t, os.WriteFile("go", nil, 0o600))
	eventually(t, "the command wrote its text", holdsText("whole", "text"))
}

func TestACallbacksTimeoutSparesTheOuterCommandThatItWaitedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	vm := start(t, engines[0], script.Config{Trusted: true, Timeout: time.Minute, Globals: map[string]any{
		"briefly": briefly(t),
	}})
	// The command outlasts the time that a killed one would be given to clean up.
	mustSucceed(t, vm.Run(t.Context(), "main", `local p = io.popen("sleep 3; cat >whole", "w"); p:write("text")
		briefly(function() p:close() end)`))
	eventually(t, "the command wrote its text", holdsText("whole", "text"))
}

func TestTheDeadlineKeepsWhatACommandHasPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	var printed strings.Builder
	vm := start(t, engines[0], script.Config{Trusted: true, Stdout: &printed, Timeout: time.Second})
	if vm.Run(t.Context(), "main", `io.popen("echo out", "w"); while true do end`) == nil {
		t.Error("the call was not stopped")
	}
	if mustSucceed(t, vm.Close()); printed.String() != "out\n" {
		t.Errorf("got %q", printed.String())
	}
}

func TestClosingAPipeDoesNotWaitForAProgramInTheBackground(t *testing.T) {
	t.Chdir(t.TempDir())
	vm := start(t, engines[0], script.Config{Trusted: true, Timeout: 10 * time.Second})
	err := vm.Run(t.Context(), "main", `assert(io.popen("(`+untilGo+`; echo >ended) >/dev/null &"):close())`)
	mustSucceed(t, os.WriteFile("go", nil, 0o600))
	eventually(t, "the program ended", holdsText("ended", "\n"))
	mustSucceed(t, err)
}
