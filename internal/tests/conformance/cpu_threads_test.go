package conformance

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
)

// A metered call is locked to its thread, which the host's own code must never notice. The runtime ends the process if
// an iterator is resumed under another lock on the thread than it was made under.

// puller stands for each kind of host's code, and steps one iterator in all of its methods.
type puller struct {
	mutex sync.Mutex
	next  func() (int, bool)
	steps int
}

func newPuller(t *testing.T) *puller {
	next, stop := iter.Pull(func(yield func(int) bool) {
		for i := 1; yield(i); {
			i++
		}
	})
	t.Cleanup(stop)
	return &puller{next: next}
}

func (p *puller) step() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.steps, _ = p.next()
	return p.steps
}

func (p *puller) Write(data []byte) (int, error) { p.step(); return len(data), nil }
func (p *puller) Next() (int, error)             { p.step(); return 0, io.EOF }
func (p *puller) Close() error                   { p.step(); return nil }
func (p *puller) Discard()                       { p.step() }

var pulledFiles = fstest.MapFS{
	"m.lua": {Data: []byte("return 1")}, "t.csv": {Data: []byte("a,b\n1,2\n")},
	"node_modules/m/index.js": {Data: []byte("exports.m = 1")},
}

type pullingFS struct{ *puller }

func (p pullingFS) Stat(name string) (fs.FileInfo, error) { p.step(); return pulledFiles.Stat(name) }

func (p pullingFS) Open(name string) (fs.File, error) {
	p.step()
	file, err := pulledFiles.Open(name)
	if seeker, ok := file.(io.Seeker); ok {
		return pullingFile{file, seeker, p.puller}, nil
	}
	return file, err
}

type pullingFile struct {
	fs.File
	seeker io.Seeker
	puller *puller
}

func (f pullingFile) Read(into []byte) (int, error) { f.puller.step(); return f.File.Read(into) }
func (f pullingFile) Close() error                  { return f.puller.Close() }
func (f pullingFile) Seek(offset int64, whence int) (int64, error) {
	f.puller.step()
	return f.seeker.Seek(offset, whence)
}

type pullingBackend struct{ *puller }

func (p pullingBackend) Open(name string) (io.ReadCloser, error) { return pullingFS(p).Open(name) }
func (p pullingBackend) Create(string, files.WriteOptions) (std.Writer, error) {
	p.step()
	return p.puller, nil
}
func (p pullingBackend) Glob(context.Context, string) ([]string, error) { p.step(); return nil, nil }

func TestHostCodeInAMeteredCallMayStepAPulledIterator(t *testing.T) {
	const reads = `files.read("t.csv"); files.glob("*"); files.summarize("t.csv"); files.lines("t.csv"); `
	for name, c := range map[string]struct {
		config  func(*puller) script.Config
		lua, js string
	}{
		"a function": {func(p *puller) script.Config {
			return script.Config{Globals: map[string]any{"pull": p.step, "here": func(f func() error) error { return f() }}}
		}, `here(function() pull() end) pull()`, `here(() => { pull() }); pull()`},
		"Stdout": {func(p *puller) script.Config { return script.Config{Stdout: p, Stderr: p, Trusted: true} },
			`print(1) io.write(1) io.stderr:write(1)`, `console.log(1); console.warn(1); process.stdout.write("1")`},
		"reports to Stderr": {func(p *puller) script.Config {
			return script.Config{Stderr: p, Globals: map[string]any{"fail": script.Async(func() error { return io.EOF })}}
		}, `local task = fail() repeat until task:done()`, ""},
		"Imports": {func(p *puller) script.Config { return script.Config{Imports: pullingFS{p}} },
			`require("m")`, `require("m")`},
		"ReadFrom": {func(p *puller) script.Config { return script.Config{Modules: std.Modules(std.ReadFrom(pullingFS{p}))} },
			reads + `files.stat("t.csv")`, reads + `files.stat("t.csv")`},
		"Stdio": {func(p *puller) script.Config { return script.Config{Modules: std.Modules(std.Stdio(nil, p))} },
			`files.write("-", "text")`, `files.write("-", "text")`},
		"WithFiles": {func(p *puller) script.Config {
			return script.Config{Modules: std.Modules(std.WithFiles(pullingBackend{p}))}
		}, reads + `files.write("a", "text") pcall(files.write, "a", "é", {encoding = "ascii"}) files.create("b")`,
			reads + `files.write("a", "text"); files.create("b")`},
		"an iterator's Close": {func(p *puller) script.Config {
			items := b.Iterator[int, *puller]("Items", "", b.Int, nil)
			return script.Config{Modules: []b.Module{b.NewModule("host", "",
				b.Func0("items", "", func() (*puller, error) { return p, nil }, items))}}
		}, `for _ in host.items() do end host.items():close()`, `for (const _ of host.items()); host.items().close()`},
	} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
				if pick(c.lua, c.js) == "" {
					return
				}
				p := newPuller(t)
				config := c.config(p)
				config.MaxCPU, config.ModuleGlobals = 10*time.Second, true
				if err := start(t, engine, config).Run(t.Context(), "main", pick(c.lua, c.js)); err != nil || p.step() == 1 {
					t.Errorf("got %v after %d steps", err, p.steps-1)
				}
			})
		})
	}
}

