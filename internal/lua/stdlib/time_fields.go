package stdlib

import (
	"math"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// timestamp is os.time. The stock one takes a missing field for -1, and ignores
// isdst and fields that come from a metatable.
func timestamp(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return pushNumber(L, float64(time.Now().Unix()))
	}
	table := L.CheckTable(1)
	const required = -1
	field := func(name string, fallback int) int {
		if number, ok := AsNumber(L.GetField(table, name)); ok {
			return int(max(math.MinInt, min(math.MaxInt, Truncate(number))))
		}
		if fallback == required {
			Raise(L, "field '%s' missing in date table", name)
		}
		return fallback
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", required), field("month", required), field("year", required)
	moment := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.Local)
	_, offset := moment.Zone()
	isDST := L.GetField(table, "isdst")
	if isDST != lua.LNil {
		offset = nearestOffset(moment, lua.LVAsBool(isDST))
	}
	// A local time that a clock change skipped is placed after the change, as in C. Go may place it before.
	read := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.FixedZone("", offset))
	if isDST == lua.LNil && read.Before(moment) {
		read = moment
	}
	return pushNumber(L, float64(read.Unix()))
}

// nearestOffset is that of the nearest period of summer time, or of standard time.
func nearestOffset(moment time.Time, isDST bool) int {
	_, offset := moment.Zone()
	const month = 30 * 24 * time.Hour
	for distance := time.Duration(0); distance <= 12*month; distance += month {
		for _, probe := range []time.Time{moment.Add(-distance), moment.Add(distance)} {
			if _, wanted := probe.Zone(); probe.IsDST() == isDST {
				return wanted
			}
		}
	}
	return offset
}

func difftime(L *lua.LState) int {
	seconds := Int64(L, 1)
	if L.Get(2) != lua.LNil {
		seconds -= Int64(L, 2)
	}
	return pushNumber(L, float64(seconds))
}
