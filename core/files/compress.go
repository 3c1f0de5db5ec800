package files

import (
	"io"
	"os"
	"path/filepath"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/compression"
)

// formatFor gives the format that path is to be written in.
func (a Access) formatFor(path string, o WriteOptions) (compression.Format, error) {
	if o.Raw {
		return compression.None, nil
	}
	if o.Source != "" && a.SameFile(o.Source, path) {
		return a.formatToKeep(o.Source)
	}
	format := compression.BySuffix(filepath.Ext(path))
	if format == compression.Bzip2 {
		return format, about(path, cannotWrite(format))
	}
	return format, nil
}

// SameFile tells whether reading source and writing target reach one regular file, under whatever names.
func (a Access) SameFile(source, target string) bool {
	dir, name, err := a.writable(target, "write")
	if err != nil || source == stdio || target == stdio {
		return false
	}
	read, _ := a.stat(source, "read", true) // nil is the same as no file
	written, _ := dir.Stat(name)
	return os.SameFile(read, written) && read.Mode().IsRegular()
}

func (a Access) formatToKeep(path string) (compression.Format, error) {
	file, err := a.Open(path)
	if err != nil {
		return compression.None, err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, compression.LongestMagic))
	if err != nil {
		return compression.None, failure(path, "read", err)
	}
	format := compression.Detect(head)
	if format != compression.None && !format.Writable() {
		return format, about(path, fault.New(fault.Format,
			"this is %s data, which cannot be written, so it cannot be changed in place; unpack it first", format))
	}
	return format, nil
}

func cannotWrite(format compression.Format) *fault.Error {
	return fault.New(fault.Argument,
		"%s cannot be written; name the file .gz, .zst or .xz, or store compressed bytes with `write_bytes`", format)
}

func newCompressor(out io.Writer, format compression.Format) (io.WriteCloser, error) {
	if format == compression.Gzip || format == compression.Zstd {
		return compression.NewWriter(out, format)
	}
	return &autoCompressor{out: out, format: format}, nil
}

// autoCompressor stores data that is in its format already, as when a script copies a zip or xz file in pieces. It
// compresses other data, or refuses it if the format cannot be written.
type autoCompressor struct {
	out        io.Writer
	format     compression.Format
	head       []byte
	decided    bool
	compressor io.WriteCloser // nil if the data is stored
}

func (u *autoCompressor) Write(p []byte) (int, error) {
	if u.decided {
		return u.out.Write(p)
	}
	u.head = append(u.head, p...)
	if len(u.head) < compression.LongestMagic {
		return len(p), nil
	}
	return len(p), u.decide()
}

func (u *autoCompressor) decide() (err error) {
	u.decided = true
	if compression.Detect(u.head) != u.format {
		if !u.format.Writable() {
			return cannotWrite(u.format)
		}
		u.compressor, err = compression.NewWriter(u.out, u.format)
		if err != nil {
			return err
		}
		u.out = u.compressor
	}
	_, err = u.out.Write(u.head)
	u.head = nil
	return err
}

func (u *autoCompressor) Close() error {
	if !u.decided {
		if err := u.decide(); err != nil {
			return err
		}
	}
	if u.compressor == nil {
		return nil
	}
	return u.compressor.Close()
}
