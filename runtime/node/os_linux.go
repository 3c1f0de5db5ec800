package node

import (
	"fmt"
	"os"
	"strings"
)

func init() {
	osFacts["totalmem"] = func() (any, error) { return memoryInfo("MemTotal:") }
	osFacts["freemem"] = func() (any, error) { return memoryInfo("MemAvailable:") }
	osFacts["uptime"] = func() (any, error) {
		var seconds float64
		err := scanAfter("/proc/uptime", "", &seconds)
		return seconds, err
	}
	osFacts["loadavg"] = func() (any, error) {
		var one, five, fifteen float64
		err := scanAfter("/proc/loadavg", "", &one, &five, &fifteen)
		return []any{one, five, fifteen}, err
	}
}

func memoryInfo(label string) (float64, error) {
	var kibibytes float64
	err := scanAfter("/proc/meminfo", label, &kibibytes)
	return kibibytes * 1024, err
}

// scanAfter reads the numbers that follow a label in a file.
func scanAfter(path, label string, numbers ...any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(string(text), label)
	_, err = fmt.Sscan(rest, numbers...)
	return err
}
