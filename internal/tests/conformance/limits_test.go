package conformance

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
	"github.com/sennit/sennit/runtime/worker"
)

func checkNextCall(t *testing.T, vm *script.VM) {
	t.Helper()
	if got, err := vm.Eval(t.Context(), "1 + 1"); got != 2.0 {
		t.Errorf("the next call gave %v, %v", got, err)
	}
}

// tooLate is far past the milliseconds that stopping takes, so that a busy machine does not reach it.
const tooLate = 1500 * time.Millisecond

// runFor gives a script a deadline, and fails if it runs on long after. With -v it shows how late the script stopped.
func runFor(t *testing.T, vm *script.VM, limit time.Duration, source string) error {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	_, err := vm.Eval(ctx, source)
	if deadline, _ := ctx.Deadline(); ctx.Err() != nil {
		late := time.Since(deadline)
		t.Log("late by", late)
		if late > tooLate {
			t.Errorf("the script stopped %v after its deadline", late)
		}
	}
	return err
}

func TestLoopsStopAtTheDeadline(t *testing.T) {
	for name, sources := range map[string][2]string{
		"loop":  {`while true do end`, `for (;;) {}`},
		"catch": {`while true do pcall(function() while true do end end) end`, `for (;;) try { for (;;) {} } catch {}`},
		"handler": {`local function spin() while true do end end return xpcall(spin, spin)`,
			`try { for (;;) {} } finally { for (;;) {} }`},
		"coroutine": {`while true do coroutine.resume(coroutine.create(function() while true do end end)) end`,
			`(async () => { for (;;) await 0 })()`},
		"waiting": {`for _ in coroutine.wrap(function() while true do coroutine.yield(1) end end) do end`,
			`new Promise(() => setInterval(() => {}, 1))`},
		"chain": {`local function f() return pcall(f) end while true do f() end`,
			`new Promise(function again() { setTimeout(again) })`},
		"callback": {`("x"):gsub(".", function() while true do end end)`,
			`"x".replace("x", () => { for (;;) try { JSON.stringify([1], () => { for (;;) {} }) } catch {} })`},
		"module": {`local s = ("1 "):rep(1e6) while true do pcall(floats.parse, s) end`,
			`const s = "1 ".repeat(1e6); for (;;) try { floats.parse(s) } catch {}`},
	} {
		t.Run(name, func(t *testing.T) {
			eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
				vm := start(t, engine, script.Config{Modules: std.Modules(), ModuleGlobals: true})
				if err := runFor(t, vm, 30*time.Millisecond, pick(sources[0], sources[1])); !errors.Is(err,
					context.DeadlineExceeded) {
					t.Errorf("got %v", err)
				}
				checkNextCall(t, vm)
			})
		})
	}
}

func TestRunawayScripts(t *testing.T) {
	const deadline, ends fault.Code = "deadline", "ends"
	outcomes := map[string]fault.Code{}
	for outcome, names := range map[fault.Code]string{
		deadline: `array_growth.js async_loop.js busy_loop.js catch_swallows_stop.js coroutine_abandoned.lua generator_loop.js
			pattern_backtracking.lua pattern_trim_quadratic.lua promise_job_loop.js result_getter_loops.js sort_comparator_loops.lua
			sort_long_strings.lua table_growth.lua tail_call_loop.lua regex_backtracking.js spread_sparse_array.js`,
		fault.Limit: `apply_huge_length.js array_fill_huge.js array_like_indexof.js concat_wide.lua coroutine_nesting.lua deep_source_chain.js
			error_message_cycle.js export_sparse_array.js flat_cyclic.js index_metamethod_recursion.lua infinite_recursion.js infinite_recursion.lua
			json_stringify_dag.js json_stringify_tojson_endless.js native_apply_cycle.js pad_start_huge.js proxy_trap_recursion.js sparse_array_join.js
			string_doubling.lua string_repeat_huge.js table_concat_huge.lua tostring_recursion.js tostring_recursion.lua unpack_huge_range.lua
			bigint_pow.js bigint_shift.js deep_regex.js proxy_prototype_cycle.js string_doubling.js string_doubling_lazy.js`,
		script.Runtime: `channel_huge_buffer.lua channel_receive_blocks.lua channel_send_blocks.lua deep_pattern.lua
			deep_source_not.lua deep_source_tables.lua file_read_huge_count.lua os_exit.lua thrown_tostring_loops.js`,
		ends: `coroutine_resume_parent.lua cyclic_array_join.js date_as_key.lua gsub_many_matches.lua load_reader_native.lua`,
	} {
		for name := range strings.FieldsSeq(names) {
			outcomes[name] = outcome
		}
	}
	entries, err := os.ReadDir("testdata/runaway")
	if err != nil || len(entries) != len(outcomes) {
		t.Fatalf("%d scripts for %d outcomes: %v", len(entries), len(outcomes), err)
	}
	for name, want := range outcomes {
		source, err := os.ReadFile(filepath.Join("testdata/runaway", name))
		if err != nil {
			t.Fatal(err)
		}
		engine, limit := engines[0], time.Minute
		if filepath.Ext(name) == ".js" {
			engine = engines[1]
		}
		if want == deadline {
			limit = 30 * time.Millisecond
		}
		check := func(t *testing.T, engine script.Engine) {
			vm, got := start(t, engine, script.Config{MaxBytes: 16 << 20}), ends
			err := runFor(t, vm, limit, string(source))
			if errors.Is(err, context.DeadlineExceeded) {
				got = deadline
			} else if err != nil {
				got = script.AsError(err).Code
			}
			if got != want {
				t.Errorf("got %s (%.200v), want %s", got, err, want)
			}
			checkNextCall(t, vm)
		}
		t.Run(name, func(t *testing.T) { check(t, engine) })
		t.Run(name+" in a sandbox", func(t *testing.T) {
			t.Parallel()
			check(t, worker.Engine(engine, worker.Limits{Sandbox: true}))
		})
	}
}

