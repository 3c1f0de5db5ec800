package stdlib

import "testing"

func TestSortIsNeverQuadratic(t *testing.T) {
	// The order function decides each item's value as late as it can, to spoil every pivot.
	const body = `local n, t, value, decided, candidate, calls = 4000, {}, {}, 0, 0, 0
	for i = 1, n do t[i] = i value[i] = n + 1 end
	table.sort(t, function(a, b)
		calls = calls + 1
		if value[a] > n and value[b] > n then decided = decided + 1 value[a == candidate and a or b] = decided end
		if value[a] > n then candidate = a elseif value[b] > n then candidate = b end
		return value[a] < value[b]
	end)
	for i = 2, n do assert(value[t[i-1]] <= value[t[i]]) end
	return calls < 150 * n`
	if got := answer(t, repaired(t), body); got != "true" {
		t.Errorf("got %s", got)
	}
}
