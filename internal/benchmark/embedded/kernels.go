package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/sennit/sennit/core/floats"
)

// runKernel times one inner loop over files held in memory. Like the C++ peers (see ../peers/measure.h), it prints a
// line for each case: the speed in GB/s of the file, then the length and a checksum of the answer.
func runKernel(name string, paths []string) error {
	jobs := map[string]func(text []byte) error{"transcode": transcode, "transcode-go": transcodeWithGo, "parse": parse}
	if jobs[name] == nil {
		return errors.New(usage)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := jobs[name](text); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// gigabytesPerSecond gives the best of at least ten runs and 20 ms.
func gigabytesPerSecond(bytes int, job func()) float64 {
	deadline := time.Now().Add(20 * time.Millisecond)
	best := time.Duration(math.MaxInt64)
	for run := 0; run < 10 || time.Now().Before(deadline); run++ {
		start := time.Now()
		job()
		best = min(best, time.Since(start))
	}
	return float64(bytes) / float64(max(best, time.Nanosecond))
}

func report[U uint8 | uint16 | uint64](speed float64, answer []U) {
	var sum uint64
	for _, unit := range answer {
		sum = sum*1099511628211 + uint64(unit)
	}
	fmt.Printf("%g %d:%x\n", speed, len(answer), sum)
}

// parse is timed with the allocation of its result, whereas the peer allocates before it is timed.
func parse(text []byte) (err error) {
	var numbers floats.Vector
	speed := gigabytesPerSecond(len(text), func() { numbers, err = floats.Parse(text, floats.Options{}) })
	bits := make([]uint64, numbers.Len())
	for i, value := range numbers.F64 {
		bits[i] = math.Float64bits(value)
	}
	report(speed, bits)
	return err
}
