package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// tenants is a set with no folder, whose uploads are in one language.
type tenants struct {
	folder
	*plugins.Set
	language string
}

// eachTenancy runs a test in both languages, in-process and in workers. open makes a set that is closed after it.
func eachTenancy(t *testing.T, test func(open func(plugins.Config) tenants)) {
	eachHosting(t, func(f folder) {
		for _, engine := range f.engines {
			f.Run(engine.Name(), func(t *testing.T) {
				test(func(c plugins.Config) tenants {
					f := folder{T: t, engines: f.engines}
					c.Engines = f.engines
					set, err := plugins.Open(t.Context(), nil, c)
					f.ok(err)
					t.Cleanup(func() { f.ok(set.Close()) })
					return tenants{f, set, engine.Name()}
				})
			})
		}
	})
}

func filesOf(namesAndTexts ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(namesAndTexts, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return files
}

func (s tenants) pick(lua, js string) string { return both(lua, js)[s.language] }

func (s tenants) upload(lua, js string) fstest.MapFS {
	return filesOf(s.pick("init.lua", "index.js"), s.pick(lua, js))
}

func (s tenants) put(name, lua, js string) error { return s.Put(s.Context(), name, s.upload(lua, js)) }

// putGetter uploads a plugin that runs a statement as it loads, and whose hook get gives an expression.
func (s tenants) putGetter(name, statement, expression string) error {
	return s.put(name, statement+"; return {get = function() return "+expression+" end}",
		statement+"; exports.get = () => "+expression)
}

func (s tenants) gets(name string, want any) {
	s.Helper()
	if got, err := plugins.Call[any](s.Context(), s.Set, name, "get"); fmt.Sprint(got) != fmt.Sprint(want) || err != nil {
		s.Errorf("%s: got %v, %v; want %v", name, got, err, want)
	}
}

func (s tenants) shows(name, entry, want string) {
	s.Helper()
	if got, err := s.Show(s.Context(), name, entry); got != want || err != nil {
		s.Errorf("%s: got %q, %v; want %q", entry, got, err, want)
	}
}

func TestPutAddsReplacesAndRemovesOnePlugin(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		var events changes
		s := open(plugins.Config{OnChange: events.add})
		s.ok(s.put("b", `n = 0; return {get = function() n = n + 1; return n end}`, `let n = 0; exports.get = () => ++n`))
		files := s.upload(`return {get = function() return (require("lib.word")) end}`,
			`exports.get = () => require("./lib/word")`)
		helper := &fstest.MapFile{Data: []byte(s.pick(`return "one"`, `module.exports = "one"`))}
		files["lib/word."+s.language] = helper
		s.ok(s.Put(s.Context(), "a", files))
		clear(helper.Data)
		s.expect(s.Set, "a=one b=1", "get")
		s.shows("b", s.pick("local m = 10", "let m = 10"), "")
		s.shows("b", "n + m", "11")
		s.shows("b", s.pick("{a = _}", "{a: _}"), s.pick("{a = 11}", "{ a: 11 }"))
		s.shows("a", s.pick(`#require("lib.word")`, `require("./lib/word").length`), "3")
		_, err := s.Show(s.Context(), "b", s.pick(`require("lib.word")`, `require("../a/lib/word")`))
		s.refused(err, fault.Code(s.pick("runtime", "io")), s.pick("not found", "cannot find"))

		s.refused(s.put("a", "(", "("), script.Syntax, s.pick("a/init.lua:1", "a/index.js:1"))
		s.refused(s.put("a", "", ""), fault.Argument, "no hooks")
		s.ok(s.Reload(s.Context()))
		s.expect(s.Set, "a=one b=2", "get")
		s.ok(s.putGetter("a", "x = 2", "x"))
		s.expect(s.Set, "a=2 b=3", "get")
		s.ok(s.Remove("a"))
		s.expect(s.Set, "b=4", "get")
		s.refused(s.Remove("a"), fault.Name, `"a"`)
		_, err = s.Show(s.Context(), "a", "1")
		s.refused(err, fault.Name, `"a"`)
		events.expect(s.folder, "loaded b, loaded a, failed a, failed a, reloaded a, removed a")

		s.ok(s.Close())
		for _, err := range []error{s.putGetter("c", "x = 1", "x"), s.Remove("b")} {
			if !errors.Is(err, script.ErrClosed) {
				s.Errorf("after Close: got %v", err)
			}
		}
	})
}

