package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/tensor/arrayfile"
)

var maskJobs = []job{
	maskJob("steps of k-means, with 8 centers", "kmeans"),
	maskJob("tensor `maximum`, `tanh`, `gt` and `where`", "masks"),
	maskJob("tensor `quantile` along each axis", "quantile"),
}

func maskJob(title, way string) job {
	const columns = 32
	return job{title: title, peer: numPy, goals: [2]float64{1.5, 1.5}, small: 1e3, large: 1e5,
		prepare: func(b *bench, sennit string, rows int) (trial, error) {
			python, err := b.peer("data/bin/python")
			if err != nil {
				return trial{}, err
			}
			path := filepath.Join(b.scratch, "points.npy")
			sides := func(steps int) []contender {
				count := strconv.Itoa(steps)
				return []contender{
					printing("Lua", sennit, b.script("masks.lua"), way, path, count),
					printing("JavaScript", sennit, b.script("masks.js"), way, path, count),
					printing(numPy, python, b.pythonScript("masks.py"), way, path, count),
				}
			}
			steps := min(rows/2, 5e5/rows+5)
			return trial{input: fmt.Sprintf("%d by %d, %d times", rows, columns, steps), sides: sides(steps), idle: sides(0)},
				savePoints(path, rows, columns)
		}}
}

func savePoints(path string, rows, columns int) error {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, rows*columns)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	points, err := tensor.New(floats.Vector{F64: values},
		tensor.Axis{Name: "N", Size: rows}, tensor.Axis{Name: "D", Size: columns})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := (arrayfile.SaveOptions{}).Save(context.Background(), &file, path, points); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o600)
}
