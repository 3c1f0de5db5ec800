package arrayfile

import (
	"bufio"
	"context"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/compression"
)

// format has either writeOne, or writeAll and the entry that a lone tensor gets.
type format struct {
	writeOne  func(io.Writer, *tensor.Tensor) error
	writeAll  func(io.Writer, map[string]*tensor.Tensor) error
	loneEntry string
}

var formats = map[string]format{
	".npy":         {writeOne: writeNpy},
	".npz":         {writeAll: writeNpz, loneEntry: "arr_0"},
	".safetensors": {writeAll: writeSafetensors, loneEntry: "tensor"},
	".bin":         {writeOne: writeWord2vecBinary},
	".vec":         {writeOne: writeWord2vecText},
	".csv":         {writeOne: writeCSV},
}

func formatOf(path string) (format, error) {
	ending := filepath.Ext(path)
	if compression.BySuffix(ending).Writable() {
		ending = filepath.Ext(strings.TrimSuffix(path, ending))
	}
	known, ok := formats[strings.ToLower(ending)]
	if !ok {
		return known, fault.New(fault.Argument,
			"the ending chooses the format, and must be .npy, .npz, .safetensors, .bin, .vec or .csv")
	}
	return known, nil
}

// Save writes t in the format that path ends in: .npy, .npz, .safetensors, .bin, .vec or .csv. A further .gz, .zst
// or .xz is passed over, since compressing is the job of dst. So is dropping the output after an error: a writer
// from the package files does both.
func Save(ctx context.Context, dst io.Writer, path string, t *tensor.Tensor) error {
	chosen, err := formatOf(path)
	if err != nil {
		return inFile(ctx, path, err)
	}
	if chosen.writeAll != nil {
		return SaveAll(ctx, dst, path, map[string]*tensor.Tensor{chosen.loneEntry: t})
	}
	return inFile(ctx, path, buffered(ctx, dst, func(dst io.Writer) error { return chosen.writeOne(dst, t) }))
}

// SaveAll is Save for tensors by name, which .npz and .safetensors can hold.
func SaveAll(ctx context.Context, dst io.Writer, path string, tensors map[string]*tensor.Tensor) (err error) {
	defer func() { err = inFile(ctx, path, err) }()
	chosen, err := formatOf(path)
	if err != nil {
		return err
	}
	if chosen.writeAll == nil {
		return fault.New(fault.Argument, "only .npz and .safetensors hold a map of tensors; save one, or use those")
	}
	for name := range tensors {
		if name == "" || !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
			return fault.New(fault.Argument, "%s cannot name an entry; use UTF-8 text that is not empty", fault.Quote(name))
		}
	}
	return buffered(ctx, dst, func(dst io.Writer) error { return chosen.writeAll(dst, tensors) })
}

func buffered(ctx context.Context, dst io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(stoppableWriter{ctx, dst}, chunkSize)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

type stoppableWriter struct {
	ctx context.Context
	dst io.Writer
}

func (w stoppableWriter) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.dst.Write(p)
}

func shapeOf(t *tensor.Tensor) []int {
	shape := []int{}
	for _, axis := range t.Axes() {
		shape = append(shape, axis.Size)
	}
	return shape
}
