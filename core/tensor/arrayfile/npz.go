package arrayfile

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sennit/sennit/core/fault"
)

// trustedRatio is how many times its stored size an entry may claim to be without being unpacked once to check the
// claim. Real measurements seldom compress better than this, so they are not unpacked twice.
const trustedRatio = 4

func listNpz(ctx context.Context, file *io.SectionReader) (found contents, _ error) {
	archive, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) {
		return found, malformed("the zip archive is cut off, or has no directory at its end")
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is ever used as a path
		return found, damaged("the zip archive", err)
	}
	for _, member := range archive.File {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		switch name, isArray := strings.CutSuffix(member.Name, ".npy"); {
		case strings.HasPrefix(name, "__MACOSX/") || strings.HasSuffix(member.Name, "/"):
		case isArray:
			described := describeMember(ctx, member, file.Size())
			described.Name = name
			found.arrays = append(found.arrays, described)
		default:
			found.otherMembers = append(found.otherMembers, name)
		}
	}
	if len(found.arrays) > 0 || len(archive.File) == 0 {
		return found, nil
	}
	if slices.ContainsFunc(found.otherMembers, func(name string) bool { return strings.HasSuffix(name, ".pkl") }) {
		return found, fault.New(fault.Format, "the file is a PyTorch checkpoint or another archive of "+pickleRefusal+
			"if you trust it, save it from Python as safetensors")
	}
	return found, fault.New(fault.Format, "the zip archive holds no .npy file, so it is not npz; unpack it first")
}

func describeMember(ctx context.Context, member *zip.File, fileSize int64) array {
	if member.Flags&1 != 0 {
		return array{damage: fault.New(fault.Format, "the data is encrypted; unpack the archive first")}
	}
	stored, unpacked := member.CompressedSize64, member.UncompressedSize64
	if stored > uint64(fileSize) || unpacked > math.MaxInt64 || member.Method == zip.Store && stored != unpacked {
		return array{damage: malformed("the archive claims %d bytes for it, which are not there", max(stored, unpacked))}
	}
	source := stream{open: member.Open, size: int64(unpacked), unproven: unpacked/trustedRatio > stored}
	described, _ := describeNpy(ctx, source, func(int64) bool { return false })
	return described
}

func writeNpz(dst io.Writer, arrays []output, _ map[string]string) error {
	// With a fixed date, equal tensors give equal files.
	date := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)
	archive := zip.NewWriter(dst)
	for _, a := range arrays {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: a.Name + ".npy", Method: zip.Store, Modified: date})
		if err != nil {
			return err
		}
		if err := writeNpy(member, a); err != nil {
			return inEntry(a.Name, err)
		}
	}
	return archive.Close()
}
