package worker

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

func TestSandboxIsRefusedBesideTrusted(t *testing.T) {
	_, err := script.New(Engine(lua, Limits{Sandbox: true}), script.Config{Trusted: true})
	if err == nil || script.AsError(err).Code != fault.Argument || !strings.Contains(err.Error(), "Trusted") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSandboxedStart(b *testing.B) {
	if err := CanSandbox(); err != nil {
		b.Skip(err)
	}
	benchmarkStart(b, Limits{Sandbox: true})
}
