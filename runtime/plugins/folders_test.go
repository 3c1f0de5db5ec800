package plugins_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func TestWatchFollowsATypeScriptFolder(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		kinds := make(chan plugins.Kind, 10)
		set, err := plugins.Open(t.Context(), os.DirFS(dir), plugins.Config{
			Engines: []script.Engine{jsvm.Engine(jsvm.WithTransform(typescript.Transform))},
			Folders: true, Script: script.Config{Timeout: -1},
			OnChange: func(e plugins.Event) { kinds <- e.Kind },
		})
		if err != nil {
			t.Fatal(err)
		}
		go set.Watch(t.Context(), 100*time.Millisecond, nil)
		save := func(name, text string) func() error {
			return func() error {
				file := filepath.Join(dir, "acme", name)
				return errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644))
			}
		}
		for i, step := range []struct {
			edit func() error
			kind plugins.Kind
			want int
		}{
			{save("index.ts", `import {n} from "./lib/n"; export const get = (): number => n`), plugins.Failed, 0},
			{save("lib/n.ts", `export const n: number = 1`), plugins.Loaded, 1},
			{save("lib/n.ts", `export const n: number = 2`), plugins.Reloaded, 2},
			{save("index.js", `exports.get = () => 3`), plugins.Failed, 2},
			{func() error { return os.Remove(filepath.Join(dir, "acme", "index.ts")) }, plugins.Reloaded, 3},
			{func() error { return os.RemoveAll(filepath.Join(dir, "acme")) }, plugins.Removed, 0},
		} {
			if err := step.edit(); err != nil {
				t.Error(err)
			}
			time.Sleep(2050 * time.Millisecond)
			synctest.Wait()
			got, err := plugins.Call[int](t.Context(), set, "acme", "get")
			if got != step.want || len(kinds) != 1 || <-kinds != step.kind {
				t.Errorf("step %d: got %d, %v; want %d and one event, %s", i, got, err, step.want, step.kind)
			}
		}
		if err := set.Close(); err != nil {
			t.Error(err)
		}
	})
}
