package compression

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"slices"
	"testing"
)

func never() error { return nil }

// convert gives a codec its input in pieces of the given size, or all at once for 0, and closes it.
func convert(codec Codec, input []byte, size int, flush Flush) (output []byte, err error) {
	defer func() { _ = codec.Close() }()
	for isLast := false; !isLast; {
		if isLast = size == 0 || len(input) == 0; isLast {
			codec.Give(input, Finish)
		} else {
			codec.Give(cut(&input, size), flush)
		}
		for more := true; more; {
			piece, err := codec.Next(1000, never)
			if output, more = append(output, piece...), len(piece) > 0; err != nil {
				return output, err
			}
		}
	}
	return output, nil
}

// FuzzCodecs checks our framing against the standard library's readers, and that the cutting of input changes nothing.
func FuzzCodecs(f *testing.F) {
	f.Add([]byte{}, uint8(0), uint16(0))
	f.Add(bytes.Repeat([]byte(sampleText), 100), uint8(8), uint16(500))
	f.Add([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00\x1f"), uint8(3), uint16(1))
	f.Fuzz(func(t *testing.T, data []byte, choice uint8, size uint16) {
		level, flush := int(choice%12)-2, []Flush{NoFlush, SyncFlush, FullFlush}[size%3]
		for framing, open := range map[Framing]func(io.Reader) (io.Reader, error){
			NoFraming:   func(r io.Reader) (io.Reader, error) { return flate.NewReader(r), nil },
			ZlibFraming: func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
			GzipFraming: func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		} {
			packed, _ := convert(NewDeflater(framing, level, nil), data, max(int(size), len(data)/100), flush)
			reader, err := open(bytes.NewReader(packed))
			if err != nil {
				t.Fatal(framing, err)
			}
			if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, data) {
				t.Errorf("%s: the standard library read %d bytes of %d, and %v", framing, len(got), len(data), err)
			}
			if got, err := convert(NewInflater(framing, nil), packed, int(size), NoFlush); err != nil || !bytes.Equal(got, data) {
				t.Errorf("%s: got %d bytes of %d, and %v", framing, len(got), len(data), err)
			}
			whole, wholeErr := convert(NewInflater(framing, nil), data, 0, NoFlush)
			cutUp, cutErr := convert(NewInflater(framing, nil), data, int(size), NoFlush)
			if (wholeErr == nil) != (cutErr == nil) || wholeErr == nil && !bytes.Equal(whole, cutUp) {
				t.Errorf("%s: %d bytes and %v at once, but %d and %v in pieces", framing, len(whole), wholeErr, len(cutUp), cutErr)
			}
		}
	})
}

func TestAnInflaterFindsEveryCut(t *testing.T) {
	for _, framing := range []Framing{NoFraming, ZlibFraming, GzipFraming} {
		packed, _ := convert(NewDeflater(framing, 9, nil), bytes.Repeat([]byte(sampleText), 30), 100, SyncFlush)
		for end := range len(packed) {
			for _, size := range []int{0, 3} {
				if _, err := convert(NewInflater(framing, nil), packed[:end], size, NoFlush); !errors.Is(err, io.ErrUnexpectedEOF) {
					t.Errorf("%s cut at %d of %d: got %v", framing, end, len(packed), err)
				}
			}
		}
	}
}

func TestDataAfterAFullFlushStandsAlone(t *testing.T) {
	text := bytes.Repeat([]byte(sampleText), 30)
	deflater := NewDeflater(NoFraming, 9, text)
	deflater.Give(text, FullFlush)
	_, _ = deflater.Next(pieceSize, never)
	rest, _ := convert(deflater, text, 0, NoFlush)
	if got, err := convert(NewInflater(NoFraming, nil), rest, 0, NoFlush); err != nil || !bytes.Equal(got, text) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACodecStopsInInputThatGivesNoOutput(t *testing.T) {
	emptyBlocks := slices.Repeat([]byte{0, 0, 0, 0xff, 0xff}, pieceSize)
	for _, flush := range []Flush{NoFlush, Finish} {
		for _, codec := range []Codec{NewInflater(NoFraming, nil), NewDeflater(NoFraming, 6, nil)} {
			ctx, cancel := context.WithCancel(t.Context())
			codec.Give(emptyBlocks, flush)
			_, err := codec.Next(pieceSize, func() error { defer cancel(); return ctx.Err() })
			if _ = codec.Close(); !errors.Is(err, context.Canceled) {
				t.Errorf("%T: got %v", codec, err)
			}
		}
	}
}
