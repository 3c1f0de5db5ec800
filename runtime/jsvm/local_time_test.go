package jsvm_test

import (
	"math"
	"os"
	"os/exec"
	"path"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// localTimes builds, parses and sets each half hour around the zone's changes in some years.
const localTimes = `(() => {
	const lines = [], pad = n => String(n).padStart(2, "0"), hour = 3600e3;
	for (const year of [1995, 2011, 2024, 2050]) {
		for (let t = Date.UTC(year, 0); t < Date.UTC(year + 1, 0); t += 24 * hour) {
			if (new Date(t).getTimezoneOffset() === new Date(t + 24 * hour).getTimezoneOffset()) continue;
			for (let wall = t - 14 * hour; wall < t + 40 * hour; wall += hour / 2) {
				const w = new Date(wall), iso = w.toISOString().slice(0, 16);
				const [y, m, d, h, min] = [w.getUTCFullYear(), w.getUTCMonth(), w.getUTCDate(), w.getUTCHours(), w.getUTCMinutes()];
				const text = (m + 1) + "/" + d + "/" + y + " " + h + ":" + pad(min);
				lines.push(iso + " " + [
					+new Date(y, m, d, h, min), +new Date(y, m, { valueOf: () => d }, h, min), +new Date(iso), Date.parse(iso + ":00.5"),
					Date.parse(text), Date.parse(text + " (EST)"), Date.parse(text + " EST"), Date.parse(text + " +0100"),
					Date.parse(iso + "-05:00"), Date.parse(iso.slice(0, 10)), Date.parse(new Date(wall).toString()),
					new Date(y, m, d, 12).setHours(h, min), new Date(y, m, d - 9, h, min).setDate(d),
					new Date(y, 6, 1, h, min).setMonth(m, d), new Date(NaN).setFullYear(y, m, d),
					new Date(y - 1, m, d, h, min).setYear(y < 2000 ? y - 1900 : y),
					new Date(wall).setMinutes(70), new Date(wall).setSeconds(1), new Date(wall).setMilliseconds(1),
				]);
			}
		}
	}
	return lines.join("\n");
})()`

// inZone runs a subtest in a process of its own, since the local zone is that of the whole process.
func inZone(t *testing.T, zone string, test func(t *testing.T)) {
	t.Run(path.Base(zone), func(t *testing.T) {
		if _, err := time.LoadLocation(zone); err != nil || runtime.GOOS == "windows" {
			t.Skip("TZ cannot select the zone here")
		}
		if os.Getenv("TZ") == zone {
			test(t)
			return
		}
		again := exec.Command(os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "TZ="+zone)
		if printed, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, printed)
		}
	})
}

func TestASkippedOrRepeatedLocalTimeTakesTheEarlierOffset(t *testing.T) {
	inZone(t, "America/New_York", func(t *testing.T) {
		evaluates(t, start(t, script.Config{}), `new Date(2024, 2, 10, 2, 30).toISOString()`, "2024-03-10T07:30:00.000Z")
		unlimited := start(t, script.Config{MaxBytes: math.MaxInt})
		evaluates(t, unlimited, `new Date(2024, 2, 10, 2, 30).toISOString()`, "2024-03-10T07:30:00.000Z")
	})
	inZone(t, "Europe/Berlin", func(t *testing.T) {
		evaluates(t, start(t, script.Config{}), `new Date("2024-10-27T02:30").toISOString()`, "2024-10-27T00:30:00.000Z")
	})
}

func TestLocalTimesAgreeWithNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || testing.Short() {
		t.Skip("this takes Node, and some time")
	}
	for _, zone := range []string{
		"America/New_York", "Europe/London", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "Atlantic/Azores",
	} {
		inZone(t, zone, func(t *testing.T) {
			printed, err := exec.Command("node", "-p", localTimes).Output()
			got, ourErr := start(t, script.Config{}).Eval(t.Context(), localTimes)
			want := strings.Split(strings.TrimSpace(string(printed)), "\n")
			if err != nil || ourErr != nil || len(want) < 100 {
				t.Fatalf("%v, %v, %d lines", err, ourErr, len(want))
			}
			for i, line := range strings.Split(got.(string), "\n") {
				if line != want[i] {
					t.Fatalf("\n got %s\nwant %s", line, want[i])
				}
			}
		})
	}
}
