package stdlib

import (
	"context"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
)

func TestAVectorObeysAChangeToItsMetatable(t *testing.T) {
	L := lua.NewState()
	defer L.Close()
	interp.SetContext(L, context.Background())
	binding, err := adapter.New(L)
	if err != nil {
		t.Fatal(err)
	}
	vector, err := binding.ToLua(L, "v", floats.Vector{F64: []float64{1.5, 2.5}})
	if _, isVector := adapter.Vector(vector); err != nil || !isVector {
		t.Fatalf("got %v, %v; want a vector", vector, err)
	}
	L.SetGlobal("v", vector)
	L.SetGlobal("reveal", L.NewFunction(rawMetatable))
	if err := L.DoString(`
		assert(v[2] == 2.5 and v[0] == nil and v[3] == nil and v[1.5] == nil)
		local metatable = reveal(v)
		assert(metatable[1] == nil and v[2] == 2.5)
		metatable.__index = function() return "changed" end
		assert(v[2] == "changed")`); err != nil {
		t.Error(err)
	}
}