// A callback from the host's own goroutine can run while the call is in a standard function, and so on a second thread.
func TestACallbackMayRunWhileAMeteredCallReadsTheHostsFiles(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		p := newPuller(t)
		var calling sync.WaitGroup
		var done atomic.Bool
		err := start(t, engine, script.Config{
			MaxCPU: 10 * time.Second, Stdout: p, Modules: std.Modules(std.ReadFrom(pullingFS{p})), ModuleGlobals: true,
			Globals: map[string]any{"done": done.Load, "often": func(f func() error) {
				calling.Go(func() {
					defer done.Store(true)
					for range 100 {
						if err := f(); err != nil {
							t.Error(err)
						}
					}
				})
			}},
		}).Run(t.Context(), "main", pick(`often(function() print(files.read("t.csv")) end) repeat files.read("t.csv") until done()`,
			`often(() => console.log(files.read("t.csv"))); while (!done()) files.read("t.csv")`))
		if calling.Wait(); err != nil {
			t.Error(err)
		}
	})
}

// gathering is a writer that waits until all the calls have come to it.
type gathering struct{ *sync.WaitGroup }

func (m gathering) Write(data []byte) (int, error) { m.Done(); m.Wait(); return len(data), nil }

func TestMeteredCallsThatWaitForAWriterKeepNoOtherFromRunning(t *testing.T) {
	const calls = 600
	var arrived, ended sync.WaitGroup
	arrived.Add(calls)
	for range calls {
		vm := start(t, engines[0], script.Config{MaxCPU: time.Second, Stdout: gathering{&arrived}})
		ended.Go(func() {
			if _, err := vm.Eval(t.Context(), "print()"); err != nil {
				t.Error(err)
				arrived.Done()
			}
		})
	}
	ended.Wait()
}

func TestAMeteredCallLeavesTheHostsLockOnItsThread(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		for _, name := range []string{"pull", "panics", "exits", "spins"} {
			c := meteredConfig()
			var next func() (int, bool)
			c.Globals["pull"] = func() { next() }
			c.Globals["panics"] = func() { panic("no") }
			c.Globals["exits"] = runtime.Goexit
			vm, done := start(t, engine, c), make(chan bool)
			go func() {
				runtime.LockOSThread()
				var stop func()
				next, stop = iter.Pull(func(yield func(int) bool) { _ = yield(1) && yield(2) })
				defer func() {
					_, more := next()
					stop()
					runtime.UnlockOSThread()
					done <- more
				}()
				_ = vm.Run(t.Context(), "main", pick(`function spins() while true do end end `, `function spins() { for (;;); } `)+
					name+"()")
			}()
			if !<-done {
				t.Errorf("%s: the iterator has ended", name)
			}
			if got, err := vm.Eval(t.Context(), "1 + 1"); got != 2.0 {
				t.Errorf("%s: the next call gave %v, %v", name, got, err)
			}
		}
	})
}
