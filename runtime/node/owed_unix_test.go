//go:build unix

package node_test

import (
	"os"
	"strings"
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