func TestMaxBytesIsACatchableLimit(t *testing.T) {
	cases := []Case{{Source: both(`s = ("1 "):rep(4e5)`, `var s = "1 ".repeat(4e5)`)}}
	add := func(lua, js string) {
		if lua != "" {
			lua = "select(2, pcall(function() return " + lua + " end)).code"
		}
		if js != "" {
			js = "try { " + js + "; 'built' } catch (e) { e.code }"
		}
		cases = append(cases, Case{Source: both(lua, js), Want: "limit"})
	}
	for _, lua := range []string{`s:rep(2)`, `s .. s`, `table.concat{s, s}`, `("%s%s"):format(s, s)`, `s:gsub(" ", s)`,
		`s:gsub(" ", function() return s end)`} {
		add(lua, "")
	}
	for _, js := range []string{
		`s.repeat(2)`, `s.padStart(2 ** 33)`, `s.padEnd(2 ** 33)`, `s.concat(s)`, `s.split("")`, `s.replaceAll(" ", s)`,
		`s.replace(/ /g, "$'")`,
		`s.replace(/ /g, () => s)`, `[s, s].join()`, `String([[s], [s]])`, `Array(9).join(s)`, `Array(1e9).fill(0)`,
		`Array.from({length: 1e9})`,
		`Array(1e9).map(x => x)`, `Array(1e9).concat(1)`, `Array(1e9).toSorted()`, `Array(1e9).includes(1)`,
		`[Array(1e9)].flat()`,
		`Reflect.apply(Math.max, null, {length: 1e9})`, `Reflect.construct(Array, {length: 1e9})`, `new ArrayBuffer(2 ** 33)`,
		`new Float64Array(2e5)`, `new Uint8Array({length: 2 ** 33})`, `Uint8Array.from({length: 2 ** 33})`,
		`new (class extends Int8Array {})(2 ** 33)`,
		`new (floats.vector([1]).constructor)(2 ** 33)`, `new Uint8Array(9).join(s)`, `JSON.stringify([s, s])`,
		`JSON.parse("[".repeat(1e6))`,
	} {
		add("", js)
	}
	for _, shared := range []string{`text.fields(s)`, `text.split(s, " ")`, `floats.parse(s)`, `floats.scan(s)`,
		`utf.encode(s, "utf-32")`} {
		add(shared, shared)
	}
	add(`utf.utf8_to_utf32(s)`, `utf.utf8ToUtf32(s)`)
	add(`json.decode("[" .. s:gsub(" ", ",") .. "1]")`, `json.decode("[" + s.replaceAll(" ", ",") + "1]")`)
	scripttest.Run(t, everyEngine, script.Config{Modules: std.Modules(), MaxBytes: 1 << 20}, cases...)
}

func TestStackOverflowInACoroutine(t *testing.T) {
	const endless = `local function f() return 1 + f() end `
	run(t,
		Case{Source: both(endless+`coroutine.wrap(f)()`, ""), Code: fault.Limit, Message: ": stack overflow"},
		Case{Source: both(endless+`return select(2, coroutine.resume(coroutine.create(f)))`, ""),
			Want: "eval:1: stack overflow"})
}
