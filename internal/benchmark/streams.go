package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
)

// nodeStreams runs the same chores in Node and in Sennit, on a log of 100 MB.
func nodeStreams(b *bench) error {
	node, peerErr := installed("node")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	// The block is far longer than gzip's window, so repeating it does not help the compression.
	block, log := logLines(1e6), filepath.Join(b.scratch, "server.log")
	if err := writeRepeated(log, block, 100); err != nil {
		return err
	}
	script := filepath.Join(b.root, "internal", "benchmark", "peers", "streams.cjs")
	for _, job := range []struct {
		name, title string
		goal        float64
	}{
		{"gzip", "gzipping a 100 MB log through streams", 1},
		{"events", "filtering its lines with `readline` and a listener", 3},
		{"loop", "the same with `for await`", 3},
	} {
		best, err := race(b.rounds,
			printing("Sennit", sennit, script, job.name, log), printing("Node", node, script, job.name, log))
		if err != nil {
			return err
		}
		b.rows = append(b.rows, timeRow(job.title+", CPU time", "Node", best[0].cpu, best[1].cpu, atMost(job.goal)))
	}
	return nil
}

func logLines(size int) (log []byte) {
	random := rand.New(rand.NewPCG(1, 2))
	levels := []string{"INFO", "INFO", "INFO", "INFO", "INFO", "INFO", "INFO", "DEBUG", "WARN", "ERROR"}
	for second := 0; len(log) < size; second++ {
		log = fmt.Appendf(log, "2024-03-05T%02d:%02d:%02d.%03dZ %s [worker-%d] GET /api/v1/orders/%d status=200 ms=%d\n",
			second/3600, second/60%60, second%60, random.IntN(1000), levels[random.IntN(len(levels))], random.IntN(16),
			random.IntN(1e6), random.IntN(900))
	}
	return log
}
