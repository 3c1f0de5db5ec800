package conformance

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/runtime/plugins"
	"github.com/sennit/sennit/runtime/script"
)

// chainOf opens a plugin for each body, which is in Lua if it comes first in its pair.
func chainOf(t *testing.T, engines []script.Engine, random *rand.Rand, bodies [][2]string) *plugins.Set {
	t.Helper()
	files := fstest.MapFS{}
	for i := range 4 {
		body := bodies[random.IntN(len(bodies))]
		if random.IntN(2) == 0 {
			files[fmt.Sprint(i, ".lua")] = &fstest.MapFile{Data: []byte("return {f = function(r) " + body[0] + " return r end}")}
		} else {
			files[fmt.Sprint(i, ".js")] = &fstest.MapFile{Data: []byte("exports.f = r => { " + body[1] + "; return r }")}
		}
	}
	set, err := plugins.Open(t.Context(), files, plugins.Config{Engines: engines})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := set.Close(); err != nil {
			t.Error(err)
		}
	})
	return set
}

// compareChain checks a chain, which changes its value in place, against one call after another.
func compareChain[T any](t *testing.T, fresh func() T, spoil func(T), bodies [][2]string) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 40 {
		chosen := engines
		if round == 0 {
			chosen = sandboxed
		}
		set, want := chainOf(t, chosen, random, bodies), fresh()
		for _, name := range set.Names() {
			var err error
			if want, err = plugins.Call[T](t.Context(), set, name, "f", want); err != nil {
				t.Fatal(err)
			}
		}
		for range 3 { // later calls take the fast paths that the first has prepared
			given := fresh()
			got, kept, err := plugins.Chain(t.Context(), set, "f", given)
			if err != nil || !kept || !reflect.DeepEqual(got, want) {
				t.Fatalf("round %d: got %#v, %v, %v\nwant %#v", round, got, kept, err, want)
			}
			if spoil(got); !reflect.DeepEqual(given, fresh()) {
				t.Fatalf("round %d: the host's value has become %#v", round, given)
			}
		}
	}
}

func TestAChainAgreesWithSeparateCalls(t *testing.T) {
	edits := [][2]string{
		{"", ""}, {"r.status = 404", "r.status = 404"}, {"r.msg = nil", "delete r.msg"},
		{"r.msg = (r.msg or '') .. 'é'", "r.msg = (r.msg ?? '') + 'é'"}, {"r = {status = r.status}", "r = {...r}"},
	}
	compareChain(t, func() logLine { return logLine{"m", 200, sampleTime, 9, "s"} }, func(logLine) {}, edits)
	compareChain(t, func() *logLine { return &logLine{Msg: "m", source: "s"} }, func(l *logLine) { l.Status++ }, edits)

	edits = append(edits, [2]string{"r.env = 'prod'", "r.env = 'prod'"}, [2]string{"r.tags = {r.status}", "r.tags = [r.status]"})
	flat := func() record { return record{"msg": "m", "status": 200, "ns": int64(1 << 60), "at": sampleTime} }
	compareChain(t, flat, func(r record) { clear(r) }, edits)
	compareChain(t, func() any { return flat() }, func(r any) { clear(r.(record)) }, edits)
	compareChain(t, func() record { return record{"status": 1, "l": series(0, 9)} }, func(r record) {
		if l, ok := r["l"].([]int); ok {
			clear(l)
		}
	}, edits)

	compareChain(t, func() []byte { return []byte("a\xff") }, func(b []byte) { clear(b) }, [][2]string{
		{"", ""}, {"", ""}, {"r = r .. 'b'", "r[0]++"}, {"r = r:sub(2)", "r = r.subarray(1)"}, {"r = {1, 2}", "r = [1, 2]"},
	})
}
