package node_test

import (
	"testing"

	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func TestDeepEqualityLooksInsideTensors(t *testing.T) {
	runUntrusted(t, `const { tensor } = require("sennit")
		const make = (values, name = "N", options = {}) => tensor.new(values, [name], options), t = make([0, NaN])
		assert.deepStrictEqual({ t }, { t: make([-0, Infinity]).mul(0) })
		assert.deepEqual(new Set([t]), new Set([make([7, 0, NaN]).slice("N", 1, 2)]))
		for (const other of [make([1, NaN]), make([0, 0]), make([0]), make([0, NaN], "C"), new Proxy(make([1]), {}),
			make([0, NaN], "N", { bits: 32 }), make([0, NaN], "N", { labels: { N: ["a", "b"] } }),
			Object.create(Object.getPrototypeOf(t))]) {
			assert.notDeepStrictEqual([t], [other])
			assert.notDeepEqual(other, t)
		}
		assert.throws(() => assert.deepStrictEqual([make([1, 2])], [make([1, 3])]), /\+ +1 +2\n- +1 +3\n/)
		assert.throws(() => assert.deepStrictEqual(make([0.1 + 0.2]), make([0.3])), /differ in what is not shown/)`)
}

func TestAHandleWithHiddenContentsEqualsOnlyItself(t *testing.T) {
	runUntrusted(t, `const { floats } = require("sennit"), [a, b] = [floats.stats(), floats.stats()]
		a.add([1])
		assert.deepStrictEqual([a], [a])
		assert.notDeepStrictEqual(a, b)
		assert.notDeepEqual(a, b)`)
}

type tally struct{ count int }

func (t *tally) Count() int { return t.count }

func TestAHostsObjectsAreComparedByTheirFields(t *testing.T) {
	holding := func(n int) *bag { return &bag{map[string][]int{"a": {n}}} }
	for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{})} {
		_, err := runTests(t, e, script.Config{Globals: map[string]any{
			"one": holding(1), "alike": holding(1), "two": holding(2), "few": &tally{1}, "many": &tally{9},
		}}, `const assert = require("assert")
			assert.deepStrictEqual(one, alike)
			assert.notDeepStrictEqual(one, two)
			assert.notDeepStrictEqual(few, many)`)
		succeed(t, err)
	}
}
