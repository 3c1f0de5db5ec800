package conformance

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

var errNoStock = errors.New("no stock")

func failureOf(t testing.TB, vm *script.VM, name, source string) *script.Error {
	t.Helper()
	failure, ok := vm.Run(context.Background(), name, source).(*script.Error)
	if !ok {
		t.Fatalf("%s did not fail", source)
	}
	return failure
}

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q in its place in\n%s", part, text)
		}
	}
}

func TestCausesAreShownAndSeenThrough(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		own := &fs.PathError{Op: "buy", Path: "tea", Err: errNoStock}
		vm := start(t, engine, script.Config{Globals: map[string]any{"buy": func() error { return own }}})
		for _, wraps := range []int{0, 1, 7, 8, 9, 100} {
			failure := failureOf(t, vm, "shop", fmt.Sprintf(pick(
				`local _, e = pcall(buy)
				for i = 1, %d do e = {message = "layer " .. i, cause = e} end
				error({message = "no order", cause = e})`,
				`{ let e; try { buy() } catch (caught) { e = caught }
				for (let i = 1; i <= %d; i++) e = new Error("layer " + i, {cause: e})
				throw new Error("no order", {cause: e}) }`), wraps))
			found, _ := errors.AsType[*fs.PathError](failure)
			if !errors.Is(failure, errNoStock) || found != own || failure.Code != script.Runtime {
				t.Errorf("%d wraps: got %#v", wraps, failure)
			}
			wantInOrder(t, failure.Report(), "no order", "caused by: buy tea: no stock")
			if count := strings.Count(failure.Report(), "caused by: "); count != min(wraps+1, 9) {
				t.Errorf("%d wraps show as %d causes:\n%s", wraps, count, failure.Report())
			}
		}
	})
}

func TestOddCausesDoNoHarm(t *testing.T) {
	cases := []struct {
		lua, js, want string
		causes        int
	}{
		{`error({message = "top", cause = "a\27b"})`, `throw new Error("top", {cause: "a\x1bb"})`, "caused by: a", 1},
		{`local a = {message = "top"}; a.cause = {message = "next", cause = a}; error(a)`,
			`{ const a = Error("top"); a.cause = Error("next", {cause: a}); throw a }`, "next", 1},
		{`local e; for i = 1, 20000 do e = {message = "top", cause = e} end; error(e)`,
			`{ let e; for (let i = 0; i < 2000; i++) e = Error("top", {cause: e}); throw e }`, "and more", 8},
		{`error(setmetatable({message = "top"}, {__index = function() while true do end end}))`,
			`throw Object.defineProperty(Error("top"), "cause", {enumerable: true, get() { for (;;); }})`, "top", 0},
		{`error({message = "top", cause = setmetatable({}, {__tostring = error})})`,
			`throw Error("top", {cause: Object.assign(Error(), {toString() { throw 1 }})})`, "top", 1},
		{`error({message = "top", cause = ("x"):rep(1e7)})`,
			`throw Error("top", {cause: Error("x".repeat(1e7))})`, "x...", 1},
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		for _, c := range cases {
			failure := failureOf(t, vm, "odd", pick(c.lua, c.js))
			report := failure.Report()
			if failure.Code != script.Runtime || !strings.Contains(report, c.want) || len(report) > 5000 ||
				strings.Count(report, "caused by: ") != c.causes || strings.Contains(report, "\x1b") {
				t.Errorf("%s:\n%.6000s", pick(c.lua, c.js), report)
			}
		}
	})
}

type refusal struct {
	Status     int
	RetryAfter float64
	Tags       []string
}

func TestDecodeOutlastsTheVM(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		failure := failureOf(t, vm, "refuse", pick(
			`kept = {message = "slow down", status = 429, retry_after = 1.5, tags = {"a"}}
			kept.cause = kept; error(kept)`,
			`class Refusal extends Error { name = "Refusal"; status = 429; retryAfter = 1.5; tags = ["a"] }
			globalThis.kept = new Refusal("slow down"); kept.cause = kept; (async () => { throw kept })()`))
		if err := errors.Join(vm.Run(t.Context(), "change", "kept.status = 0"), vm.Close()); err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				var got struct {
					refusal
					Message string
				}
				err := failure.Decode(&got)
				if err != nil || got.Message != "slow down" ||
					!reflect.DeepEqual(got.refusal, refusal{429, 1.5, []string{"a"}}) {
					t.Errorf("got %+v, %v", got, err)
				}
			})
		}
		readers.Wait()
	})
}

