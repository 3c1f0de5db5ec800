package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sennit/sennit/internal/sys/pathname"
)

// zoneVariable in a child's environment describes the host's time zone. Passing TZ on would not do,
// since a host may have assigned time.Local.
const zoneVariable = "SENNIT_WORKER_ZONE"

// zoneFormat is the zone's name, or nothing if its offset never changes, then today's abbreviation and offset.
const zoneFormat = "%q %q %d"

func describeZone() string {
	now, name := time.Now(), time.Local.String()
	if path := pathname.LocalZone(); filepath.IsAbs(path) {
		name = path // Intl takes the zone's name from it, and a sandboxed child cannot follow the system's link
	}
	if start, end := now.ZoneBounds(); start.IsZero() && end.IsZero() {
		name = ""
	}
	abbreviation, offset := now.Zone()
	return fmt.Sprintf(zoneFormat, name, abbreviation, offset)
}

// adoptZone gives a child its host's time zone. It reads the zone's file at once, which a sandbox would forbid later.
func adoptZone() {
	var name, abbreviation string
	var offset int
	_, err := fmt.Sscanf(os.Getenv(zoneVariable), zoneFormat, &name, &abbreviation, &offset)
	_ = os.Unsetenv(zoneVariable) // the name is valid
	if err == nil {
		zone, err := loadZone(name)
		if name == "" || err != nil {
			zone = time.FixedZone(abbreviation, offset)
		}
		time.Local = zone
	}
	_, _ = time.Now().Zone() // the system's own zone is loaded on first use
}

// loadZone takes a path too, as TZ does.
func loadZone(name string) (*time.Location, error) {
	if !filepath.IsAbs(name) {
		return time.LoadLocation(name)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return time.LoadLocationFromTZData(name, data)
}
