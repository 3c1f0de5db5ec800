package conformance

import (
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func BenchmarkFailingCall(b *testing.B) {
	sources := both(
		`function text() error("refused") end
		function fields() error({message = "refused", status = 429, tags = {"a", "b"}}) end`,
		`function text() { throw new Error("refused") }
		function fields() { throw Object.assign(new Error("refused"), {status: 429, tags: ["a", "b"]}) }`)
	for _, engine := range engines {
		vm := start(b, engine, script.Config{})
		if err := vm.Run(b.Context(), "refuse", sources[engine.Name()]); err != nil {
			b.Fatal(err)
		}
		for _, function := range []string{"text", "fields"} {
			b.Run(engine.Name()+"/"+function, func(b *testing.B) {
				for b.Loop() {
					if _, err := script.Call[int](b.Context(), vm, function); err == nil {
						b.Fatal("the call did not fail")
					}
				}
			})
		}
	}
}
