//go:build unix

package node_test

import (
	"context"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

const logger = `
const fs = require("fs"), { Readable } = require("stream");
let log;
exports.note = (text, fails) => {
  log ??= fs.createWriteStream("log.txt");
  log.write(text);
  log.write(".");
  if (fails) throw new Error("planned");
};
exports.end = () => new Promise(resolve => log.end(resolve));
exports.endless = () => void Readable.from(function* () { for (;;) yield "x".repeat(9999) }())
  .pipe(fs.createWriteStream("x.txt"));
exports.unopened = () => void fs.createWriteStream("/dev/null/none").write("x");
`

func TestACallWritesOutItsStreamsEvenIfItFails(t *testing.T) {
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		for _, plan := range []string{"abc", "Abc", "aBc", "abC", "ABC"} { // a capital fails
			t.Chdir(t.TempDir())
			vm, err := script.New(e, script.Config{Modules: std.Modules(std.AllFiles())})
			succeed(t, err)
			succeed(t, vm.Run(t.Context(), "logger.js", logger))
			want := ""
			for letter := range strings.SplitSeq(plan, "") {
				fails := letter < "a"
				if _, err := script.Call[any](t.Context(), vm, "note", letter, fails); (err != nil) != fails {
					t.Errorf("%s of %s gave %v", letter, plan, err)
				}
				want += letter + "."
				if got, _ := os.ReadFile("log.txt"); string(got) != want {
					t.Errorf("the file has %q, want %q", got, want)
				}
			}
			_, ended := script.Call[any](t.Context(), vm, "end")
			_, returned := script.Call[any](t.Context(), vm, "endless")
			if _, err := script.Call[any](t.Context(), vm, "unopened"); err == nil || !strings.Contains(err.Error(), "ENOTDIR") {
				t.Errorf("a stream that cannot open gave %v", err)
			}
			succeed(t, ended, returned, vm.Close())
		}
	})
}

// chainer writes from each write's callback, for longer than one call writes out, and then throws.
const chainer = `
const store = new (require("async_hooks").AsyncLocalStorage)(), seen = new Set();
exports.begin = () => store.run("kept", () => {
  const log = require("fs").createWriteStream("log.txt");
  const next = left => log.write("x", () => {
    seen.add(store.getStore()).add(isLater());
    if (left === 0) throw new Error("planned");
    next(left - 1);
  });
  next(8);
});
exports.seen = () => [...seen].join();
`

func TestAStreamThatOutlivesItsCallIsLeftoverWork(t *testing.T) {
	type later struct{}
	inBothPlaces(t, func(t *testing.T, e script.Engine) {
		t.Chdir(t.TempDir())
		var reported atomic.Int32
		vm, err := script.New(e, script.Config{
			Modules: std.Modules(std.AllFiles()), OnError: func(error) { reported.Add(1) },
			Globals: map[string]any{"isLater": func(ctx context.Context) bool { return ctx.Value(later{}) != nil }},
		})
		succeed(t, err)
		succeed(t, vm.Run(t.Context(), "chainer.js", chainer))
		_, err = script.Call[any](t.Context(), vm, "begin")
		succeed(t, err)
		for range 9 {
			if seen, err := script.Call[string](context.WithValue(t.Context(), later{}, true), vm, "seen"); seen != "kept,false" {
				t.Fatalf("got %q, %v", seen, err)
			}
		}
		succeed(t, vm.Close())
		if reported.Load() != 1 {
			t.Errorf("OnError got %d errors", reported.Load())
		}
	})
}
