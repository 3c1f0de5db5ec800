//go:build !unix

package node

// signalNames are the signals that Node has on Windows.
var signalNames = map[int]string{
	1: "SIGHUP", 2: "SIGINT", 3: "SIGQUIT", 4: "SIGILL", 8: "SIGFPE", 9: "SIGKILL", 11: "SIGSEGV", 15: "SIGTERM",
	22: "SIGABRT",
}

func signalName(number int) string { return signalNames[number] }
