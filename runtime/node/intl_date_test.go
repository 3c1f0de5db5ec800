package node_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func evalOrError(t *testing.T, e script.Engine, source string) string {
	vm, err := script.New(e, script.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	result, err := vm.Eval(t.Context(), "try { "+source+" } catch (error) { `${error}` }")
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(result)
}

func TestDatesRefuseWhatTheyLackByName(t *testing.T) {
	for arguments, name := range map[string]string{
		`"th"`:                            `locale "th"`,
		`"en-JM"`:                         `locale "en-JM"`,
		`"ja-u-ca-japanese"`:              `"u-ca-japanese"`,
		`"zh-u-nu-hanidec"`:               `"u-nu-hanidec"`,
		`"en", {calendar: "hebrew"}`:      `calendar "hebrew"`,
		`"en", {numberingSystem: "arab"}`: `numberingSystem "arab"`,
		`"de-CH", {era: "short", year: "numeric", month: "numeric", day: "numeric", weekday: "short"}`: `"de-CH"`,
	} {
		for _, call := range []string{"new Date(0).toLocaleDateString", "new Intl.DateTimeFormat"} {
			if got := evalOrError(t, engine, call+"("+arguments+")"); !strings.HasPrefix(got, "RangeError") || !strings.Contains(got, name) {
				t.Errorf("%s(%s) gave %s", call, arguments, got)
			}
		}
	}
}

// A sandboxed worker can open no file, so this also shows that zones work on a system without their files.
func TestDatesKnowTheLocalZoneAndOthersInASandbox(t *testing.T) {
	const wantVariable = "SENNIT_TEST_WANTED_ZONE"
	if want := os.Getenv(wantVariable); want != "" {
		for _, e := range []script.Engine{engine, worker.Engine(engine, worker.Limits{Sandbox: true})} {
			got := evalOrError(t, e, `const short = {timeStyle: "long"}, date = new Date(0);
				[Intl.DateTimeFormat().resolvedOptions().timeZone, date.toLocaleString("en-GB", short),
					date.toLocaleString("en-GB", {...short, timeZone: "asia/tokyo"})].join()`)
			if got != want+",09:00:00 GMT+9" {
				t.Errorf("got %s, want %s and Tokyo's time", got, want)
			}
		}
		return
	}
	if runtime.GOOS == "windows" {
		t.Skip("this system lacks the variable TZ")
	}
	for zone, want := range map[string]string{
		"Europe/Paris": "Europe/Paris,01:00:00 CET", "Asia/Kolkata": "Asia/Calcutta,05:30:00 GMT+5:30",
		"Etc/GMT+3": "Etc/GMT+3,21:00:00 GMT-3", "": "UTC,00:00:00 UTC",
	} {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "TZ="+zone, wantVariable+"="+want)
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("TZ=%s: %v\n%s", zone, err, output)
		}
	}
}
