package plugins

import (
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

// What Configure changes for one plugin must not reach another, whatever fields a Config gains.
func TestConfigureGetsACopyOfEveryMapAndSlice(t *testing.T) {
	common := script.Config{Modules: std.Modules(), Globals: map[string]any{"a": 1}, Args: []string{"a"},
		Env: map[string]string{"A": "b"}, Advice: map[fault.Topic]string{fault.Grant: "; ask"}}
	checked := 0
	set, err := Open(t.Context(), fstest.MapFS{"a.lua": {}}, Config{
		Engines: []script.Engine{luavm.Engine()}, Script: common,
		Configure: func(_ Info, c *script.Config) error {
			for field, own := range reflect.ValueOf(*c).Fields() {
				if kind := own.Kind(); kind != reflect.Map && kind != reflect.Slice {
					continue
				}
				checked++
				if shared := reflect.ValueOf(common).FieldByName(field.Name); shared.Len() == 0 {
					t.Errorf("this test must set %s", field.Name)
				} else if own.Pointer() == shared.Pointer() {
					t.Errorf("%s is shared", field.Name)
				}
			}
			return nil
		}})
	if err != nil {
		t.Fatal(err)
	}
	if err := set.Close(); err != nil || checked == 0 {
		t.Errorf("checked %d fields: %v", checked, err)
	}
}
