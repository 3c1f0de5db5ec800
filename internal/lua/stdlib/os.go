package stdlib

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/lua/interp"
)

// The os library: https://www.lua.org/manual/5.1/manual.html#5.8
//
// OpenIO installs the functions that touch files and commands, since they share its working folder and its buffers.

// openOS gives an untrusted script only the clock and the calendar.
func (o *Options) openOS(L *lua.LState) {
	l := newLibrary(L, lua.OsLibName, 12)
	l.set("clock", clock)
	l.set("date", o.date)
	l.set("difftime", difftime)
	l.set("time", timestamp)
	if o.Trusted || o.Env != nil {
		l.set("getenv", o.getenv)
	}
	if o.Trusted {
		l.set("setenv", setenv)
		l.set("setlocale", setlocale)
	}
}

// setenv is not Lua's, but scripts that were written for gopher-lua use it.
func setenv(L *lua.LState) int { return pushOutcome(L, os.Setenv(Text(L, 1), Text(L, 2))) }

var localeCategories = []string{"all", "collate", "ctype", "monetary", "numeric", "time"}

// setlocale answers as a system that has only the C locale. The stock one always gives false.
func setlocale(L *lua.LState) int {
	locale, category := TextOr(L, 1, "C"), TextOr(L, 2, "all")
	if !slices.Contains(localeCategories, category) {
		Refuse(L, 2, "invalid option '"+category+"'")
	}
	if locale == "C" || locale == "POSIX" || locale == "" {
		interp.PushString(L, "C")
	} else {
		L.Push(lua.LNil)
	}
	return 1
}

// timestamp is os.time. The stock one reads a missing field as -1, and ignores isdst and fields that come from a
// metatable.
func timestamp(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return pushNumber(L, float64(time.Now().Unix()))
	}
	table := Table(L, 1)
	const required = -1
	field := func(name string, fallback int) int {
		if number, ok := AsNumber(interp.Index(L, table, lua.LString(name))); ok {
			return int(max(math.MinInt, min(math.MaxInt, truncate(number))))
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
	isDST := interp.Index(L, table, lua.LString("isdst"))
	if isDST != lua.LNil {
		offset = nearestOffset(moment, lua.LVAsBool(isDST))
	}
	// A local time that a clock change has skipped counts as after the change, as in C. Go may put it before.
	read := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.FixedZone("", offset))
	if isDST == lua.LNil && read.Before(moment) {
		read = moment
	}
	return pushNumber(L, float64(read.Unix()))
}

// nearestOffset returns the zone's offset in the nearest period that is daylight saving time, or that is not, as isDST
// asks. It searches a year in each direction, and otherwise gives the offset at moment.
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
	seconds := wideInteger(L, 1)
	if L.Get(2) != lua.LNil {
		seconds -= wideInteger(L, 2)
	}
	return pushNumber(L, float64(seconds))
}

// date is os.date with every conversion of C's strftime in the C locale. The stock one lacks many, and spells others
// differently:
// https://github.com/yuin/gopher-lua/pull/465
// https://github.com/yuin/gopher-lua/pull/534
func (o *Options) date(L *lua.LState) int {
	format, universal := strings.CutPrefix(TextOr(L, 1, "%c"), "!")
	seconds := time.Now().Unix()
	if L.Get(2) != lua.LNil {
		seconds = wideInteger(L, 2)
	}
	if seconds > 1<<56 || seconds < -1<<56 { // the year would not fit C's int
		L.Push(lua.LNil)
		return 1
	}
	moment := time.Unix(seconds, 0)
	if universal {
		moment = moment.In(greenwich)
	}
	if format == "*t" {
		L.Push(dateTable(L, moment))
		return 1
	}
	var text []byte
	for i := 0; i < len(format); i++ {
		if format[i] == '%' && i+1 < len(format) {
			poll(L)
			i++
			text = appendConversion(text, format[i], moment)
		} else {
			text = append(text, format[i])
		}
		o.checkSize(L, "os.date", len(text))
	}
	return pushString(L, string(text))
}

