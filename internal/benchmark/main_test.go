package main

import (
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// replay is a contender that gives these samples, and logs its turns.
func replay(name string, turns *string, samples ...sample) contender {
	return contender{name, func() (sample, error) {
		*turns += name
		next := samples[0]
		samples = samples[1:]
		return next, nil
	}}
}

func TestRoundsAlternateAndTheBestCounts(t *testing.T) {
	var turns string
	best := must(race(2,
		replay("a", &turns,
			sample{wall: 5, cpu: 6, peak: memory{bytes: 9}, speeds: []float64{1, 4}},
			sample{wall: 4, cpu: 7, peak: memory{bytes: 8}, speeds: []float64{2, 3}}),
		replay("b", &turns, sample{wall: 1}, sample{wall: 2})))
	want := []sample{{wall: 4, cpu: 7, peak: memory{bytes: 9}, speeds: []float64{2, 4}}, {wall: 1}}
	if turns != "abab" || !reflect.DeepEqual(best, want) {
		t.Errorf("turns %s gave %+v", turns, best)
	}
}

func TestADisagreementInAnyRunFails(t *testing.T) {
	for odd := range 4 {
		var turns string
		samples := make([]sample, 4)
		samples[odd].answer = "wrong"
		err := new(bench).measure(work{"sums", func(*bench) error {
			_, err := race(2, replay("a", &turns, samples[:2]...), replay("b", &turns, samples[2:]...))
			return err
		}})
		if err == nil || !strings.Contains(err.Error(), "disagree") {
			t.Errorf("wrong answer %d: %v", odd, err)
		}
	}
	if _, _, err := readSpeeds("1.5 3:ab\n", 2); err == nil {
		t.Error("a missing case passed")
	}
}

func TestRatiosAndGoals(t *testing.T) {
	r := results{rows: []row{
		timeRow("w", "p", 200*time.Millisecond, 400*time.Millisecond, atMost(0.7)),
		timeRow("w", "p", 2*time.Millisecond, 4*time.Millisecond, atMost(0.25)),
		timeRow("w", "p", 1500*time.Nanosecond, 60*time.Nanosecond, goal{}),
		speedRow("w", "p", 3, 4, atLeast(0.9)),
		speedRow("w", "p", 4, 2, atLeast(2)),
		memoryRow("w", "p", memory{bytes: 65 << 20}, memory{4 << 20, true}, 64),
		memoryRatioRow("w", "p", memory{bytes: 6 << 20}, memory{bytes: 5 << 20}, atMost(1.5)),
		memoryRatioRow("w", "p", memory{bytes: 6 << 20}, memory{5 << 20, true}, atMost(1.5)),
	}}
	want := `| w | p | 200 ms | 400 ms | 0.50 × time | ≤ 0.7, met |
| w | p | 2.0 ms | 4.0 ms | 0.50 × time | ≤ 0.25, **missed** |
| w | p | 1.50 µs | 0.06 µs | 25.00 × time |  |
| w | p | 3.00 GB/s | 4.00 GB/s | 0.75 × speed | ≥ 0.9, **missed** |
| w | p | 4.00 GB/s | 2.00 GB/s | 2.00 × speed | ≥ 2, met |
| w | p | 65.0 MiB | ≤ 4.0 MiB |  | < 64 MiB, **missed** |
| w | p | 6.0 MiB | 5.0 MiB | 1.20 × memory | ≤ 1.5, met |
| w | p | 6.0 MiB | ≤ 5.0 MiB |  |  |
`
	if got := r.markdown("", true); !strings.Contains(got, want) {
		t.Error(got)
	}
	if got := r.markdown("", false); !strings.Contains(got, "| 0.50 × time |\n") || strings.Contains(got, "goal") {
		t.Error(got)
	}
	speeds := []float64{1, 2, 3, 4, 8, 6}
	if mean := operationMean(speeds, 1); math.Abs(mean-4) > 1e-12 {
		t.Errorf("the mean of 2 and 8 is %v", mean)
	}
	if worst := worstCase(speeds, []float64{1, 1, 1, 8, 9, 1}); worst != 3 {
		t.Errorf("the worst case is %d", worst)
	}
}

func TestOnlyTakesANameOrItsFirstWord(t *testing.T) {
	for name, want := range map[string]int{"": len(works), "lua": 5, "lua-records": 1, "lu": 0} {
		if got := len(chosenWorks(name)); got != want {
			t.Errorf("%q chose %d works, want %d", name, got, want)
		}
	}
}

func TestWriteReplacesOnlyTheMarkedPart(t *testing.T) {
	root := t.TempDir()
	page := save(t, filepath.Join(root, "docs", "performance.md"), "a\n"+openMarker+"\nold\n"+closeMarker+"\nz\n")
	if err := writeDocs(root, "new\n",
		[]bar{{"<ours>", time.Second, true}, {"theirs", 5 * time.Second, false}}); err != nil {
		t.Fatal(err)
	}
	if got := string(must(os.ReadFile(page))); got != "a\n"+openMarker+"\n\nnew\n\n"+closeMarker+"\nz\n" {
		t.Errorf("the page is %q", got)
	}
	var svg struct {
		Bars []struct {
			Width int `xml:"width,attr"`
		} `xml:"g>rect"`
	}
	err := xml.Unmarshal(must(os.ReadFile(filepath.Join(root, "docs", "performance.svg"))), &svg)
	if err != nil || len(svg.Bars) != 2 || svg.Bars[0].Width == 0 || 5*svg.Bars[0].Width != svg.Bars[1].Width {
		t.Errorf("the chart has %+v, %v", svg, err)
	}
	save(t, page, openMarker+"\nprose\n")
	if err := writeDocs(root, "new\n", nil); err == nil || string(must(os.ReadFile(page))) != openMarker+"\nprose\n" {
		t.Errorf("a page with one marker gave %v", err)
	}
}

func TestEveryWorkRunsOrSaysWhatItLacks(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "text", "mixed.utf8.txt"), "\uFEFFcafé 火星 🚀\n")
	save(t, filepath.Join(dir, "growth", "echo.lua"), "-- 7\nprint(arg[1])")
	save(t, filepath.Join(dir, "programs", "one.lua"), "print(1)")
	b := bench{root: must(moduleRoot()), testdata: dir, scratch: t.TempDir(), corpus: dir, rounds: 1, convertBytes: 100,
		shortLines: 160, records: 10, constants: 10, calls: 200, jobSize: 10}
	for _, w := range works {
		before := len(b.rows) + len(b.jobRows) + len(b.notes)
		if err := b.measure(w); err != nil || len(b.rows)+len(b.jobRows)+len(b.notes) == before {
			t.Errorf("%s gave no row and no note: %v", w.name, err)
		}
	}
	for _, want := range []string{"| UTF-16 to UTF-8, portable |", "Skipped means: no `column_means`", "Skipped floats:",
		"`echo.lua` at 7", "| a call of Lua with no arguments in a worker, CPU time |"} {
		if table := b.markdown("", true); !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}

	table := save(t, filepath.Join(dir, "table.txt"), "a 1 2\nb 2 4\nc 4.5 6\n")
	for script, want := range map[string]string{"column_means.lua": "3 2.500000000", "column_means.js": "3 2.500000000",
		"count_lines.lua": "3"} {
		if got := must(printing(script, must(b.sennit()), b.script(script), table).run()).answer; got != want {
			t.Errorf("%s printed %q, want %q", script, got, want)
		}
	}
	numbers := save(t, filepath.Join(dir, "numbers.txt"), "0\n1\n")
	if got := must(selfTimed("parse", 1, must(b.kernels("purego")), "-kernel", "parse",
		numbers).run()).answer; got != "2:3ff0000000000000 " {
		t.Errorf("parsing gave %q", got)
	}
}

func TestALibraryIsComparedOrSaidToBeAbsent(t *testing.T) {
	if _, err := installed("lua5.1"); err != nil {
		t.Skip(err)
	}
	b := bench{root: must(moduleRoot()), scratch: t.TempDir(), peers: t.TempDir(), rounds: 1}
	library := save(t, filepath.Join(b.peers, "lua", "markdown.lua"), "return string.upper")
	if err := luaLibraries(&b); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"| markdown, ", "| those 1 Lua libraries", "Skipped the library uri: no `lua/uri.lua`"} {
		if table := b.markdown("", true); !strings.Contains(table, want) {
			t.Errorf("no %q in\n%s", want, table)
		}
	}
	save(t, library, "return function() return arg[-1] end") // the interpreter's own name
	if err := luaLibraries(&b); err == nil || !strings.Contains(err.Error(), "markdown: the answers disagree") {
		t.Errorf("different outputs gave %v", err)
	}
}
