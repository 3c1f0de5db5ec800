package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/tensor/arrayfile"
)

func tensorJobs() (list []job) {
	for _, bits := range []int{32, 64} {
		list = append(list,
			tensorJob("`exp`", "exp", bits, 2000, 40),
			tensorJob("`softmax` along each axis", "softmax", bits, 2000, 12),
			tensorJob("arithmetic with a tensor, a row and a number", "arithmetic", bits, 2000, 30),
			tensorJob("`sum`, `max` and `std` of rows", "rows", bits, 2000, 40),
			tensorJob("`sum`, `max` and `std` of columns", "columns", bits, 2000, 40),
			tensorJob("`contract`", "contract", bits, 1000, 10))
	}
	return list
}

// tensorJob repeats some work on a square matrix, whose side is the size. A smaller one gets more repeats, so that the
// work outweighs starting and reading, which are subtracted.
func tensorJob(title, work string, bits, large, repeats int) job {
	const small = 200
	return job{title: fmt.Sprintf("tensor %s, %d bits", title, bits), peer: numPy, goals: [2]float64{1, 1},
		small: small, large: large,
		prepare: func(b *bench, sennit string, side int) (trial, error) {
			path, times := filepath.Join(b.scratch, "matrix.npy"), repeats
			if side == small {
				times *= 100
			}
			t, err := b.besidePython(sennit, "tensor_work", path, work, strconv.Itoa(1+times))
			idle, _ := b.besidePython(sennit, "tensor_work", path, work, "1") // it fails only if that has
			t.input, t.idle = fmt.Sprintf("%d by %[1]d, %d times", side, times), idle.sides
			return t, cmp.Or(err, writeMatrix(path, bits, side))
		}}
}

func writeMatrix(path string, bits, side int) error {
	values, random := floats.Make(bits, side*side, side*side), rand.New(rand.NewPCG(1, 2))
	for i := range values.Len() {
		values.Set(i, random.NormFloat64())
	}
	matrix, err := tensor.New(values, tensor.Axis{Name: "N", Size: side}, tensor.Axis{Name: "D", Size: side})
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := arrayfile.Save(context.Background(), &content, path, matrix); err != nil {
		return err
	}
	return writeRepeated(path, content.Bytes(), 1)
}
