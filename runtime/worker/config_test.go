package worker

import (
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func TestEveryFieldOfAConfigCrosses(t *testing.T) {
	sent := script.Config{
		Modules: std.Modules(), ModuleGlobals: true, Globals: map[string]any{"a": 1}, Imports: fstest.MapFS{},
		Stdin: strings.NewReader(""), Stdout: new(strings.Builder), Stderr: new(strings.Builder),
		Args: []string{"\xff"}, Env: map[string]string{"A": "b"}, Exit: true, Background: true, Trusted: true,
		OnError: func(error) {}, Advice: map[fault.Topic]string{fault.Grant: "; ask"},
		Timeout: time.Second, MaxCPU: time.Second, MaxDepth: 1, MaxBytes: 2, MaxMemory: -1,
	}
	inner := Engine(luavm.Engine(), Limits{}).(*engine)
	dialect, err := inner.dialect()
	if err != nil {
		t.Fatal(err)
	}
	settings, kept, err := (&machine{engine: inner, setup: new(Setup), config: sent}).splitConfig()
	if err != nil {
		t.Fatal(err)
	}
	offer, err := wire.NewHost(bridge.NewInstance(dialect), nil).Offer(kept.modules, sent.Globals)
	if err != nil {
		t.Fatal(err)
	}
	received, err := (&child{guest: wire.NewGuest(nil)}).joinConfig(settings, offer)
	if err != nil {
		t.Fatal(err)
	}
	for field, value := range reflect.ValueOf(received).Fields() {
		switch want := reflect.ValueOf(sent).FieldByIndex(field.Index); {
		case want.IsZero():
			t.Errorf("give Config.%s a value in this test", field.Name)
		case value.IsZero() || value.Type() == reflect.TypeFor[io.Writer]() && value.Interface() == io.Discard:
			t.Errorf("Config.%s does not cross; forward it in config.go", field.Name)
		case isPlain(field.Type) && !reflect.DeepEqual(value.Interface(), want.Interface()):
			t.Errorf("Config.%s: sent %v, received %v", field.Name, want, value)
		}
	}
}
