package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

var jsonJobs = []job{
	jsonJob("JSON Lines", "lines", [2]float64{1, 2}),
	jsonJob("a document through `json.decode` and `encode`", "module", [2]float64{1.2, 2.5}),
	jsonJob("the same, with `JSON.parse` and `stringify`", "global", [2]float64{1.2, 2.5}),
}

func jsonJob(title, way string, goals [2]float64) job {
	return job{title: title, peer: "Node", goals: goals, small: 1e5, large: 22e6,
		prepare: func(b *bench, sennit string, size int) (trial, error) {
			node, err := installed("node")
			if err != nil {
				return trial{}, err
			}
			events, path := jsonEvents(size), filepath.Join(b.scratch, "events.json")
			text := bytes.Join(events, []byte("\n"))
			if way != "lines" {
				text = fmt.Appendf(nil, "[%s]", bytes.Join(events, []byte(",")))
			}
			peer := filepath.Join(b.root, "internal", "benchmark", "peers", "json_events.cjs")
			return trial{input: fmt.Sprintf("%g MB", float64(size)/1e6), sides: []contender{
				printing("Lua", sennit, b.script("json_events.lua"), way, path),
				printing("JavaScript", sennit, b.script("json_events.js"), way, path),
				printing("Node", node, peer, way, path),
			}}, os.WriteFile(path, text, 0o600)
		}}
}

// jsonEvents makes about size bytes of records, which are nested and do not all have the same keys.
func jsonEvents(size int) (events [][]byte) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for id := 0; size > 0; id++ {
		event := map[string]any{
			"id": id, "kind": pick("view", "click", "purchase"), "ok": random.IntN(10) > 0,
			"time":  fmt.Sprintf("2024-03-%02dT%02d:%02d:00Z", 1+random.IntN(28), random.IntN(24), random.IntN(60)),
			"price": float64(random.IntN(1e5)) / 100,
			"tags":  []string{pick("new", "sale"), pick("web", "app"), "eu"}[:random.IntN(4)],
			"user": map[string]any{
				"name": fmt.Sprint("user", random.IntN(1e5)), "city": pick("Oslo", "Lima", "Perth", "Zürich", "東京"),
			},
		}
		if random.IntN(4) == 0 {
			event["note"] = pick("left at the door, as the customer had asked", "said \"thanks\"\nand left")
		}
		text, _ := json.Marshal(event) // it takes any plain data
		events, size = append(events, text), size-len(text)-1
	}
	return events
}
