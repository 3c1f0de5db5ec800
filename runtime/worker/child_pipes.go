package worker

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// adoptPipes takes the files that the host has passed, and hides the signs of being a worker from scripts.
// It takes on the host's time zone too.
func adoptPipes(marker string) ([]*os.File, error) {
	var passed []*os.File
	for number := range strings.SplitSeq(marker, ",") {
		if descriptor, err := strconv.ParseUint(number, 10, 64); err == nil {
			passed = append(passed, adoptFile(uintptr(descriptor)))
		}
	}
	if len(passed) < realStderr || os.Unsetenv(childMarker) != nil {
		return nil, fmt.Errorf("%s is set, but this is no worker; unset it", childMarker)
	}
	hideOwnSetting()
	adoptZone()
	if len(passed) > realStderr {
		os.Stderr = passed[realStderr] // the runtime's own reports still go to the host
	}
	return passed, nil
}

// hideOwnSetting gives scripts, and the programs that they start, the host's GODEBUG. The runtime has read it by now.
func hideOwnSetting() {
	if hosts, found := strings.CutSuffix(os.Getenv("GODEBUG"), ","+pauseToCollect); found && hosts == "" {
		_ = os.Unsetenv("GODEBUG") // the name is valid
	} else if found {
		_ = os.Setenv("GODEBUG", hosts)
	}
}
