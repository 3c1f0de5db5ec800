package node_test

import (
	"os/exec"
	"strings"
	"testing"
)

func needNode(t *testing.T) {
	t.Helper()
	if version, err := exec.Command("node", "--version").Output(); err != nil ||
		!strings.HasPrefix(string(version), "v20.") {
		t.Skip("Node 20 is not installed")
	}
}
