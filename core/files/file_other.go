//go:build !unix && !windows

package files

import (
	"errors"
	"time"
)

const noFollowFlag = 0

func setTimes(uintptr, time.Time, time.Time) error { return errors.ErrUnsupported }
