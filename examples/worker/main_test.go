package main

import (
	"os/exec"
	"testing"
)

func TestTheHostSurvives(t *testing.T) {
	const want = "<nil> the script passed its memory limit of 64 MiB\n2 <nil>\n"
	if got, err := exec.Command("go", "run", ".").CombinedOutput(); string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}
