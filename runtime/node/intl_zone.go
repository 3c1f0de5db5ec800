package node

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // Windows, small containers and a sandboxed worker have no files of zones.

	"github.com/sennit/sennit/internal/sys/pathname"
)

// timeZone is what CLDR knows about a zone. Its offsets come from package time.
type timeZone struct {
	// id is CLDR's name for the zone, and IANA is the newer one, if there is one.
	id      string
	IANA    string
	Aliases []string
	Country string
	// Primary is true if the zone is named after its country.
	Primary bool
	Spans   []metazoneSpan
	// location reads the zone's rules on first use.
	location func() (*time.Location, error)
}

// metazoneSpan is a time in which a zone shares its names with others, as Paris has those of Europe_Central.
type metazoneSpan struct {
	Name     string
	From, To int64
	// Offsets, if given, are the two that the names for standard and daylight time mean, in seconds.
	Offsets []int
}

// zoneTable is the table that cldr/dates.cjs writes.
type zoneTable struct {
	Zones map[string]*timeZone
	// Golden has the zone that stands for a metazone in a region, under a key such as "Europe_Central/NL".
	Golden map[string]string
	// Windows has the zone for each of that system's names.
	Windows map[string]string
	// byName has the zones under all their names, in lower case.
	byName map[string]*timeZone
}

var timeZones = sync.OnceValue(func() *zoneTable {
	table := readCLDR[*zoneTable]("dates", "time_zones")
	table.byName = map[string]*timeZone{}
	for id, zone := range table.Zones {
		zone.id = id
		zone.location = sync.OnceValues(func() (*time.Location, error) { return time.LoadLocation(cmp.Or(zone.IANA, id)) })
		for _, name := range append(zone.Aliases, id) {
			table.byName[strings.ToLower(name)] = zone
		}
	}
	// V8 takes these for UTC, though not the other names of Etc/GMT.
	for _, name := range []string{"gmt", "gmt0", "gmt+0", "gmt-0", "etc/gmt"} {
		table.byName[name] = table.Zones["Etc/UTC"]
	}
	return table
})

// zoneNamed returns nil for a name that is not known.
func zoneNamed(name string) *timeZone { return timeZones().byName[strings.ToLower(name)] }

// localZone returns the zone of time.Local. That has no id if the system does not name it, or if the name belongs
// to other rules, as when a container's file was replaced by its host's.
func localZone() *timeZone {
	name := pathname.LocalZone()
	names := []string{timeZones().Windows[name]}
	for rest, more := filepath.ToSlash(name), true; more; _, rest, more = strings.Cut(rest, "/") {
		names = append(names, rest)
	}
	now := time.Now()
	if start, end := now.ZoneBounds(); start.IsZero() && end.IsZero() {
		names = append(names, "UTC", fmt.Sprintf("Etc/GMT%+d", -offsetOf(now)/3600))
	}
	for _, name := range names {
		if zone := zoneNamed(name); zone != nil && zone.agreesAt(now) && zone.agreesAt(now.AddDate(0, 6, 0)) {
			return zone
		}
	}
	return &timeZone{}
}

// agreesAt reports whether the zone has the offset of the moment's own location.
func (z *timeZone) agreesAt(moment time.Time) bool {
	location, err := z.location()
	return err == nil && offsetOf(moment.In(location)) == offsetOf(moment)
}

func offsetOf(moment time.Time) int {
	_, seconds := moment.Zone()
	return seconds
}