var greenwich = time.FixedZone("GMT", 0)

// dateTable is the result of os.date("*t"). The stock one gives 0 as the day of the year:
// https://github.com/yuin/gopher-lua/pull/244
func dateTable(L *lua.LState, t time.Time) *lua.LTable {
	table := interp.NewTable(L, 0, 9)
	set := func(name string, number int) { interp.SetField(L, table, name, lua.LNumber(number)) }
	set("year", t.Year())
	set("month", int(t.Month()))
	set("day", t.Day())
	set("hour", t.Hour())
	set("min", t.Minute())
	set("sec", t.Second())
	set("wday", int(t.Weekday())+1)
	set("yday", t.YearDay())
	interp.SetField(L, table, "isdst", lua.LBool(t.IsDST()))
	return table
}

// timeFormats has the conversions that Go's time package can write.
var timeFormats = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02",
	'D': "01/02/06", 'e': "_2", 'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03",
	'j': "002", 'm': "01", 'M': "04", 'n': "\n", 'p': "PM", 'P': "pm", 'r': "03:04:05 PM",
	'R': "15:04", 'S': "05", 't': "\t", 'T': time.TimeOnly, 'x': "01/02/06",
	'X': time.TimeOnly, 'y': "06", 'z': "-0700", 'Z': "MST", '%': "%",
}

func appendConversion(text []byte, letter byte, t time.Time) []byte {
	if format, ok := timeFormats[letter]; ok {
		return t.AppendFormat(text, format)
	}
	weekYear, week := t.ISOWeek()
	sinceSunday := int(t.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	switch letter {
	case 'C':
		return fmt.Appendf(text, "%02d", t.Year()/100)
	case 'g':
		return fmt.Appendf(text, "%02d", weekYear%100)
	case 'G':
		return fmt.Append(text, weekYear)
	case 'k':
		return fmt.Appendf(text, "%2d", t.Hour())
	case 'l':
		return fmt.Appendf(text, "%2d", (t.Hour()+11)%12+1)
	case 's':
		return fmt.Append(text, t.Unix())
	case 'u':
		return fmt.Append(text, sinceMonday+1)
	case 'U':
		return fmt.Appendf(text, "%02d", (t.YearDay()+6-sinceSunday)/7)
	case 'V':
		return fmt.Appendf(text, "%02d", week)
	case 'w':
		return fmt.Append(text, sinceSunday)
	case 'W':
		return fmt.Appendf(text, "%02d", (t.YearDay()+6-sinceMonday)/7)
	case 'Y':
		return fmt.Append(text, t.Year())
	}
	return append(text, '%', letter)
}

// getenv looks in Options.Env first. Only a trusted script sees the process's environment behind that.
func (o *Options) getenv(L *lua.LState) int {
	value, ok := o.Env[Text(L, 1)]
	if !ok && o.Trusted {
		value, ok = os.LookupEnv(Text(L, 1))
	}
	if ok {
		interp.PushString(L, value)
	} else {
		L.Push(lua.LNil)
	}
	return 1
}

// remove is os.remove. Like rename, it follows the VM's working folder, and fails with C's wording and errno.
func (l *IO) remove(L *lua.LState) int {
	path := Text(L, 1)
	return pushOutcomeFor(L, path+": ", os.Remove(l.folder.Resolve(path)))
}

func (l *IO) rename(L *lua.LState) int {
	path := Text(L, 1)
	from, to := l.folder.Resolve(path), l.folder.Resolve(Text(L, 2))
	err := files.Access{All: true, POSIX: true}.Rename(cmp.Or(L.Context(), context.Background()), from, to, true)
	poll(L)
	return pushOutcomeFor(L, path+": ", err)
}

// tmpname leaves the empty file in place, as Lua does, so that nobody else can take the name.
func tmpname(L *lua.LState) int {
	created, err := os.CreateTemp("", "lua_")
	if err != nil || created.Close() != nil {
		Raise(L, "unable to generate a unique filename")
	}
	return pushString(L, created.Name())
}
