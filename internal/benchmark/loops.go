package main

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
)

// operations are the cases of each file, in the order that the programs print them.
var operations = []string{"validate UTF-8", "UTF-8 to UTF-16", "UTF-16 to UTF-8"}

func vectorTranscoding(b *bench) error {
	peer, peerErr := b.peer("transcode_avx2")
	texts, corpusErr := b.corpusFiles("text", ".utf8.txt")
	kernels, err := b.kernels("")
	if err := cmp.Or(err, peerErr, corpusErr); err != nil {
		return err
	}
	const against = "simdutf, AVX2"
	cases := len(texts) * len(operations)
	best, err := race(b.rounds,
		selfTimed("Sennit", cases, slices.Concat([]string{kernels, "-kernel", "transcode"}, texts)...),
		selfTimed(against, cases, slices.Concat([]string{peer}, texts)...))
	if err != nil {
		return err
	}
	ours, theirs := best[0].speeds, best[1].speeds
	for i, name := range operations {
		b.rows = append(b.rows, speedRow(name, against, operationMean(ours, i), operationMean(theirs, i), goal{}))
	}
	worst := worstCase(ours, theirs)
	file := strings.TrimSuffix(filepath.Base(texts[worst/len(operations)]), ".utf8.txt")
	b.rows = append(b.rows,
		speedRow(fmt.Sprintf("those three, all %d cases", cases), against, geometricMean(ours), geometricMean(theirs),
			atLeast(0.9)),
		speedRow("worst case: "+operations[worst%len(operations)]+", "+file, against, ours[worst], theirs[worst],
			atLeast(0.5)))
	return nil
}

func portableTranscoding(b *bench) error {
	texts, corpusErr := b.corpusFiles("text", ".utf8.txt")
	kernels, err := b.kernels("purego")
	if err := cmp.Or(err, corpusErr); err != nil {
		return err
	}
	cases := len(texts) * len(operations)
	best, err := race(b.rounds,
		selfTimed("Sennit", cases, slices.Concat([]string{kernels, "-kernel", "transcode"}, texts)...),
		selfTimed("Go", cases, slices.Concat([]string{kernels, "-kernel", "transcode-go"}, texts)...))
	if err != nil {
		return err
	}
	for i, name := range operations {
		against, target := "the faster of Go's library and x/text", atLeast(2)
		if i == 0 {
			against, target = "Go's `utf8.Valid`", atLeast(1)
		}
		b.rows = append(b.rows, speedRow(name+", portable", against, operationMean(best[0].speeds, i),
			operationMean(best[1].speeds, i), target))
	}
	return nil
}

func floatParsing(b *bench) error {
	peer, peerErr := b.peer("parse_floats")
	numbers, corpusErr := b.corpusFiles("numbers", "canada.txt")
	kernels, err := b.kernels("")
	if err := cmp.Or(err, peerErr, corpusErr); err != nil {
		return err
	}
	best, err := race(b.rounds, selfTimed("Sennit", 1, kernels, "-kernel", "parse", numbers[0]),
		selfTimed("fast_float", 1, peer, numbers[0]))
	if err != nil {
		return err
	}
	b.rows = append(b.rows, speedRow("parsing canada.txt", "fast_float", best[0].speeds[0], best[1].speeds[0],
		atLeast(0.9)))
	return nil
}

// operationMean is the geometric mean of one operation over all files.
func operationMean(speeds []float64, operation int) float64 {
	var picked []float64
	for i := operation; i < len(speeds); i += len(operations) {
		picked = append(picked, speeds[i])
	}
	return geometricMean(picked)
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

// worstCase returns the index of the case in which our speed is lowest relative to the peer's.
func worstCase(ours, theirs []float64) (worst int) {
	for i := range ours {
		if ours[i]/theirs[i] < ours[worst]/theirs[worst] {
			worst = i
		}
	}
	return worst
}
