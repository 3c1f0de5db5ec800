package stdlib

import (
	"fmt"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"
)

// date is os.date with every conversion of C's strftime in the C locale. The stock
// one lacks many, spells others differently, and gives 0 as the day of the year.
func (l CoreLimits) date(L *lua.LState) int {
	format, universal := strings.CutPrefix(TextOr(L, 1, "%c"), "!")
	seconds := time.Now().Unix()
	if L.Get(2) != lua.LNil {
		seconds = Int64(L, 2)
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
			Poll(L)
			i++
			text = appendConversion(text, format[i], moment)
		} else {
			text = append(text, format[i])
		}
		l.checkSize(L, "os.date", len(text))
	}
	L.Push(lua.LString(text))
	return 1
}

var greenwich = time.FixedZone("GMT", 0)

func dateTable(L *lua.LState, t time.Time) *lua.LTable {
	table := L.CreateTable(0, 9)
	set := func(name string, number int) { table.RawSetString(name, lua.LNumber(number)) }
	set("year", t.Year())
	set("month", int(t.Month()))
	set("day", t.Day())
	set("hour", t.Hour())
	set("min", t.Minute())
	set("sec", t.Second())
	set("wday", int(t.Weekday())+1)
	set("yday", t.YearDay())
	table.RawSetString("isdst", lua.LBool(t.IsDST()))
	return table
}

var layouts = map[byte]string{
	'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'c': time.ANSIC, 'd': "02",
	'D': "01/02/06", 'e': "_2", 'F': time.DateOnly, 'h': "Jan", 'H': "15", 'I': "03",
	'j': "002", 'm': "01", 'M': "04", 'n': "\n", 'p': "PM", 'P': "pm", 'r': "03:04:05 PM",
	'R': "15:04", 'S': "05", 't': "\t", 'T': time.TimeOnly, 'x': "01/02/06",
	'X': time.TimeOnly, 'y': "06", 'z': "-0700", 'Z': "MST", '%': "%",
}

func appendConversion(text []byte, letter byte, t time.Time) []byte {
	if layout, ok := layouts[letter]; ok {
		return t.AppendFormat(text, layout)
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
