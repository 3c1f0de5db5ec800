package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// peakMemory returns a child's peak resident size. Linux starts that count from
// the parent's own peak, so a figure no greater than ours is only a bound.
func peakMemory(state *os.ProcessState) memory {
	childKiB := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // It is an int32 on 32-bit systems.
	var ownKiB int64
	_, err := fmt.Sscan(procField("/proc/self/status", "VmHWM"), &ownKiB)
	return memory{bytes: childKiB << 10, atMost: err != nil || childKiB <= ownKiB}
}

func processorName() string { return procField("/proc/cpuinfo", "model name") }

func procField(path, name string) string {
	data, _ := os.ReadFile(path) // an unreadable file has no fields
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
