package main

import (
	"os"
	"strconv"
	"time"

	"github.com/sennit/sennit/internal/sys/textutil"
)

// fixedZone is a name and the hours and minutes west of Greenwich. See TZ in
// https://pubs.opengroup.org/onlinepubs/9799919799/basedefs/V1_chap08.html.
var fixedZone = textutil.LazyRegexp(`^([A-Za-z]{3,})([+-]?)([01]?\d|2[0-3])(?::([0-5]\d))?$`)

// adoptFixedZone obeys a TZ such as CST-8, as C and Node do. Go would take it for UTC.
func adoptFixedZone() {
	zone := os.Getenv("TZ")
	if zone == "" {
		return
	}
	if parts := fixedZone().FindStringSubmatch(zone); parts != nil {
		hours, _ := strconv.Atoi(parts[2] + parts[3])
		minutes, _ := strconv.Atoi(parts[2] + parts[4]) // it is 0 if there are none
		time.Local = time.FixedZone(parts[1], -(hours*60+minutes)*60)
	}
}
