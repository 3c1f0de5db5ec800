package conformance

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// storage is a host's store. It tries each change twice, as after a conflict, and fails for the keys "down", "hung"
// and "panics".
type storage struct {
	mutex  sync.Mutex
	values map[string]string
}

var errStorageDown = errors.New("the disk is full")

func newStorage() *storage { return &storage{values: map[string]string{}} }

func (s *storage) Get(ctx context.Context, plugin, key string) (value []byte, err error) {
	err = s.Update(ctx, plugin, key, func(old []byte) ([]byte, error) { value = old; return old, nil })
	return value, err
}

func (s *storage) Update(ctx context.Context, plugin, key string, change func([]byte) ([]byte, error)) error {
	switch key {
	case "down":
		return errStorageDown
	case "panics":
		panic("the driver has a bug")
	case "hung":
		<-ctx.Done()
		return ctx.Err()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key = plugin + "/" + key
	var old []byte
	if text, found := s.values[key]; found {
		old = []byte(text)
	}
	_, _ = change([]byte("1000"))
	value, err := change(old)
	if err == nil && value == nil {
		delete(s.values, key)
	} else if err == nil {
		s.values[key] = string(value)
	}
	return err
}

func (s *storage) holds(t testing.TB, want map[string]string) {
	t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !maps.Equal(s.values, want) {
		t.Errorf("the store holds %q, want %q", s.values, want)
	}
}

// withStore is a plugin's configuration in which store and json are globals.
func withStore(kept plugins.Store, bytes int) plugins.Config {
	return plugins.Config{Store: kept, StoreBytes: bytes, Script: script.Config{Modules: std.Modules(), ModuleGlobals: true}}
}

// Every later release must read and write these as they are here.
func TestStoredFormV1(t *testing.T) {
	golden := []struct{ lua, js, stored string }{
		{`true`, `true`, `true`},
		{`"é\"\n<😀"`, `"é\"\n<😀"`, `"é\"\n<😀"`},
		{`{0, -1.5, 2^53 - 1, 1e-7}`, `[0, -1.5, 2 ** 53 - 1, 1e-7]`, `[0,-1.5,9007199254740991,1e-7]`},
		{`{2^53, -1e300}`, `[2 ** 53, -1e300]`, `[9.007199254740992e+15,-1e+300]`},
		{`json.decode("[9007199254740993]", {big_ints = true})`, `[9007199254740993n]`, `[9007199254740993]`},
		{`{}`, `[]`, `[]`},
		{`json.decode("{}")`, `({})`, `{}`},
		{`{1, json.null, {}}`, `[1, null, []]`, `[1,null,[]]`},
		{`{b_c = json.null, a = json.decode("{}")}`, `({b_c: null, a: {}})`, `{"b_c":null,"a":{}}`},
	}
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		kept := newStorage()
		s := open(withStore(kept, 0))
		s.ok(s.putGetter("a", "x = 1", "x"))
		for _, c := range golden {
			value := s.pick(c.lua, c.js)
			kept.values["a/old"] = c.stored
			s.shows("a", `store.set("new", `+value+`)`, "")
			s.shows("a", `store.set("copy", store.get("old"))`, "")
			kept.holds(s, map[string]string{"a/old": c.stored, "a/new": c.stored, "a/copy": c.stored})
			want, err := s.Show(s.Context(), "a", value)
			s.ok(err)
			s.shows("a", `store.get("old")`, want)
		}
	})
}

func TestAHostsStoreRefusesAndFailsClearly(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		kept := newStorage()
		kept.values["a/bad"], kept.values["a/text"] = `{"a": tru`, `"x"`
		s := open(withStore(kept, 10))
		s.ok(errors.Join(s.putGetter("a", "x = 1", "x"), s.putGetter("b", "x = 1", `store.add("bad", 2)`)))
		for _, c := range []struct {
			entry string
			code  fault.Code
			words string
		}{
			{`store.get("bad")`, fault.Format, `bad JSON under "bad"`},
			{`store.add("bad", 1)`, fault.Format, `bad JSON under "bad"`},
			{`store.add("text", 1)`, fault.Argument, "not a number"},
			{`store.get("down")`, fault.IO, `read "down": the disk is full`},
			{`store.set("down", 1)`, fault.IO, `write "down": the disk is full`},
			{`store.set("k", "123456789")`, fault.Limit, "StoreBytes"},
			{`store.set("k", 0/0)`, fault.Number, "NaN"},
			{`store.set("k", store.get)`, fault.Argument, "plain data"},
			{s.pick(`store.set("k", "\255")`, `store.set("k", "\ud800")`), fault.Encoding, ""},
			{`store.set("` + strings.Repeat("k", 1025) + `", 1)`, fault.Limit, "1024"},
		} {
			_, err := s.Show(s.Context(), "a", c.entry)
			s.refused(err, c.code, c.words)
		}
		ctx, cancel := context.WithTimeout(s.Context(), 20*time.Millisecond)
		defer cancel()
		_, err := s.Show(ctx, "a", `store.get("hung")`)
		s.refused(err, fault.Limit)
		s.gets("b", 2)
		s.shows("a", `store.set("bad", "12345678"); store.delete("text")`, "")

		s.refused(s.putGetter("b", `store.add("bad", 5); store.set("c", 1); store.set("down", 1)`, "0"), fault.IO, "full")
		s.gets("b", 4)
		s.ok(errors.Join(s.Remove("a"), s.Close()))
		kept.holds(s, map[string]string{"a/bad": `"12345678"`, "b/bad": "4"})
	})
}

