package luabind

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestCopiedRecordsAreOrdinaryTables(t *testing.T) {
	if !mirrorFits {
		t.Error("lua.LTable has changed, so records are slow; update tableFields")
	}
	type record struct {
		A *int
		B int
	}
	L := lua.NewState()
	binding, _ := New(L)
	records, err := binding.ToLua(L, "records", make([]record, 3))
	L.SetGlobal("r", records)
	if err == nil {
		err = L.DoString(`
			local function keys(t) local s = "" for k in pairs(t) do s = s .. k end return s end
			r[1].x, r[2].y, r[2].a = 1, 1, 1
			r[2].x, r[2].b = 1, nil
			assert(keys(r[1]) == "bx" and keys(r[2]) == "ayx" and keys(r[3]) == "b")`)
	}
	if err != nil {
		t.Error(err)
	}
}
