//go:build unix

package worker

import (
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// newPipe returns the two ends of a one-way channel. It is a pair of sockets, since Linux lets any script
// that may open files open a real pipe again by a name such as /dev/fd/10.
func newPipe(toChild bool) (ours, theirs *os.File, err error) {
	syscall.ForkLock.RLock() // a program that starts now must not inherit the ends
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	// Closing our end interrupts a read only if it is polled. A write fails when the child dies, and polling
	// that end would wake the host each time that the child has read.
	err = syscall.SetNonblock(ends[0], !toChild)
	ours, theirs = os.NewFile(uintptr(ends[0]), "worker"), os.NewFile(uintptr(ends[1]), "host")
	if err != nil {
		closeAll([]*os.File{ours, theirs})
		return nil, nil, err
	}
	return ours, theirs, nil
}

const (
	// firstExtra is the descriptor that the first of exec.Cmd.ExtraFiles becomes.
	firstExtra = 3
	// firstOwn is the lowest descriptor for a child's own files. Shells leave those below it to their users.
	firstOwn = 10
)

// passFiles returns the numbers that the files will have in the child. Descriptors that the host would hand to any
// program, as after "3>log", keep their numbers in a trusted child and are closed in any other.
func passFiles(command *exec.Cmd, files []*os.File, trusted bool) (string, error) {
	byNumber := make([]*os.File, firstOwn)
	assign := func(number int, file *os.File) {
		for len(byNumber) <= number {
			byNumber = append(byNumber, nil) // exec closes the descriptor of a nil file
		}
		byNumber[number] = file
	}
	for _, number := range inheritableDescriptors() {
		if trusted {
			assign(number, borrow(number))
		} else {
			assign(number, nil)
		}
	}
	var numbers []string
	for number := firstOwn; len(numbers) < len(files); number++ {
		if number >= len(byNumber) || byNumber[number] == nil {
			assign(number, files[len(numbers)])
			numbers = append(numbers, strconv.Itoa(number))
		}
	}
	command.ExtraFiles = byNumber[firstExtra:]
	return strings.Join(numbers, ","), nil
}

// inheritableDescriptors lists those past the standard three that stay open across exec.
func inheritableDescriptors() []int {
	entries, _ := os.ReadDir("/dev/fd") // without that folder, no script can name a descriptor either
	var numbers []int
	for _, entry := range entries {
		number, err := strconv.Atoi(entry.Name())
		if err != nil || number < firstExtra {
			continue
		}
		flags, err := unix.FcntlInt(uintptr(number), unix.F_GETFD, 0)
		if err == nil && flags&unix.FD_CLOEXEC == 0 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// borrowed keeps each *os.File alive forever, since collecting one would close a descriptor that is not ours.
var borrowed = struct {
	sync.Mutex
	files map[int]*os.File
}{files: map[int]*os.File{}}

func borrow(number int) *os.File {
	borrowed.Lock()
	defer borrowed.Unlock()
	if borrowed.files[number] == nil {
		borrowed.files[number] = os.NewFile(uintptr(number), "inherited")
	}
	return borrowed.files[number]
}

// adoptFile keeps the file from any program that the script starts, which would hold the pipe open.
func adoptFile(descriptor uintptr) *os.File {
	syscall.CloseOnExec(int(descriptor))
	return os.NewFile(descriptor, "host")
}

func identify(info fs.FileInfo) fileIdentity {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return fileIdentity{uint64(stat.Dev), uint64(stat.Ino)} //nolint:unconvert // their types differ between systems
	}
	return fileIdentity{}
}
