package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
)

var tableJobs = []job{
	{title: "`sennit stats --by` on a CSV file with quoted text", peer: "DuckDB", goals: [2]float64{1}, small: 1e3,
		large: 1e6, prepare: groupOrders},
	{title: "copying that file through `records` and `create_table`", peer: "Python's csv", goals: [2]float64{0.5, 0.7},
		small: 1e3, large: 300e3, prepare: func(b *bench, sennit string, size int) (trial, error) {
			path, writeErr := b.writeOrders(size)
			t, err := b.besidePython(sennit, "copy_table", path, filepath.Join(b.scratch, "copy.csv"))
			t.input = fmt.Sprintf("%d rows", size)
			return t, cmp.Or(err, writeErr)
		}},
}

func (b *bench) writeOrders(rows int) (path string, err error) {
	path = filepath.Join(b.scratch, "orders.csv")
	return path, writeLines(path, "city,note,count,price\n", rows, func(random *rand.Rand) string {
		note := sentence(random, 2) + ", " + sentence(random, 1+random.IntN(4))
		if random.IntN(10) == 0 {
			note += ` ""` + sentence(random, 1) + `""`
		}
		return fmt.Sprintf(`"Town %d, Shire","%s",%d,%d.%02d`, random.IntN(200), note, 1+random.IntN(9),
			random.IntN(500), random.IntN(100))
	})
}

func groupOrders(b *bench, sennit string, size int) (trial, error) {
	path, writeErr := b.writeOrders(size)
	duckdb, err := b.peer("data/bin/duckdb")
	query := "select count(*) || ' ' || sum(n) from (select count(*) n, avg(count), stddev(count), min(count), " +
		"max(count), avg(price), stddev(price), min(price), max(price) from read_csv('" +
		strings.ReplaceAll(path, "'", "''") + "') group by city)"
	ours := contender{"stats", func() (sample, error) {
		s, err := printing("stats", sennit, "stats", "--json", "--by", "city", path).run()
		if err != nil {
			return s, err
		}
		var report struct {
			Rows   int
			Groups []struct{}
		}
		err = json.Unmarshal([]byte(s.answer), &report)
		s.answer = fmt.Sprintf("%d %d", len(report.Groups), report.Rows)
		return s, err
	}}
	return trial{input: fmt.Sprintf("%d rows", size),
		sides: []contender{ours, printing("DuckDB", duckdb, "-noheader", "-list", "-c", query)}}, cmp.Or(err, writeErr)
}