// endless is a folder whose file never ends, and claims to be empty.
type endless struct{ fstest.MapFS }

type endlessFile struct{ fs.File }

func (endlessFile) Read(data []byte) (int, error) { return len(data), nil }

func (e endless) Open(name string) (fs.File, error) {
	file, err := e.MapFS.Open(name)
	return endlessFile{file}, err
}

func TestPutRefusesBadNamesAndUploads(t *testing.T) {
	f := folder{t, t.TempDir(), engines}
	const source = `return {get = function() return 1 end}`
	f.write("own.lua", source, "kept/init.lua", source, "broken/init.lua", "(")
	set, _ := f.openWith(plugins.Config{Folders: true, Configure: func(info plugins.Info, _ *script.Config) error {
		if info.Name == "off" {
			return plugins.Skip
		}
		return nil
	}})
	f.write("unseen/init.lua", source)
	good := filesOf("init.lua", source)
	for _, name := range []string{"", ".", "..", "../a", "a/b", "/a", `a\b`, ".a", "a\nb", "a\x00", "\xff",
		strings.Repeat("a", 256), "own.lua", "kept", "broken", "unseen"} {
		f.refused(set.Put(t.Context(), name, good), fault.Argument, "name")
	}
	f.refused(set.Remove("kept"), fault.Argument, "Reload")
	if err := set.Put(t.Context(), "off", good); !errors.Is(err, plugins.Skip) {
		t.Errorf("got %v", err)
	}

	many := filesOf("init.lua", source)
	for i := range 4096 {
		many[fmt.Sprint(i)] = &fstest.MapFile{}
	}
	half := strings.Repeat(" ", 8<<20)
	for _, c := range []struct {
		files fs.FS
		code  fault.Code
		words string
	}{
		{nil, fault.Argument, "no files"},
		{filesOf("a/init.lua", source), fault.Argument, "at its top"},
		{filesOf("init.lua", source, "index.js", ""), fault.Argument, "keep only"},
		{filesOf("init.lua", source, "../a", ""), fault.Argument, `".."`},
		{fstest.MapFS{"init.lua": {Mode: fs.ModeSymlink, Data: []byte("../own.lua")}}, fault.Argument, "a link"},
		{many, fault.Limit, "4096 files"},
		{filesOf("init.lua", source, "a", half, "b", half), fault.Limit, "16 MiB"},
		{endless{filesOf("init.lua", "")}, fault.Limit, "16 MiB"},
		{os.DirFS(filepath.Join(f.path, "none")), fault.IO, "cannot read"},
	} {
		f.refused(set.Put(t.Context(), "new", c.files), c.code, "new", c.words)
	}
	f.expect(set, "kept=1 own.lua=1", "get")
}

func TestUploadsAndTheFolderShareOneOrder(t *testing.T) {
	f := folder{t, t.TempDir(), engines}
	const source = `return {get = function() return (require("b.word")) end}`
	f.write("c.lua", source, "b/word.lua", `return "folder"`, "rank", "2")
	rank := func(info plugins.Info) string {
		text, _ := fs.ReadFile(info.FS, "rank")
		return string(text)
	}
	set := f.mustOpen(plugins.Config{
		Folders: true, Order: func(a, b plugins.Info) int { return strings.Compare(rank(a), rank(b)) },
		Configure: func(info plugins.Info, _ *script.Config) error {
			if info.Name != "b" {
				return nil
			}
			return fstest.TestFS(info.FS, "init.lua", "b/word.lua")
		},
	})
	put := func(name, rank string) {
		f.ok(set.Put(t.Context(), name, filesOf("init.lua", source, "b/word.lua", `return "put"`, "rank", rank)))
	}
	put("a", "3")
	put("b", "2")
	put("d", "1")
	f.expect(set, "d=put b=put c.lua=folder a=put", "get")
	put("a", "1")
	f.write("d/init.lua", `return {get = function() return "late" end}`)
	f.refused(set.Reload(t.Context()), fault.Name, "d: Put has added")
	f.expect(set, "a=put d=put b=put c.lua=folder", "get")
	f.ok(set.Remove("d"))
	f.ok(set.Reload(t.Context()))
	f.expect(set, "d=late a=put b=put c.lua=folder", "get")
}