func TestDecodeSaysWhatItCannotGive(t *testing.T) {
	cases := []struct {
		lua, js, want string
		code          fault.Code
	}{
		{`error({status = 1.5})`, `throw {status: 1.5}`, `key "status": expected an integer`, fault.Argument},
		{`error({statsu = 1})`, `throw {statsu: 1}`, `did you mean "status"`, fault.Argument},
		{`error("text")`, `throw "text"`, "got a string", fault.Argument},
		{`error({status = print})`, `throw {status() {}}`, "a function does not outlast", fault.Argument},
		{"", `throw {tags: new Map([["a", () => 1]])}`, "a function does not outlast", fault.Argument},
		{"", `throw {tags: new Map([["a", "x".repeat(2e6)]])}`, "throw less", fault.Limit},
		{"", `throw {get status() { for (;;); }}`, "getter", fault.Argument},
		{`local t = {}; t.tags = {t}; error(t)`,
			`{ const t = {}; t.tags = [t]; throw t }`, "contains itself", fault.Argument},
		{`local t = {}; for i = 1, 60 do t = {t, t} end; error({tags = t})`,
			`{ let t = []; for (let i = 0; i < 60; i++) t = [t, t]; throw {tags: t} }`, "throw less", fault.Limit},
		{`error({tags = {("x"):rep(2e6)}})`, `throw {tags: Array(4e9)}`, "throw less", fault.Limit},
		{`)`, `)`, "no thrown value", fault.Argument},
	}
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		vm := start(t, engine, script.Config{})
		for _, c := range cases {
			if source := pick(c.lua, c.js); source != "" {
				err := failureOf(t, vm, "bad", source).Decode(new(refusal))
				if err == nil || script.AsError(err).Code != c.code || !strings.Contains(err.Error(), c.want) {
					t.Errorf("%s: got %v", source, err)
				}
			}
		}
	})
}

func TestDecodeAfterACallback(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		var handler func() error
		vm := start(t, engine, script.Config{Globals: map[string]any{
			"subscribe": func(f func() error) { handler = f }, "buy": func() error { return errNoStock },
		}})
		err := vm.Run(t.Context(), "events", pick(
			`subscribe(function() error({message = "gone", status = 410, cause = select(2, pcall(buy))}) end)`,
			`subscribe(() => { try { buy() }
				catch (cause) { throw Object.assign(Error("gone", {cause}), {status: 410}) } })`))
		if err != nil {
			t.Fatal(err)
		}
		var got struct {
			Status int
			Cause  struct{ Code string }
		}
		failure := script.AsError(handler())
		err = failure.Decode(&got)
		if err != nil || got.Status != 410 || got.Cause.Code != "host" || !errors.Is(failure, errNoStock) {
			t.Errorf("got %+v, %v from %v", got, err, failure)
		}
		wantInOrder(t, failure.Report(), "gone", "caused by: no stock")
	})
}

func TestReportShowsTheCallsInsideACoroutine(t *testing.T) {
	const prelude = `local function inner(how) if how then error(how) end return how.field end
		local function middle(how) inner(how) end
		local function body(how) middle(how) end
		`
	inside := []string{"at inner (co:1)", "at middle (co:2)", "at coroutine (co:3)"}
	for _, engine := range []script.Engine{engines[0], sandboxed[0]} {
		vm := start(t, engine, script.Config{})
		for _, source := range []string{
			`coroutine.wrap(body)("boom")`,
			`coroutine.wrap(body)({})`,
			`coroutine.wrap(body)()`,
			`assert(coroutine.resume(coroutine.create(body), "boom"))`,
			`local _, e = coroutine.resume(coroutine.create(body)); error(e, 0)`,
			`local _, e = coroutine.resume(coroutine.create(body)); error("job failed: " .. e)`,
			`local _, e = pcall(coroutine.wrap(body)); pcall(coroutine.wrap(function() error("other") end)); error(e)`,
			`coroutine.wrap(function() coroutine.wrap(body)("boom") end)()`,
		} {
			wantInOrder(t, failureOf(t, vm, "co", prelude+source).Report(), append(inside, "at co:4")...)
		}
		wrapped := failureOf(t, vm, "co", prelude+`error({cause = select(2, pcall(coroutine.wrap(body)))})`)
		wantInOrder(t, wrapped.Report(), append([]string{"caused by: "}, inside...)...)
		for _, source := range []string{`error("other")`, `body("boom")`} {
			report := failureOf(t, vm, "co", prelude+`pcall(coroutine.wrap(body), "boom"); `+source).Report()
			if strings.Contains(report, "at coroutine") {
				t.Errorf("a failure that was handled is in\n%s", report)
			}
		}
	}
}
