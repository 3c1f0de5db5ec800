package node_test

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestOversizedBuffersAndURLsAreRefused(t *testing.T) {
	for _, source := range []string{
		`Buffer.alloc(1 << 21)`, `Buffer.from({ length: 1 << 21 })`, `Buffer.from("a".repeat(600000), "utf16le")`,
		`Buffer.concat([Buffer.alloc(600000), Buffer.alloc(600000)])`, `Buffer.alloc(600000).toString("hex")`,
		`require("crypto").randomBytes(1 << 21)`,
		`new URL("x:" + "/a".repeat(9000))`, `new URL("x:/").pathname = "?" + "/a".repeat(9000)`,
	} {
		vm, err := script.New(engine, script.Config{MaxBytes: 1 << 20})
		if err != nil {
			t.Fatal(err)
		}
		const fits = `Buffer.alloc(600000).toString("base64"); new URL("data:," + "a".repeat(20000))`
		if err := vm.Run(t.Context(), "fits.js", fits); err != nil {
			t.Error(err)
		}
		if err := vm.Run(t.Context(), "large.js", source); err == nil || !strings.Contains(err.Error(), "bytes allowed") {
			t.Errorf("%s: got %v, want an error about the limit", source, err)
		}
		_ = vm.Close()
	}
}
