package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
)

const numPy = "NumPy"

func (b *bench) pythonScript(name string) string {
	return filepath.Join(b.root, "internal", "benchmark", "peers", name)
}

func neighbours(b *bench) error {
	python, peerErr := b.peer("data/bin/python")
	table, tableErr := b.peer("vectors.txt")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, tableErr); err != nil {
		return err
	}
	best, err := race(b.rounds,
		printing("Sennit", sennit, b.script("neighbours.lua"), table),
		printing(numPy, python, b.pythonScript("neighbours.py"), table))
	if err != nil {
		return err
	}
	const name = "reading embeddings and 50 searches"
	b.rows = append(b.rows,
		timeRow(name, numPy, best[0].wall, best[1].wall, atMost(0.5)),
		timeRow(name+", CPU time", numPy, best[0].cpu, best[1].cpu, goal{}),
		memoryRow(name+", peak memory", numPy, best[0].peak, best[1].peak, 256))
	return nil
}

// contraction subtracts the time of one product from that of many, so that starting and reading count for neither side.
func contraction(b *bench) error {
	const side, extraProducts = 1024, 20
	python, peerErr := b.peer("data/bin/python")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	path := filepath.Join(b.scratch, "matrix.txt")
	if err := writeRepeated(path, digitMatrix(side), 1); err != nil {
		return err
	}
	for _, bits := range []string{"32", "64"} {
		var contenders []contender
		for _, products := range []string{"1", strconv.Itoa(1 + extraProducts)} {
			contenders = append(contenders,
				printing("Sennit", sennit, b.script("contract.lua"), path, bits, products),
				printing(numPy, python, b.pythonScript("contract.py"), path, bits, products))
		}
		best, err := race(b.rounds, contenders...)
		if err != nil {
			return err
		}
		ours, theirs := (best[2].wall-best[0].wall)/extraProducts, (best[3].wall-best[1].wall)/extraProducts
		name := fmt.Sprintf("one more %d by %[1]d contraction, %s bits", side, bits)
		b.rows = append(b.rows, timeRow(name, numPy, ours, theirs, goal{}))
	}
	return nil
}

// digitMatrix holds small whole numbers, whose sums are exact in any order. None is zero, which a kernel might skip.
func digitMatrix(side int) (text []byte) {
	digits := []string{"-3", "-2", "-1", "1", "2", "3"}
	random := rand.New(rand.NewPCG(1, 2))
	for range side {
		for range side {
			text = append(append(text, digits[random.IntN(len(digits))]...), ' ')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
