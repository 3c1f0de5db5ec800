package node_test

import (
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

type bag struct{ Groups map[string][]int }

func (b *bag) Size() int { return len(b.Groups) }

func TestNodesModulesTakeAFieldForPlainData(t *testing.T) {
	vm, err := script.New(engine, script.Config{Globals: map[string]any{"bag": &bag{map[string][]int{"a": {1}}}}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	if err := vm.Run(t.Context(), "main.js", `const assert = require("assert"), util = require("util")
		structuredClone(bag.groups).a.push(2)
		assert.deepStrictEqual(bag.groups, {a: [1]})
		assert.strictEqual(util.inspect(bag.groups, {showProxy: true}), "{ a: [ 1 ] }")
		assert.strictEqual(Buffer.from(bag.groups.a)[0], 1)`); err != nil {
		t.Error(err)
	}
}
