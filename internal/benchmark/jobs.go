package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
)

// job is a chore that Lua, JavaScript and a peer each do on a small and a large input. Its ratios are of CPU time.
type job struct {
	title, peer string
	// goals bound the ratios of Lua and JavaScript on the large input.
	goals [2]float64
	// small and large are amounts in the job's own unit, such as bytes or rows.
	small, large int
	// prepare writes an input of that size to the scratch folder, and says how to run each side on it.
	prepare func(b *bench, sennit string, size int) (trial, error)
}

// trial is a job on one input.
type trial struct {
	// input names the size for the table, such as "20 MB".
	input string
	// sides has Lua, JavaScript and the peer, which must give the same answer. A job of the command alone has the
	// command and the peer.
	sides []contender
	// idle, if set, has the same sides doing all but the work that is timed. Their times are subtracted.
	idle []contender
}

// jobRow is a line of the table of jobs. Each list has a figure for each side, with the peer's last.
type jobRow struct {
	job
	input   string
	samples []sample
	isLarge bool
}

// jobs makes a work of some jobs.
func jobs(list ...job) func(*bench) error {
	return func(b *bench) error {
		sennit, err := b.sennit()
		if err != nil {
			return err
		}
		for _, j := range list {
			for _, size := range []int{j.small, j.large} {
				t, err := j.prepare(b, sennit, cmp.Or(b.jobSize, size))
				if err != nil {
					return err
				}
				samples, err := t.run(b.rounds)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", j.title, t.input, err)
				}
				b.jobRows = append(b.jobRows, jobRow{j, t.input, samples, size == j.large})
			}
		}
		return nil
	}
}

func (t trial) run(rounds int) ([]sample, error) {
	samples, err := race(rounds, t.sides...)
	if err != nil {
		return nil, err
	}
	idle, err := race(rounds, t.idle...)
	for i := range idle {
		samples[i].cpu -= idle[i].cpu
	}
	return samples, err
}

// cells gives the row's work, input, peer, times, ratios, peak memory and verdict.
func (r jobRow) cells() []string {
	cells, peer := []string{r.title, r.input, r.peer, "", "", "", ""}, r.samples[len(r.samples)-1]
	add := func(column int, text string) {
		if cells[column] != "" {
			cells[column] += "; "
		}
		cells[column] += text
	}
	for i, s := range r.samples {
		add(3, showTime(s.cpu))
		if i < len(r.samples)-1 {
			ratio := s.cpu.Seconds() / peer.cpu.Seconds()
			if add(4, fmt.Sprintf("%.2f", ratio)); r.isLarge {
				add(6, atMost(r.goals[i]).judge(ratio))
			}
		}
		if r.isLarge {
			add(5, s.peak.String())
		}
	}
	return cells
}

func jobTable(rows []jobRow, withGoals bool) (table string) {
	lines := [][]string{
		{"job", "input", "peer", "CPU time: Lua; JavaScript; the peer", "ratio", "peak memory", "goal"},
		{"---", "---", "---", "--:", "--:", "--:", "---"},
	}
	for _, row := range rows {
		lines = append(lines, row.cells())
	}
	for _, cells := range lines {
		if !withGoals {
			cells = slices.Delete(cells, len(cells)-1, len(cells))
		}
		for _, cell := range cells {
			table += "| " + cell + " "
		}
		table += "|\n"
	}
	return table
}

// writeLines makes an input of random lines, the same on each run. It holds one at a time: see peakMemory.
func writeLines(path, head string, count int, line func(*rand.Rand) string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	_, _ = out.WriteString(head) // Flush reports the error
	for range count {
		_, _ = out.WriteString(line(random) + "\n")
	}
	return errors.Join(out.Flush(), file.Sync(), file.Close())
}
