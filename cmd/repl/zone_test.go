package main

import "testing"

func TestTZMayBeAFixedOffset(t *testing.T) {
	const source = `console.log(new Date(0).toLocaleTimeString("de"), new Date(0).getHours())`
	for zone, want := range map[string]string{"CST-8": "08:00:00 8\n", "NST3:30": "20:30:00 20\n", "IST-5:30": "05:30:00 5\n"} {
		t.Setenv("TZ", zone)
		check(t, invocation{args: words("--js", "-e", source), stdout: want})
	}
}
