package worker

import (
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

func executable() (string, error)           { return os.Executable() }
func adoptFile(descriptor uintptr) *os.File { return os.NewFile(descriptor, "host") }
func identify(fs.FileInfo) fileIdentity     { return fileIdentity{} }

// residentBytes is not needed on Windows, where the job object limits the worker's memory.
func residentBytes(int) int64 { return 0 }

// newPipe returns the two ends of a one-way channel.
func newPipe(toChild bool) (ours, theirs *os.File, err error) {
	reader, writer, err := os.Pipe()
	if toChild {
		return writer, reader, err
	}
	return reader, writer, err
}

// passFiles returns the handles, which are the same in the child.
func passFiles(command *exec.Cmd, files []*os.File, _ bool) (string, error) {
	command.SysProcAttr = new(syscall.SysProcAttr)
	numbers := make([]string, len(files))
	for i, file := range files {
		handle := syscall.Handle(file.Fd())
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return "", err
		}
		command.SysProcAttr.AdditionalInheritedHandles = append(command.SysProcAttr.AdditionalInheritedHandles, handle)
		numbers[i] = strconv.FormatUint(uint64(handle), 10)
	}
	return strings.Join(numbers, ","), nil
}

// startConfined puts the child in a job, which caps its memory and ends it with the host.
// The child runs no script until it is told to, so it is safe to do that after the start.
func startConfined(command *exec.Cmd, l Limits) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	info.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	if l.Memory > 0 {
		info.BasicLimitInformation.LimitFlags |= windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
		info.ProcessMemoryLimit = uintptr(l.ceiling())
	}
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		var joinErr error
		if err = command.Process.WithHandle(func(handle uintptr) {
			joinErr = windows.AssignProcessToJobObject(job,
				windows.Handle(handle))
		}); err == nil {
			err = joinErr
		}
		if err != nil {
			_, _ = command.Process.Kill(), command.Wait()
		}
	}
	if err != nil {
		release()
	}
	return release, err
}
