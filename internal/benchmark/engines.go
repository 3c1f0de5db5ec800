package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Each growth script is an everyday idiom that a stock engine makes quadratic, or leaks on.
const (
	growthTime = 2 * time.Second
	growthMiB  = 150
)

func (b *bench) testScripts(folder string) ([]string, error) {
	return filepath.Glob(filepath.Join(b.testdata, folder, "*"))
}

func growth(b *bench) error {
	paths, globErr := b.testScripts("growth")
	sennit, err := b.sennit()
	if err := cmp.Or(err, globErr); err != nil {
		return err
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		size := strings.Fields(string(source))[1] // the first line is a comment that gives it
		best, err := race(b.rounds, printing("Sennit", sennit, path, size))
		if err != nil {
			return err
		}
		met := best[0].cpu < growthTime && best[0].peak.bytes < growthMiB<<20
		b.rows = append(b.rows, row{
			work: fmt.Sprintf("`%s` at %s: CPU time, peak memory", filepath.Base(path), size),
			ours: showTime(best[0].cpu) + ", " + best[0].peak.String(),
			goal: verdict(fmt.Sprintf("< %v, %d MiB", growthTime, growthMiB), met),
		})
	}
	return nil
}
