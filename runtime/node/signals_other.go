//go:build !unix

package node

// signalNames are the signals with which Node ends a program on Windows.
var signalNames = map[int]string{2: "SIGINT", 3: "SIGQUIT", 9: "SIGKILL", 15: "SIGTERM"}

func signalNumber(name string) int {
	for number, known := range signalNames {
		if known == name {
			return number
		}
	}
	return 0
}

func signalName(number int) string { return signalNames[number] }
