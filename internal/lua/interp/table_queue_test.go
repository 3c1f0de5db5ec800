package interp

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestAQueueWithAFarKeyIsNotCopiedAtEachRemoval(t *testing.T) {
	const length, farKey = 1000, 10_000_000
	L := newState()
	queue := L.CreateTable(0, 0)
	SetItem(L, queue, farKey, lua.LTrue)
	for i := 1; i <= length; i++ {
		SetItem(L, queue, i, lua.LNumber(i))
	}
	for i := 1; i <= length/2; i++ {
		second := &open(queue).array[1]
		if removed := Remove(L, queue, 1); removed != lua.LNumber(i) || &open(queue).array[0] != second {
			t.Fatalf("removal %d gave %v, or moved the other items", i, removed)
		}
	}
	if Length(queue) != length/2 || Item(queue, farKey) != lua.LTrue {
		t.Errorf("the length is %d, and the far key holds %v", Length(queue), Item(queue, farKey))
	}
}
