package stdlib

import "testing"

func TestRandomBelongsToOneVM(t *testing.T) {
	const seed, draw = `math.randomseed(7)`, `return math.random(1e15)`
	first, second := repaired(t), repaired(t)
	if answer(t, first, draw) == answer(t, second, draw) {
		t.Error("two unseeded VMs drew the same number")
	}
	answer(t, first, seed)
	answer(t, second, seed)
	if a, b := answer(t, first, draw), answer(t, second, draw); a != b {
		t.Errorf("one seed gave %s and %s", a, b)
	}
}
