package plugins_test

import (
	"context"
	"iter"
	"maps"
	"math/big"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

type (
	stamps struct{ CreatedAt time.Time }
	Extra  struct{ Note string }
	record struct {
		stamps
		Extra
		UserID   uint64
		Size     int64
		Type     string `json:"content-type"`
		Odd      string `json:"a: \"b\" */"` //nolint:staticcheck // the name is awkward on purpose
		Hidden   string `json:"-"`
		Private  bool
		Children []*record
		Parent   *record
		Tags     map[string][]int
		Place    struct{ X, Y float64 }
		Corner   [2]float64
		Wait     time.Duration
		Address  netip.Addr
		Wide     *big.Int
		Body     []byte
	}
	annotated      struct{ *Extra }
	listing[T any] struct{ Items []T }
	forest         map[string]forest
	promise        struct{ Kept bool }
	secret         struct{ n int }
	trolley        struct {
		Opened time.Time
		Owner  Extra
	}
)

func (b *trolley) AddItem(_ context.Context, names ...string) (int, error) { return len(names), nil }
func (b *trolley) Close()                                                  {}

func typedHost() plugins.Config {
	type Extra struct{ Other int }
	shout := bindings.Func1("shout", "Gives capitals.", bindings.Pure1(strings.ToUpper),
		bindings.String.Arg("s"), bindings.String)
	return plugins.Config{
		Engines:    []script.Engine{luavm.Engine(), jsvm.Engine(jsvm.WithTransform(typescript.Transform))},
		StoreBytes: 1 << 10,
		Hooks: []plugins.Declared{
			plugins.NewHook[record, record]("on_record", "Ends */ early.\n@deprecated\n---@class Host.Record"),
			plugins.NewHook[struct{}, struct{}]("onCheck", ""),
		},
		Script: script.Config{
			Modules:       append(std.Modules(), bindings.NewModule("loud", "", bindings.Async(shout))),
			ModuleGlobals: true,
			Globals: map[string]any{
				"annotated": annotated{},
				"sample":    record{},
				"process":   func(record) {},
				"find":      func(name string) (Extra, bool) { return Extra{1}, name != "" },
				"page":      func() listing[promise] { return listing[promise]{[]promise{{true}}} },
				"plant":     func(forest) {},
				"trees":     forest{"a": {"b": {}}},
				"trolley":   &trolley{},
				"plain":     script.Copy(&trolley{}),
				"hide":      func() *secret { return &secret{1} },
				"reveal":    func(s *secret) int { return s.n },
				"each":      func(visit func(context.Context, promise) (int, error)) {},
				"kept":      func() iter.Seq[promise] { return slices.Values([]promise{{true}}) },
				"ranked":    func() iter.Seq2[int, promise] { return slices.All([]promise{{true}}) },
				"rows": func() iter.Seq2[promise, error] {
					return func(yield func(promise, error) bool) { yield(promise{}, nil) }
				},
				"total":      func(numbers iter.Seq[int]) int { return len(slices.Collect(numbers)) },
				"db":         map[string]any{"get": script.Async(func(id int) promise { return promise{} })},
				"not a name": 1,
			},
		},
	}
}

// The checker must object to just the lines that are marked as wrong. The others must also run.
const typedTypeScript = `import * as store from "sennit/store";
export const onRecord: Host.Hooks["onRecord"] = async (record) => record.private ? false : record;
export const onCheck: Host.Hooks["onCheck"] = async () => {
  sample.createdAt.trim() + sample["content-type"].trim() + sample['a: "b" */'].trim() + sample.place.x.toFixed();
  sample.userId + 1n, sample.parent?.parent?.note.trim(), sample.body.byteLength, sample.address.trim();
  process(sample), plant(trees), plant({ a: { b: {} } });
  process({ createdAt: new Date(), wait: "500ms", tags: new Map([["a", new Int8Array(1)]]), body: "x", wide: 1n });
  process({ children: [{}, null], parent: { userId: 1, corner: [1, 2], parent: null } });
  find("a")?.other.toFixed(), page().items[0].kept.valueOf(), trees.a.b, reveal(hide()).toFixed();
  trolley.addItem("a", "b").toFixed(), trolley.opened.trim(), plain.owner.note.trim();
  trolley.opened = new Date();
  trolley.owner.note = "x";
  each(async (promise) => promise.kept ? 1 : 0);
  for (const promise of kept()) promise.kept.valueOf();
  for (const promise of rows()) promise.kept.valueOf();
  for (const [i, promise] of ranked()) i.toFixed() + promise.kept;
  total([1, 2]), store.add("n", 1).toFixed(), (await db.get(1)).kept.valueOf(), (await loud.shout("a")).trim();
  { using held = trolley; held.addItem(); }
  () => { using writer = files.create("a"); writer.write("a"); };
  sample.hidden; // wrong
  sample.user_id; // wrong
  annotated.note.trim(); // wrong
  sample.userId + 1; // wrong
  sample.size.toFixed(); // wrong
  process({ wiat: 1 }); // wrong
  process({ corner: [1] }); // wrong
  process({ private: null }); // wrong
  find("a").other; // wrong
  reveal({}); // wrong
  plain.addItem(); // wrong
  trolley.addItem(1); // wrong
  each(() => "a"); // wrong
  db.get(1).kept; // wrong
  loud.shout("a").trim(); // wrong
  for (const promise of kept()) promise.kpet; // wrong
};
const forgets: Host.Hooks["onRecord"] = () => {}; // wrong
`

const typedLua = `local store = require("sennit.store")
---@type Host.Hooks
local hooks = {
  on_record = function(record)
    print(record.craeted_at) -- wrong
    if record.private then return false end
    return record
  end,
}
function hooks.on_check()
  print(sample.created_at:upper(), sample["content-type"]:upper(), sample.user_id:upper(), sample.place.x + 1)
  print(sample['a: "b" */'], trees.a.b, page().items[1].kept, reveal(hide()), total({ 1 }), store.add("n", 1))
  process(sample)
  process({ children = { { size = 1 }, sample, json.null } })
  plant(trees)
  plant({ a = { b = {} } })
  process({ wait = "500ms", parent = { user_id = 1 }, tags = { a = { 1 } } })
  print(trolley:add_item("a", "b"), trolley.owner.note, plain.owner.note)
  each(function(promise) return promise.kept and 1 or 0 end)
  for promise in rows() do print(promise.kept) end
  for i, promise in ranked() do print(i + 1, promise.kept) end
  print(db.get(1):wait().kept, loud.shout("a"):wait():upper())
  print(sample.hidden) -- wrong
  print(sample.userId) -- wrong
  print(sample.parent.kpet) -- wrong
  local found = find("a"); print(found.other) -- wrong
  process("a") -- wrong
  plain:add_item() -- wrong
  trolley:add_item(1) -- wrong
  each(function(promise) return promise.kpet end) -- wrong
  for promise in kept() do print(promise.kpet) end -- wrong
  for _, promise in ranked() do print(promise.kpet) end -- wrong
  print(db.get(1).kept) -- wrong
  print(db.get(1):wait().kpet) -- wrong
  print(loud.shout("a"):upper()) -- wrong
end
return hooks
`

var (
	wrongLine = regexp.MustCompile(`(?m)^.* wrong$`)
	// reportedLine leaves out the colour code that may come before a name.
	reportedLine = regexp.MustCompile(`(?:\x1b\[\d+m)?([\w.-]+\.(?:ts|lua))[(:](\d+)`)
)

func writeTypedFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestWhatTheTypesAllowRuns(t *testing.T) {
	dir := t.TempDir()
	writeTypedFile(t, dir, "a.ts", wrongLine.ReplaceAllString(typedTypeScript, ""))
	writeTypedFile(t, dir, "a.lua", wrongLine.ReplaceAllString(typedLua, ""))
	set, err := plugins.Open(t.Context(), os.DirFS(dir), typedHost())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = set.Close() }()
	for _, plugin := range []string{"a.ts", "a.lua"} {
		if _, err := plugins.Call[struct{}](t.Context(), set, plugin, "onCheck"); err != nil {
			t.Error(err)
		}
	}
}

