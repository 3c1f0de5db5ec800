package jsvm_test

import (
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
)

func TestAnUncaughtErrorShowsItsMessageWhateverItsToString(t *testing.T) {
	err := start(t, script.Config{}).Run(t.Context(), "main.js",
		`throw Object.assign(new RangeError("too far"), { toString: () => "" })`)
	if err == nil || !strings.Contains(err.Error(), "RangeError: too far") {
		t.Errorf("got %v", err)
	}
}
