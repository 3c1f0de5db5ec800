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
			path, steps := filepath.Join(b.scratch, "points.npy"), min(rows/2, 5e5/rows+5)
			t, err := b.besidePython(sennit, "masks", way, path, strconv.Itoa(steps))
			if err != nil {
				return trial{}, err
			}
			idle, _ := b.besidePython(sennit, "masks", way, path, "0") // Python has been found
			t.input, t.idle = fmt.Sprintf("%d by %d, %d times", rows, columns, steps), idle.sides
			return t, savePoints(path, rows, columns)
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
