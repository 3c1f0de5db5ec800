package main

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"time"
)

type results struct {
	rows    []row
	jobRows []jobRow
	notes   []string
	bars    []bar
}

type row struct{ work, peer, ours, theirs, ratio, goal string }

// goal bounds a ratio from one side. The zero value is no goal.
type goal struct{ least, most float64 }

func atLeast(ratio float64) goal { return goal{least: ratio} }
func atMost(ratio float64) goal  { return goal{most: ratio} }

func (g goal) judge(ratio float64) string {
	switch {
	case g.least > 0:
		return verdict(fmt.Sprintf("≥ %.2g", g.least), ratio >= g.least)
	case g.most > 0:
		return verdict(fmt.Sprintf("≤ %.2g", g.most), ratio <= g.most)
	}
	return ""
}

func verdict(goal string, met bool) string {
	if met {
		return goal + ", met"
	}
	return goal + ", **missed**"
}

func timeRow(work, peer string, ours, theirs time.Duration, g goal) row {
	ratio := ours.Seconds() / theirs.Seconds()
	return row{work, peer, showTime(ours), showTime(theirs), fmt.Sprintf("%.2f × time", ratio), g.judge(ratio)}
}

func speedRow(work, peer string, ours, theirs float64, g goal) row {
	ratio := ours / theirs
	return row{work, peer, fmt.Sprintf("%.2f GB/s", ours), fmt.Sprintf("%.2f GB/s", theirs),
		fmt.Sprintf("%.2f × speed", ratio), g.judge(ratio)}
}

func memoryRow(work, peer string, ours, theirs memory, limitMiB int64) row {
	r := row{work: work, peer: peer, ours: ours.String(), theirs: theirs.String()}
	if ours.bytes > 0 {
		r.goal = verdict(fmt.Sprintf("< %d MiB", limitMiB), ours.bytes < limitMiB<<20)
	}
	return r
}

// memoryRatioRow gives a ratio only if both peaks are known exactly.
func memoryRatioRow(work, peer string, ours, theirs memory, g goal) row {
	r := row{work: work, peer: peer, ours: ours.String(), theirs: theirs.String()}
	if ours.exact() && theirs.exact() {
		ratio := float64(ours.bytes) / float64(theirs.bytes)
		r.ratio, r.goal = fmt.Sprintf("%.2f × memory", ratio), g.judge(ratio)
	}
	return r
}

func (m memory) exact() bool { return m.bytes > 0 && !m.atMost }

func (m memory) String() string {
	if m.bytes == 0 {
		return "not measured"
	}
	size := fmt.Sprintf("%.1f MiB", float64(m.bytes)/(1<<20))
	if m.atMost {
		return "≤ " + size
	}
	return size
}

func showTime(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%.2f µs", d.Seconds()*1e6)
	}
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}

// markdown gives the table. Goals are for whoever runs the benchmark, so the manual's copy has none.
func (r *results) markdown(method string, withGoals bool) string {
	var out strings.Builder
	head := []row{{"work", "peer", "Sennit", "the peer", "ratio", "goal"}, {"---", "---", "--:", "--:", "--:", "---"}}
	for _, row := range append(head, r.rows...) {
		fmt.Fprintf(&out, "| %s | %s | %s | %s | %s |", row.work, row.peer, row.ours, row.theirs, row.ratio)
		if withGoals {
			fmt.Fprintf(&out, " %s |", row.goal)
		}
		out.WriteString("\n")
	}
	if len(r.jobRows) > 0 {
		out.WriteString("\n" + jobTable(r.jobRows, withGoals))
	}
	fmt.Fprintf(&out, "\n%s\nTimes are of the whole process, by the wall clock unless marked. Speeds are in "+
		"bytes of UTF-8, in memory,\nand over several files they are geometric means.\n", method)
	for _, note := range r.notes {
		fmt.Fprintf(&out, "\n%s\n", note)
	}
	return out.String()
}

func hardware() string {
	return fmt.Sprintf("%d cores of %s (%s/%s, %s)",
		runtime.GOMAXPROCS(0), cmp.Or(processorName(), "an unnamed processor"), runtime.GOOS, runtime.GOARCH,
		runtime.Version())
}
