package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestShardsAddUpToTheWholeTable(t *testing.T) {
	const table = "city,low,high\nOslo,1,10\nLima,2,NA\nPune,3,30\nKyiv,6,50\n"
	type totals struct{ count, sum, squares float64 }
	want := map[string]totals{"1 low": {4, 12, 50}, "2 high": {3, 90, 3500}}

	sennit, path := buildCommand(t), filepath.Join(t.TempDir(), "table.csv")
	t.Chdir(filepath.Join(root, "examples/spark"))
	if err := os.WriteFile(path, []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
	// Small shards cut the header and the rows, and some hold no row at all.
	for _, size := range []int{1, 7, 25, len(table)} {
		var ranges, stderr strings.Builder
		for start := 0; start < len(table); start += size {
			fmt.Fprintln(&ranges, start, start+size)
		}
		cmd := exec.Command(sennit, "shard.lua", path)
		cmd.Stdin, cmd.Stderr = strings.NewReader(ranges.String()), &stderr
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("shards of %d bytes: %v\n%s", size, err, &stderr)
		}
		got := map[string]totals{}
		for line := range bytes.Lines(out) {
			var shard struct {
				Column    int
				Name      string
				Count     float64
				Mean, Std number
			}
			if err := json.Unmarshal(line, &shard); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			key := fmt.Sprint(shard.Column, " ", shard.Name)
			all, mean, std := got[key], float64(shard.Mean), float64(shard.Std)
			if shard.Count > 0 {
				all = totals{all.count + shard.Count, all.sum + shard.Count*mean, all.squares + shard.Count*mean*mean}
			}
			if shard.Count > 1 {
				all.squares += (shard.Count - 1) * std * std
			}
			got[key] = all
		}
		for key, w := range want {
			g := got[key]
			near := math.Abs(g.sum-w.sum) < 1e-9 && math.Abs(g.squares-w.squares) < 1e-9
			if len(got) != len(want) || g.count != w.count || !near {
				t.Errorf("shards of %d bytes: got %v, want %v", size, got, want)
			}
		}
	}
}

// number is a float in a JSON string, which may be "nan".
type number float64

func (n *number) UnmarshalText(text []byte) error {
	_, err := fmt.Sscan(string(text), (*float64)(n))
	return err
}
