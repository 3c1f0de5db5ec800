package arrayfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/compression"
)

// headSize is how much of a file decides its format.
const headSize = 4096

const pickleRefusal = "a Python pickle, which could run any code and is never loaded; "

// foreignFormats are files that users take for array files.
var foreignFormats = []struct {
	magics      []string
	description string
}{
	{[]string{"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05", "(dp0\n", "(lp0\n", "cnumpy"},
		pickleRefusal + "if you trust it, save it from Python as safetensors or npy"},
	{[]string{"version https://git-lfs"}, "a Git LFS pointer, without the data; fetch that with git lfs pull"},
	{[]string{"\x89HDF\r\n"}, "HDF5, which is not read; save its arrays as safetensors or npz"},
	{[]string{"GGUF"}, "GGUF, which is not read; use the model's safetensors file"},
	{[]string{"\xba\x16\x4f\x2f"}, "a fastText model, which is not read; give its .vec file to `tensor.read`"},
}

// errText is the cause of the error for a file that may well be text.
var errText = errors.New("not an array file")

// list reads the headers of src. A file that is compressed as a whole is unpacked into memory.
func list(ctx context.Context, src io.Reader) (contents, error) {
	file, err := randomAccess(ctx, src)
	if err != nil {
		return contents{}, err
	}
	return listUnpacked(ctx, file, func(format compression.Format) (*io.SectionReader, error) {
		unpacked := compression.NewReader(whole(file), format)
		defer unpacked.Release()
		return inMemory(ctx, unpacked)
	})
}

// listStreaming is like list, but unpacks a compressed file again as its arrays are read. Call release after that.
func listStreaming(ctx context.Context, file *io.SectionReader) (_ contents, release func(), _ error) {
	unpacked := &unpackedFile{ctx: ctx, packed: file}
	found, err := listUnpacked(ctx, file, func(format compression.Format) (*io.SectionReader, error) {
		unpacked.format = format
		return unpacked.measure()
	})
	return found, unpacked.release, err
}

func listUnpacked(ctx context.Context, file *io.SectionReader,
	unpack func(compression.Format) (*io.SectionReader, error),
) (contents, error) {
	head, err := readHead(file)
	if err != nil {
		return contents{}, err
	}
	if format := compression.Detect(head); format.Readable() && !isSafetensors(head) {
		if file, err = unpack(format); err != nil {
			return contents{}, damaged("the "+string(format)+" data", err)
		}
		if head, err = readHead(file); err != nil {
			return contents{}, err
		}
	}
	found, err := listByContent(ctx, file, head)
	if err != nil {
		return contents{}, err
	}
	names := found.names()
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return contents{}, malformed("two entries are called %s", fault.Quote(names[i]))
		}
	}
	return found, nil
}

func listByContent(ctx context.Context, file *io.SectionReader, head []byte) (contents, error) {
	begins := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	switch {
	case len(head) == 0:
		return contents{}, fault.New(fault.Format, "the file is empty")
	case isSafetensors(head): // first, since the length that it begins with can spell any other signature
		return listSafetensors(ctx, file)
	case begins(npyMagic):
		return listNpy(ctx, file)
	case compression.Detect(head) == "zip":
		return listNpz(ctx, file)
	case word2vecHeader().Match(head):
		return listWord2vec(file, head)
	}
	for _, foreign := range foreignFormats {
		if slices.ContainsFunc(foreign.magics, begins) {
			return contents{}, fault.New(fault.Format, "the file is %s", foreign.description)
		}
	}
	if len(head) > lengthSize && head[lengthSize] == '{' && !isText(head) {
		return listSafetensors(ctx, file) // which tells how its length is wrong
	}
	return contents{}, fault.New(fault.Format, "the file is not npy, npz, safetensors or word2vec binary; "+
		"read a table or embeddings in text with `tensor.read`").Because(errText)
}

func isText(head []byte) bool {
	return !slices.ContainsFunc(head, func(c byte) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' })
}

func readHead(file *io.SectionReader) ([]byte, error) {
	head := make([]byte, min(headSize, file.Size()))
	if _, err := io.ReadFull(whole(file), head); err != nil {
		return nil, damaged("the header", err)
	}
	return head, nil
}

// whole gives a reader of file with a position of its own.
func whole(file *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(file, 0, file.Size())
}

// randomAccess gives the rest of src. A pipe has to be read into memory for that.
func randomAccess(ctx context.Context, src io.Reader) (*io.SectionReader, error) {
	if file, ok := seekable(ctx, src); ok {
		return file, nil
	}
	return inMemory(ctx, src)
}

// seekable gives the rest of src if it can seek. Offset 0 of the result is where src stood.
func seekable(ctx context.Context, src io.Reader) (*io.SectionReader, bool) {
	seeker, ok := src.(io.ReadSeeker)
	if !ok {
		return nil, false
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, false
	}
	end, err := seeker.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, false
	}
	return io.NewSectionReader(seekingReader{ctx, seeker}, start, max(end-start, 0)), true
}

// seekingReader reads at offsets, for one goroutine, until its context ends.
type seekingReader struct {
	ctx context.Context
	src io.ReadSeeker
}

func (r seekingReader) ReadAt(p []byte, offset int64) (n int, err error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	if _, err = r.src.Seek(offset, io.SeekStart); err == nil {
		n, err = io.ReadFull(r.src, p)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, io.EOF
	}
	return n, inFile(r.ctx, "", err)
}

func inMemory(ctx context.Context, src io.Reader) (*io.SectionReader, error) {
	var content bytes.Buffer
	for {
		_, err := io.CopyN(&content, src, chunkSize)
		if errors.Is(err, io.EOF) {
			return seekableBytes(ctx, content.Bytes()), nil
		}
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			err = reserveBytes(ctx, "a pipe or a compressed file is read whole, and this one", int64(content.Len()))
		}
		if err != nil {
			return nil, err
		}
	}
}

func seekableBytes(ctx context.Context, content []byte) *io.SectionReader {
	return io.NewSectionReader(seekingReader{ctx, bytes.NewReader(content)}, 0, int64(len(content)))
}
