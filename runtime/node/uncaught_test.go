package node_test

import (
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

func TestAListenerForUncaughtErrorsCannotOutlastAStop(t *testing.T) {
	const listen = `process.on("uncaughtException", () => console.log("heard"));`
	for source, want := range map[string]fault.Code{
		`setTimeout(() => { for (;;); })`:                                                                fault.Limit,
		`setTimeout(function again() { again() })`:                                                       fault.Limit,
		`process.nextTick(() => process.exit(2))`:                                                        script.Exit,
		`exports.fail = () => { throw new Error("") }`:                                                   script.Runtime,
		`process.prependListener("uncaughtException", () => { throw new Error("") }); Promise.reject(1)`: script.Runtime,
	} {
		var printed strings.Builder
		vm, err := script.New(engine, script.Config{Exit: true, Stdout: &printed, Timeout: 500 * time.Millisecond})
		succeed(t, err)
		if err = vm.Run(t.Context(), "main.js", listen+source); err == nil {
			_, err = script.Call[any](t.Context(), vm, "fail")
		}
		if err == nil || script.AsError(err).Code != want || printed.Len() > 0 {
			t.Errorf("%s: printed %q, and then %v; want the code %s", source, &printed, err, want)
		}
		succeed(t, vm.Close())
	}
}

func TestAScriptThatMayNotExitCannotListenForUncaughtErrors(t *testing.T) {
	vm, err := script.New(engine, script.Config{})
	succeed(t, err)
	err = vm.Run(t.Context(), "main.js", `process.on("uncaughtException", () => {})`)
	if err == nil || !strings.Contains(err.Error(), "the event uncaughtException") {
		t.Errorf("got %v", err)
	}
	succeed(t, vm.Close())
}

func TestAListenerForUncaughtErrorsThatThrowsGivesNodesStatus(t *testing.T) {
	for _, failure := range []string{`throw 1`, `Promise.reject(1)`, `setTimeout(() => { throw 1 })`} {
		var printed strings.Builder
		vm, err := script.New(engine, script.Config{Exit: true, Stdout: &printed})
		succeed(t, err)
		err = vm.Run(t.Context(), "main.js", `process.on("exit", console.log).on("uncaughtException", () => { throw 2 });`+failure)
		if err == nil || script.AsError(err).Status != 7 || printed.Len() > 0 {
			t.Errorf("%s: printed %q, and then %#v", failure, &printed, err)
		}
		succeed(t, vm.Close())
	}
}
