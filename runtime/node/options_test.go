package node_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/script"
)

// runWithPackage runs a script beside a package whose export calls process.on.
func runWithPackage(t *testing.T, source string) (stderr string, err error) {
	var printed strings.Builder
	vm, err := script.New(engine, script.Config{Exit: true, Stderr: &printed, Imports: fstest.MapFS{
		"node_modules/hooks/index.js": {Data: []byte(`module.exports = name => process.on(name, () => {})`)},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	err = vm.Run(t.Context(), "main.js", source)
	return printed.String(), err
}

func TestWhatCannotBeObeyedIsRefusedByName(t *testing.T) {
	for source, want := range map[string]string{
		`require("url").pathToFileURL("C:\\a", {windows: true})`:                        "the option windows",
		`require("crypto").createHash("md5", {outputLength: 4})`:                        "outputLength",
		`process.throwDeprecation = true; require("util").deprecate(() => {}, "old")()`: "DeprecationWarning: old",
		`process.on("SIGINT", () => {})`:                                                "the event SIGINT",
		`process.on("rejectionHandled", () => {})`:                                      "the event rejectionHandled",
		`require("hooks")("uncaughtExceptionMonitor"); throw new Error("still fatal")`:  "still fatal",
	} {
		if _, err := runWithPackage(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want an error with %q", source, err, want)
		}
	}
}

func TestAPackageMayListenForWhatNeverComes(t *testing.T) {
	const source = `["SIGINT", "uncaughtException", "rejectionHandled"].forEach(require("hooks"))`
	if _, err := runWithPackage(t, source); err != nil {
		t.Error(err)
	}
}

func TestWarningsShowTheirCodeAndDetail(t *testing.T) {
	got, err := runWithPackage(t, `process.emitWarning("a", {type: "Kind", code: "C1", detail: "more"})
		process.removeAllListeners("warning"); process.emitWarning("hushed")`)
	if want := "[C1] Kind: a\nmore\n"; got != want || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
