package main

import (
	"fmt"
	"path/filepath"
	"strconv"
)

var outputJobs = []job{
	printJob("`print` and `console.log` to a file", "print"),
	printJob("`io.write` and `process.stdout.write` to a file", "write"),
}

func printJob(title, way string) job {
	return job{title: title, peer: "lua5.1", goals: [2]float64{1.5, 3}, small: 1e3, large: 2e6,
		prepare: func(b *bench, sennit string, size int) (trial, error) {
			lua, err := installed("lua5.1")
			target, count := filepath.Join(b.scratch, "printed.txt"), strconv.Itoa(size)
			return trial{input: fmt.Sprintf("%d lines", size), sides: []contender{
				writing("Lua", target, sennit, b.script("print_lines.lua"), way, count),
				writing("JavaScript", target, sennit, b.script("print_lines.js"), way, count),
				writing("lua5.1", target, lua, b.script("print_lines.lua"), way, count),
			}}, err
		}}
}