func TestAnUploadThatLoopsDelaysNoOther(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		looping := make(chan struct{})
		s := open(plugins.Config{Script: script.Config{Timeout: -1, Globals: map[string]any{
			"began": func() { looping <- struct{}{} },
		}}})
		s.ok(s.putGetter("removed", "x = 1", "x"))
		failures := map[string]chan error{"removed": make(chan error), "closed": make(chan error)}
		for name, failure := range failures {
			go func() { failure <- s.put(name, `began(); while true do end`, `began(); for (;;);`) }()
			<-looping
		}
		s.ok(s.putGetter("good", "x = 2", "x"))
		s.ok(s.Reload(s.Context()))
		s.expect(s.Set, "good=2 removed=1", "get")
		s.ok(errors.Join(s.Remove("good"), s.Remove("removed")))
		s.refused(<-failures["removed"], script.Canceled, "removed while it loaded")
		s.ok(s.Close())
		if err := <-failures["closed"]; !errors.Is(err, script.ErrClosed) {
			s.Errorf("got %v", err)
		}
	})
}

func TestPluginsLoadInParallel(t *testing.T) {
	eachHosting(t, func(f folder) {
		const count = 6
		var configured, want []string // unguarded, since Configure runs one at a time
		for i := range count {
			want = append(want, fmt.Sprint(i, ".", f.engines[i%2].Name()))
			f.write(want[i], "meet()")
		}
		var arrivals sync.WaitGroup
		arrivals.Add(count)
		everyone, arrived := context.WithTimeout(f.Context(), 20*time.Second)
		go func() { arrivals.Wait(); arrived() }()
		f.mustOpen(plugins.Config{
			Configure: func(info plugins.Info, _ *script.Config) error {
				configured = append(configured, info.Name)
				return nil
			},
			Script: script.Config{Globals: map[string]any{"meet": func() { arrivals.Done(); <-everyone.Done() }}},
		})
		if everyone.Err() != context.Canceled || !slices.Equal(configured, want) {
			f.Errorf("got %v, with %v", everyone.Err(), configured)
		}
	})
}

func TestOpenRefusesAScriptConfigThatNoUploadCouldLoadWith(t *testing.T) {
	eachHosting(t, func(f folder) {
		for word, c := range map[string]script.Config{
			"https://example.com": {Modules: []bindings.Module{web.Module(nil, "https://example.com")}},
			"channel":             {Globals: map[string]any{"channel": make(chan int)}},
		} {
			_, err := plugins.Open(f.Context(), nil, plugins.Config{Engines: f.engines, Script: c})
			f.refused(err, fault.Argument, word)
		}
	})
	f := folder{T: t}
	c := plugins.Config{Engines: engines, Script: script.Config{MaxMemory: 1 << 20}}
	_, err := plugins.Open(t.Context(), nil, c)
	f.refused(err, fault.Argument, "MaxMemory", "worker")
	c.Configure = func(_ plugins.Info, c *script.Config) error { c.MaxMemory = 0; return nil }
	set, err := plugins.Open(t.Context(), nil, c)
	f.ok(err)
	f.ok(errors.Join(set.Put(t.Context(), "a", filesOf("index.js", "")), set.Close()))
}
