//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// Behind the seccomp filter Landlock is never consulted, so this applies it alone, in a process of its own.
func TestLandlockAloneConfinesAnotherThread(t *testing.T) {
	const asChild = "SENNIT_TEST_LANDLOCK"
	self, err := os.Executable()
	if err != nil || !hasLandlock() {
		t.Skip("this system lacks a kernel that applies Landlock to all threads")
	}
	if os.Getenv(asChild) == "" {
		child := exec.Command(self, "-test.run", t.Name())
		child.Env = []string{asChild + "=1"}
		if printed, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, printed)
		}
		return
	}
	runtime.LockOSThread()
	applied := make(chan error)
	go func() {
		runtime.LockOSThread()
		applied <- errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), applyLandlock())
	}()
	if err := <-applied; err != nil {
		t.Fatal(err)
	}
	if _, err := os.Open(self); !errors.Is(err, unix.EACCES) {
		t.Fatalf("got %v", err)
	}
	unix.Exit(0) // it can no longer write a coverage profile
}
