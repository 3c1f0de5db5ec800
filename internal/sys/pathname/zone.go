package pathname

import (
	"cmp"
	"time"
)

// LocalZone returns the name of time.Local, or the path of its file. Go calls the system's own zone "Local", so that
// one is asked of the system. On Windows the answer is a name such as "Romance Standard Time".
func LocalZone() string {
	name := time.Local.String()
	if name == "Local" {
		return cmp.Or(systemZone(), name)
	}
	return name
}
