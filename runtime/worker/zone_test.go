package worker

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/sennit/sennit/runtime/script"
)

// asHostInZone makes the test binary a host that assigns time.Local, which a running test cannot safely do.
const asHostInZone = "SENNIT_TEST_AS_HOST_IN_ZONE"

// printHoursIn prints the hours that workers give for midnight UTC, in January and July.
func printHoursIn(name string) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		zone = time.FixedZone(name, 3*3600)
	}
	time.Local = zone
	hours := func(e script.Engine, source string) any {
		return need(need(script.New(e, script.Config{})).Eval(context.Background(), source))
	}
	fmt.Println(hours(Engine(lua, Limits{}), `os.date("%H ", 0) .. os.date("%H", 181 * 86400)`),
		hours(Engine(js, Limits{Sandbox: true}), `[0, 181].map(day => new Date(day * 864e5).getHours())`))
}

func TestAWorkerHasItsHostsZone(t *testing.T) {
	if _, err := time.LoadLocation("America/New_York"); err != nil {
		t.Skip(err)
	}
	for name, want := range map[string]string{"America/New_York": "19 20 [19 20]\n", "made up": "03 03 [3 3]\n"} {
		host := exec.Command(need(os.Executable()))
		host.Env = append(os.Environ(), asHostInZone+"="+name)
		if got, err := host.CombinedOutput(); string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}