func TestALoadsWritesCountOnlyIfItSucceeds(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		for _, kept := range []plugins.Store{nil, newStorage()} {
			var s tenants
			c := withStore(kept, 1000)
			c.Script.Globals = map[string]any{"meanwhile": func(entry, want string) { s.shows("a", entry, want) }}
			c.Hooks = []plugins.Declared{plugins.NewHook[int, int]("on_post", "")}
			s = open(c)
			s.ok(s.putGetter("a", `store.set("n", 1); store.set("old", 1)`, `store.get("n")`))

			const writes = `store.add("n", 10); store.delete("old"); store.set("new", 1); `
			s.refused(s.putGetter("a", writes+"fail()", "0"), script.Runtime, "fail")
			s.refused(s.put("a", writes+"return {on_psot = print}", writes+"exports.onPsot = () => 0"), fault.Name)
			s.refused(s.put("a", `for i = 1, 1e9 do store.set("k" .. i, ("x"):rep(900)) end`,
				`for (let i = 0; ; i++) store.set("k" + i, "x".repeat(900))`), fault.Limit)
			s.shows("a", `store.get("n") + store.get("old") + store.add("new", 0) + store.add("k1", 0)`, "2")

			s.ok(s.putGetter("a", writes+`store.get("begun"); store.set("begun", 0); `+
				`meanwhile("store.add('n', 100) + store.add('begun', 7) + store.get('old')", "109"); `+
				`seen = store.get("n") + store.get("new") + store.add("old", 0)`, "seen"))
			s.gets("a", 112)
			s.shows("a", `store.get("n") + store.get("begun") + store.get("old") + store.get("new")`, "119")

			s.ok(errors.Join(s.Remove("a"), s.putGetter("a", "x = 1", `store.add("n", 0)`)))
			s.gets("a", map[bool]int{true: 0, false: 111}[kept == nil])
		}
	})
}

func TestALoadsAddCountsWhenItsDefaultGivesWay(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		for _, kept := range []plugins.Store{nil, newStorage()} {
			var s tenants
			c := withStore(kept, 1000)
			c.Script.Globals = map[string]any{"meanwhile": func() { s.shows("a", `store.add("n", 100)`, "100") }}
			s = open(c)
			s.ok(s.putGetter("a", "x = 1", "0"))
			s.ok(s.putGetter("a", `store.get("n"); store.set("n", 10); store.add("n", 1); `+
				`store.get("m"); store.set("m", 10); store.add("m", 2); meanwhile()`, `store.get("n")`))
			s.gets("a", 101)
			s.shows("a", `store.get("m")`, "12")
		}
	})
}

func TestADefaultLeavesTheHostsJSONAsItIs(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		const price = `{ "price": 0.10000000000000000001 }`
		kept := newStorage()
		c := withStore(kept, 0)
		c.Script.Globals = map[string]any{"meanwhile": func(ctx context.Context) error {
			return kept.Update(ctx, "a", "k", func([]byte) ([]byte, error) { return []byte(price), nil })
		}}
		s := open(c)
		s.ok(s.putGetter("a", `store.get("k"); store.set("k", 0); meanwhile()`, "0"))
		kept.holds(s, map[string]string{"a/k": price})
	})
}

func TestALoadIsUndoneIfTheStorePanicsOrHangs(t *testing.T) {
	eachTenancy(t, func(open func(plugins.Config) tenants) {
		kept := newStorage()
		c := withStore(kept, 0)
		c.Script.Timeout = -1
		s := open(c)
		s.Parallel()
		s.refused(s.putGetter("a", `store.set("a", 1); store.set("panics", 1)`, "0"), fault.Panic, "the driver")
		kept.holds(s, nil)

		failed := make(chan error)
		go func() { failed <- s.putGetter("a", `store.set("a", 1); store.set("hung", 1)`, "0") }()
		eventually(s.T, "the commit began", func() bool {
			value, _ := kept.Get(s.Context(), "a", "a")
			return value != nil
		})
		s.ok(s.Remove("a"))
		s.refused(<-failed, script.Canceled, "removed")
		kept.holds(s, nil)
	})
}

func TestAStoreInMemoryOutlivesASaveAndASkip(t *testing.T) {
	eachHosting(t, func(f folder) {
		write := func(step string) {
			f.write("a.lua", `return {get = function() return store.add("n", `+step+`) end}`,
				"b.js", `exports.get = () => store.add("n", `+step+`)`)
		}
		remove := func() {
			f.ok(errors.Join(os.Remove(filepath.Join(f.path, "a.lua")), os.Remove(filepath.Join(f.path, "b.js"))))
		}
		write("1")
		var events changes
		var verdict error
		c := withStore(nil, 1000)
		c.OnChange, c.Configure = events.add, func(plugins.Info, *script.Config) error { return verdict }
		set := f.mustOpen(c)
		f.expect(set, "a.lua=1 b.js=1", "get")
		write("10")
		for _, verdict = range []error{plugins.Skip, nil} {
			f.ok(set.Reload(f.Context()))
		}
		f.expect(set, "a.lua=11 b.js=11", "get")
		events.expect(f, "loaded a.lua, loaded b.js, removed a.lua, removed b.js, loaded a.lua, loaded b.js")

		go set.Watch(f.Context(), 5*time.Millisecond, nil)
		remove()
		time.Sleep(30 * time.Millisecond)
		write("100")
		events.expect(f, "reloaded a.lua, reloaded b.js")
		f.expect(set, "a.lua=111 b.js=111", "get")

		remove()
		f.ok(set.Reload(f.Context()))
		write("1")
		f.ok(set.Reload(f.Context()))
		f.expect(set, "a.lua=1 b.js=1", "get")
	})
}