func TestTheCheckersFindJustTheWrongLines(t *testing.T) {
	for file, c := range map[string]struct{ source, command string }{
		"a.ts": {typedTypeScript,
			"tsc --noEmit --strict --skipDefaultLibCheck --target esnext --lib esnext sennit.d.ts a.ts"},
		"a.lua": {typedLua, "lua-language-server --check . --checklevel Warning --logpath LOGS --metapath LOGS"},
	} {
		t.Run(file, func(t *testing.T) {
			words := strings.Fields(c.command)
			if _, err := exec.LookPath(words[0]); err != nil {
				t.Skip(words[0], "is not installed")
			}
			dir := t.TempDir()
			if err := plugins.WriteTypes(dir, typedHost()); err != nil {
				t.Fatal(err)
			}
			writeTypedFile(t, dir, file, c.source)
			for i, word := range words {
				if word == "LOGS" {
					words[i] = t.TempDir()
				}
			}
			checker := exec.Command(words[0], words[1:]...)
			checker.Dir = dir
			report, _ := checker.CombinedOutput() // it fails for the wrong lines
			got, want := map[string]bool{}, map[string]bool{}
			for _, position := range reportedLine.FindAllSubmatch(report, -1) {
				got[string(position[1])+":"+string(position[2])] = true
			}
			for i, line := range strings.Split(c.source, "\n") {
				if wrongLine.MatchString(line) {
					want[file+":"+strconv.Itoa(i+1)] = true
				}
			}
			if !maps.Equal(got, want) {
				t.Errorf("want objections at %v, got:\n%s", slices.Sorted(maps.Keys(want)), report)
			}
		})
	}
}

func TestWriteTypesNamesWhatCannotCross(t *testing.T) {
	global := func(x any) plugins.Config {
		return plugins.Config{Script: script.Config{Globals: map[string]any{"g": x}}}
	}
	cycle := map[string]any{}
	cycle["self"] = cycle
	hook := plugins.NewHook[chan int, int]("on_tick", "")
	twins := []plugins.Declared{plugins.NewHook[int, int]("a_b", ""), plugins.NewHook[int, int]("aB", "")}
	for want, config := range map[string]plugins.Config{
		`the global "g": a Go chan int`:     global(make(chan int)),
		"more than one result":              global(func() (int, int) { return 0, 0 }),
		"script.Async needs a function":     global(script.Async(1)),
		"contains itself":                   global(cycle),
		`the hook "on_tick": a Go chan int`: {Hooks: []plugins.Declared{hook}},
		`two hooks are named "aB"`:          {Hooks: twins},
	} {
		if err := plugins.WriteTypes(t.TempDir(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
