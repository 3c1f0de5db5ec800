package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

const summaryMiB = 96

func wideSummary(b *bench) error {
	peer, peerErr := b.peer("column_means")
	table, tableErr := b.peer("vectors.txt")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, tableErr); err != nil {
		return err
	}
	const name, against = "`summarize` on 100 columns", "C++, fast_float"
	best, err := race(b.rounds,
		printing("Sennit", sennit, b.script("summarize_columns.lua"), table), printing(against, peer, "fast_float", table))
	if err != nil {
		return err
	}
	b.rows = append(b.rows, summaryRows(name, against, best[0], best[1], 0.5)...)
	return nil
}

func narrowSummary(b *bench) error {
	duckdb, peerErr := b.peer("data/bin/duckdb")
	table, tableErr := b.peer("narrow.csv")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, tableErr); err != nil {
		return err
	}
	const against = "DuckDB, group by"
	query := "select sum(n) || ' ' || sum(total) from (select count(*) n, sum(b) total from read_csv('" +
		strings.ReplaceAll(table, "'", "''") + "') group by word)"
	best, err := race(b.rounds,
		printing("summarize", sennit, b.script("summarize_groups.lua"), table),
		statsTotal(sennit, table),
		printing(against, duckdb, "-noheader", "-list", "-c", query))
	if err != nil {
		return err
	}
	b.rows = append(b.rows, summaryRows("`summarize` in 1,000 groups", against, best[0], best[2], 1)...)
	b.rows = append(b.rows, summaryRows("`sennit stats` on six columns", against, best[1], best[2], 1)...)
	return nil
}

// statsTotal answers as summarize_groups.lua does, from the JSON of sennit stats.
func statsTotal(sennit, table string) contender {
	return contender{"stats", func() (sample, error) {
		s, err := printing("stats", sennit, "stats", "--json", table).run()
		if err != nil {
			return s, err
		}
		var report struct {
			Rows    int
			Columns [3]struct{ Mean float64 }
		}
		err = json.Unmarshal([]byte(s.answer), &report)
		s.answer = fmt.Sprintf("%d %.0f", report.Rows, report.Columns[2].Mean*float64(report.Rows))
		return s, err
	}}
}

func summaryRows(name, against string, ours, theirs sample, ratio float64) []row {
	return []row{
		timeRow(name, against, ours.wall, theirs.wall, atMost(ratio)),
		timeRow(name+", CPU time", against, ours.cpu, theirs.cpu, goal{}),
		memoryRow(name+", peak memory", against, ours.peak, theirs.peak, summaryMiB),
	}
}
