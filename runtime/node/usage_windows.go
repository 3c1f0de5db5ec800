package node

import "golang.org/x/sys/windows"

// cpuTimes returns the process's user and system time, in microseconds.
func cpuTimes() []float64 {
	var created, exited, kernel, user windows.Filetime
	// It fails only for another process.
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user)
	microseconds := func(t windows.Filetime) float64 {
		return float64((uint64(t.HighDateTime)<<32 | uint64(t.LowDateTime)) / 10)
	}
	return []float64{microseconds(user), microseconds(kernel)}
}

func umask() int { return 0 }
