package compression

// This file, deflater.go and inflater.go serve callers that are handed their input piece by piece, as Node's zlib is.

// Framing is what surrounds DEFLATE data (RFC 1951).
type Framing string

// The framings. Only an Inflater takes AnyFraming, which is zlib's or gzip's, by the first bytes.
const (
	NoFraming   Framing = "raw"
	ZlibFraming Framing = "zlib" // RFC 1950
	GzipFraming Framing = "gzip" // RFC 1952
	AnyFraming  Framing = "any"
)

// Flush says what must come out after a piece of input. The values are zlib's, whose others count as SyncFlush.
type Flush int

// The kinds of flush.
const (
	NoFlush   Flush = 0
	SyncFlush Flush = 2 // all that was given so far can be decoded
	FullFlush Flush = 3 // and what follows can be decoded without it
	Finish    Flush = 4 // there is no more input
)

// pieceSize is how much input is worked on before the caller is asked again whether to stop.
const pieceSize = 64 << 10

// Codec is a Deflater or an Inflater. It works only in Next, and only for as much output as is asked for.
type Codec interface {
	// Give sets the next input. Call it when Next has returned nothing, and leave the bytes alone until it does again.
	Give(input []byte, flush Flush)
	// Next returns up to size bytes, which the caller may keep, or none if it needs input or has ended. It fails with
	// the error of stop, if that gives one.
	Next(size int, stop func() error) ([]byte, error)
	// Used counts the bytes of input that were part of the stream.
	Used() int64
	// Close releases the codec, which must not be used again.
	Close() error
}

// cut removes up to size bytes from the front of a buffer, and returns them.
func cut(buffer *[]byte, size int) []byte {
	size = min(size, len(*buffer))
	front := (*buffer)[:size:size]
	if *buffer = (*buffer)[size:]; len(*buffer) == 0 {
		*buffer = nil
	}
	return front
}
