package stdlib

import (
	"os"
	"testing"
	"time"
)

func TestSummerTimeAgainstLua(t *testing.T) {
	const name = "America/New_York"
	zone, err := time.LoadLocation(name)
	if _, missing := os.Stat("/usr/share/zoneinfo/" + name); err != nil || missing != nil {
		t.Skip("the system has no time zone data")
	}
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = zone
	compareWithLua(t, `local s = ""
	for month = 1, 12 do for _, summer in ipairs{true, false, "absent"} do
		local fields = {year = 2021, month = month, day = 20, isdst = summer}
		if summer == "absent" then fields.isdst = nil end
		local at = os.time(fields)
		s = s .. os.date("%c %Z %z ", at) .. tostring(os.date("*t", at).isdst)
		fields.month, fields.day, fields.hour = 3, 14, 2 -- which the clocks jumped over
		s = s .. os.time(fields)
	end end return s`, "TZ="+name)
}
