//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"runtime"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// The filter runs in an interpreter here, so no system call is made.
func TestTheFilterChecksEachArgumentAgainstItsOwnRule(t *testing.T) {
	const pid, denied = 5000, unix.SECCOMP_RET_ERRNO | int(unix.EPERM)
	var program []bpf.Instruction
	for _, step := range compile(allowList(pid)) {
		program = append(program, bpf.RawInstruction{Op: step.Code, Jt: step.Jt, Jf: step.Jf, K: step.K}.Disassemble())
	}
	filter, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(want int, architecture, call, first, second uint32) {
		t.Helper()
		data := make([]byte, 64)
		for offset, word := range map[int]uint32{
			callOffset: call, architectureOffset: architecture, argumentsOffset: first, argumentsOffset + argumentSize: second,
		} {
			binary.BigEndian.PutUint32(data[offset:], word) // the interpreter reads in network order
		}
		if got, err := filter.Run(data); got != want || err != nil {
			t.Errorf("call %d with %d and %d: got %#x, %v", call, first, second, got, err)
		}
	}
	own := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	expect(unix.SECCOMP_RET_ALLOW, own, unix.SYS_READ, 0, 0)
	expect(unix.SECCOMP_RET_ALLOW, own, unix.SYS_TGKILL, pid, 0)
	expect(unix.SECCOMP_RET_ALLOW, own, unix.SYS_CLONE, unix.CLONE_THREAD|unix.CLONE_VM, 0)
	expect(unix.SECCOMP_RET_ALLOW, own, unix.SYS_FCNTL, 0, unix.F_GETFL)
	expect(unix.SECCOMP_RET_ERRNO|int(unix.ENOSYS), own, unix.SYS_CLONE3, 0, 0)
	expect(denied, unix.AUDIT_ARCH_I386, unix.SYS_READ, 0, 0)
	expect(denied, own, unix.SYS_OPENAT, 0, 0)
	expect(denied, own, unix.SYS_CLONE, unix.CLONE_THREAD|unix.CLONE_NEWUSER, 0)
	expect(denied, own, unix.SYS_FCNTL, 0, unix.F_SETOWN)
	// An argument that fails its check must not then be taken for the number of another call.
	for number := range uint32(500) {
		for _, call := range []uint32{unix.SYS_CLONE, unix.SYS_TGKILL, unix.SYS_PRCTL} {
			expect(denied, own, call, number, unix.F_GETFL)
		}
	}
}
