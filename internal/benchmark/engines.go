package main

import (
	"cmp"
	"fmt"
	"math"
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
			ours: milliseconds(best[0].cpu) + ", " + best[0].peak.String(),
			goal: verdict(fmt.Sprintf("< %v, %d MiB", growthTime, growthMiB), met),
		})
	}
	return nil
}

func luaPrograms(b *bench) error {
	lua, peerErr := installed("lua5.1")
	paths, globErr := b.testScripts("programs")
	sennit, err := b.sennit()
	if err := cmp.Or(err, globErr, peerErr); err != nil {
		return err
	}
	var logOurs, logTheirs float64
	for _, path := range paths {
		best, err := race(b.rounds, printing("Sennit", sennit, path), printing("lua5.1", lua, path))
		if err != nil {
			return err
		}
		b.rows = append(b.rows, timeRow("`"+filepath.Base(path)+"`", "lua5.1", best[0].wall, best[1].wall, goal{}))
		logOurs += math.Log(float64(best[0].wall))
		logTheirs += math.Log(float64(best[1].wall))
	}
	mean := func(logs float64) time.Duration { return time.Duration(math.Exp(logs / float64(len(paths)))) }
	name := fmt.Sprintf("those %d Lua programs, geometric mean", len(paths))
	b.rows = append(b.rows, timeRow(name, "lua5.1", mean(logOurs), mean(logTheirs), goal{}))
	return nil
}
