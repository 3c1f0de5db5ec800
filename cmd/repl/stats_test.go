package main

import (
	"strings"
	"testing"
)

func TestStatsInGroups(t *testing.T) {
	const table = "kind,zip,x\n\x1b[2J,01,1\nb,2,5\n\x1b[2J,01,3\n"
	check(t,
		invocation{args: words("stats", "--by", "kind,zip"), stdin: table, stdout: `-: 3 rows
separator: comma; decimal: point; header: yes; text columns: kind, zip

kind = "\u001b[2J", zip = "01": 2 rows
column  count  missing  mean      std  min  max
x           2        0     2  1.41421    1    3

kind = "b", zip = "2": 1 row
column  count  missing  mean  std  min  max
x           1        0     5    -    5    5
`},
		invocation{args: words("stats", "--by", "size"), stdin: table, stderr: `--by names "size"`, status: 1},
		invocation{args: words("stats", "--encoding", "none"), stdin: table, stderr: "--encoding", status: 2},
	)
}

func TestStatsTakesAnEmptyListOfTextColumns(t *testing.T) {
	cmd := command(t, "stats", "--json", "--label-columns", "")
	cmd.Stdin = strings.NewReader("n\n5\n12E3\n")
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), `"max":12000`) {
		t.Errorf("got %s and %v", out, err)
	}
}

func TestStatsGoesOnAfterARefusal(t *testing.T) {
	cmd := command(t, "stats", "--json", "--header=false", "--by", "1", "--text", "2", "none.csv", "-")
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader("1,2,3\n1,4,5\n"), &stderr
	out, _ := cmd.Output()
	want := `"by":["1"],"groups":[{"key":["1"],"rows":2,"columns":[` +
		`{"name":"3","count":2,"missing":0,"mean":4,"std":1.4142135623730951,"min":3,"max":5}]}]}` + "\n"
	if !strings.HasSuffix(string(out), want) || !strings.Contains(stderr.String(), "none.csv") ||
		cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("got %s, %q and %v", out, stderr.String(), cmd.ProcessState)
	}
}

func TestStatsLeavesOutAFooter(t *testing.T) {
	const table = "year,x\n2020,1\n2020,3\n"
	const report = `-: 2 rows
separator: comma; decimal: point; header: yes; text columns: year

year = "2020": 2 rows
column  count  missing  mean      std  min  max
x           2        0     2  1.41421    1    3
`
	check(t,
		invocation{args: words("stats", "--by", "year"), stdin: table + "Total,4\n", stdout: report, stderr: "--footer to 0"},
		invocation{args: words("stats", "--by", "year", "--footer", "1"), stdin: table + "Mean,2\n", stdout: report},
		invocation{args: words("stats"), stdin: table + "Total,5\n", stderr: "--footer to 1", status: 1},
	)
}
