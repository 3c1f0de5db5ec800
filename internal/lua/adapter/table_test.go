package adapter

import (
	"math/rand/v2"
	"slices"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

func TestRecordsBehaveAsTablesBuiltByTheEngine(t *testing.T) {
	L := lua.NewState()
	defer L.Close()
	binding, _ := New(L)
	f, random := binding.frame(L), rand.New(rand.NewPCG(1, 2))
	anyKey := func() string { return string(rune('a' + random.IntN(12))) }
	anyValue := func() lua.LValue {
		return []lua.LValue{lua.LNil, lua.LTrue, lua.LNumber(1), lua.LFalse}[random.IntN(4)]
	}
	walk := func(table *lua.LTable) (keys []string, values []lua.LValue) {
		for key, value := table.Next(lua.LNil); key != lua.LNil; key, value = table.Next(key) {
			keys, values = append(keys, key.String()), append(values, value)
		}
		return keys, values
	}
	for range 3000 {
		var keys []string
		var values []bridge.Value
		plain := L.NewTable()
		for range random.IntN(11) {
			key, value := anyKey(), anyValue()
			keys, values = append(keys, key), append(values, value)
			if value != lua.LNil {
				plain.RawSetString(key, value)
			}
		}
		record := f.NewRecord(keys, values).(*lua.LTable)
		for range 3 {
			wantKeys, wantValues := walk(plain)
			gotKeys, gotValues := walk(record)
			names := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"}
			fields, known := f.FieldValues(record, names)
			if known == slices.Contains(wantKeys, "l") {
				t.Fatalf("%v: all keys known: %v", wantKeys, known)
			}
			for i, field := range fields {
				if luaValue(field) != plain.RawGetString(names[i]) {
					t.Fatalf("%v: %s is %v", wantKeys, names[i], field)
				}
			}
			if !slices.Equal(gotKeys, wantKeys) || !slices.Equal(gotValues, wantValues) {
				t.Fatalf("from %v: got %v, want %v", keys, gotKeys, wantKeys)
			}
			key, value := anyKey(), anyValue()
			plain.RawSetString(key, value)
			record.RawSetString(key, value)
		}
	}
}
