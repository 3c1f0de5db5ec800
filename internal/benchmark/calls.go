package main

import (
	"fmt"
	"time"
)

// calls compares what it costs a Go host to call plugins with hand-written glue on the stock engines.
func calls(b *bench) error {
	embedded, err := b.build("./internal/benchmark/embedded", "")
	if err != nil {
		return err
	}
	const inProcess, inWorker, bare = 0, 1, 2 // the places of the contenders
	for _, language := range []struct {
		name, ending, peer string
		goal               goal
	}{{"Lua", "lua", "glue on gopher-lua", atMost(0.8)}, {"JavaScript", "js", "glue on goja", atMost(2)}} {
		// Each side makes enough calls that starting its processes counts for little.
		measure := func(shape string, count, inWorkers int) ([]sample, error) {
			return race(b.rounds, calling(embedded, "sennit", language.ending, shape, count),
				calling(embedded, "worker", language.ending, shape, inWorkers),
				calling(embedded, "bare", language.ending, shape, count))
		}
		addRow := func(name string, races [][]sample, ours int, g goal) {
			b.rows = append(b.rows, timeRow(name+", CPU time", language.peer, meanCPU(races, ours), meanCPU(races, bare), g))
		}
		var shapes [][]sample
		for _, shape := range []string{"map", "struct", "bytes"} {
			best, err := measure(shape, b.calls, b.calls/30)
			if err != nil {
				return fmt.Errorf("%s, %s: %w", language.name, shape, err)
			}
			addRow(fmt.Sprintf("a record through three %s plugins, as %s", language.name, shape), [][]sample{best},
				inProcess, goal{})
			shapes = append(shapes, best)
		}
		addRow("the geometric mean of those three", shapes, inProcess, language.goal)
		addRow("that mean in workers", shapes, inWorker, goal{})

		best, err := measure("none", b.calls*10, b.calls/10)
		if err != nil {
			return fmt.Errorf("%s, no arguments: %w", language.name, err)
		}
		name := "a call of " + language.name + " with no arguments"
		addRow(name, [][]sample{best}, inProcess, goal{})
		addRow(name+" in a worker", [][]sample{best}, inWorker, goal{})
	}
	return nil
}

// calling is a run of about count records, whose CPU time is given for one. On Unix that includes its workers.
func calling(embedded, glue, language, shape string, count int) contender {
	count = max(count/100, 1) * 100 // The records repeat after a hundred.
	whole := printing(glue, embedded, "-calls", glue, language, shape, fmt.Sprint(count))
	return contender{glue, func() (sample, error) {
		s, err := whole.run()
		s.cpu /= time.Duration(count)
		return s, err
	}}
}
