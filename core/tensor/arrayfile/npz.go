package arrayfile

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
)

// trustedRatio is how many times its stored size an entry may claim without being unpacked once as proof.
// Measured numbers seldom shrink by more, so they are unpacked only once.
const trustedRatio = 4

func listNpz(ctx context.Context, file *io.SectionReader) ([]array, error) {
	archive, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) {
		return nil, malformed("the zip archive is cut off, or has no directory at its end")
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is ever used as a path
		return nil, damaged("the zip archive", err)
	}
	var arrays []array
	var others []string
	for _, member := range archive.File {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		name, isArray := strings.CutSuffix(member.Name, ".npy")
		if !isArray || strings.HasPrefix(name, "__MACOSX/") {
			others = append(others, member.Name)
			continue
		}
		described, err := describeMember(name, member, file.Size())
		if err != nil {
			return nil, inEntry(name, err)
		}
		arrays = append(arrays, described)
	}
	if len(arrays) > 0 || len(others) == 0 {
		return arrays, nil
	}
	if slices.ContainsFunc(others, func(name string) bool { return strings.HasSuffix(name, ".pkl") }) {
		return nil, fault.New(fault.Format, "the file is a PyTorch checkpoint or another archive of "+pickleRefusal+
			"if you trust it, save it from Python as safetensors")
	}
	return nil, fault.New(fault.Format, "the zip archive holds no .npy file, so it is not npz; unpack it first")
}

func describeMember(name string, member *zip.File, fileSize int64) (array, error) {
	if member.Flags&1 != 0 {
		return array{}, fault.New(fault.Format, "the data is encrypted; unpack the archive first")
	}
	stored, unpacked := member.CompressedSize64, member.UncompressedSize64
	if stored > uint64(fileSize) || unpacked > math.MaxInt64 || member.Method == zip.Store && stored != unpacked {
		return array{}, malformed("the archive claims %d bytes for it, which are not there", max(stored, unpacked))
	}
	return describeNpy(name, stream{open: member.Open, size: int64(unpacked), unproven: unpacked/trustedRatio > stored})
}

func writeNpz(dst io.Writer, tensors map[string]*tensor.Tensor) error {
	// With a fixed date, equal tensors give equal files.
	date := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	archive := zip.NewWriter(dst)
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store, Modified: date})
		if err != nil {
			return err
		}
		if err := writeNpy(member, tensors[name]); err != nil {
			return inEntry(name, err)
		}
	}
	return archive.Close()
}
