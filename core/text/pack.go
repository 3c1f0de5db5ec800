package text

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/utf"
)

// offsetSize is the size in bytes of each entry in a buffer's header.
const offsetSize = 8

// ByteLength returns the number of bytes that Pack writes after its header.
func ByteLength(list []string, enc utf.Encoding) (int, error) {
	total := 0
	if err := encodeEach(list, enc, func(_ int, encoded []byte) { total += len(encoded) }); err != nil {
		return 0, err
	}
	return total, nil
}

// Pack returns ND4J's buffer for n strings: n+1 little-endian 64-bit offsets,
// in bytes from the end of this header, and then the text. enc must be a UTF
// encoding. utf.Auto means UTF-8, utf.UTF16 and utf.UTF32 mean little-endian,
// and no byte-order mark is written.
func Pack(list []string, enc utf.Encoding) ([]byte, error) {
	header := offsetSize * (len(list) + 1)
	size := header
	for _, s := range list {
		size += len(s)
	}
	data := make([]byte, header, size)
	err := encodeEach(list, enc, func(i int, encoded []byte) {
		data = append(data, encoded...)
		binary.LittleEndian.PutUint64(data[offsetSize*(i+1):], uint64(len(data)-header))
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Unpack reads a buffer that is exactly what Pack writes for count strings.
func Unpack(data []byte, count int, enc utf.Encoding) ([]string, error) {
	enc, err := bufferEncoding(enc)
	if err != nil {
		return nil, err
	}
	if count < 0 {
		return nil, fault.New(fault.Argument, "`count` must be 0 or more, not %d", count)
	}
	held, err := stringsHeld(data)
	if err != nil {
		return nil, err
	}
	if held != count {
		return nil, fault.New(fault.Format,
			"`count` is %d, but the buffer's offsets and length fit a count of %d; check the count, and that the "+
				"buffer is whole", count, held)
	}
	header := offsetSize * (count + 1)
	list := make([]string, count)
	var decoded []byte
	for i := range list {
		start, end := header+int(offsetAt(data, i)), header+int(offsetAt(data, i+1))
		if decoded, err = utf.Convert(decoded[:0], data[start:end], enc, utf.UTF8); err != nil {
			return nil, inString(err, i, count, start, "set `encoding` to the one that the buffer was packed in")
		}
		list[i] = string(decoded)
	}
	return list, nil
}

func offsetAt(data []byte, i int) uint64 {
	return binary.LittleEndian.Uint64(data[offsetSize*i:])
}

// stringsHeld checks the header and returns the count of strings that fits it: the one whose last offset equals the
// bytes that are left for text. There is at most one, since the offsets never fall while the room for text shrinks.
func stringsHeld(data []byte) (int, error) {
	const fix = "pass the whole of one packed buffer and nothing more"
	if len(data) < offsetSize || offsetAt(data, 0) != 0 {
		return 0, fault.New(fault.Format, "a packed buffer starts with 8 zero bytes, but this does not; %s", fix).At(0)
	}
	var previous uint64
	for i := 0; ; i++ {
		room := len(data) - offsetSize*(i+1)
		if room < 0 || offsetAt(data, i) < previous || offsetAt(data, i) > uint64(room) {
			return 0, fault.New(fault.Format,
				"the offsets do not fit a buffer of %d bytes: it is cut short, damaged or has bytes left over; %s", len(data),
				fix).At(int64(offsetSize * i))
		}
		previous = offsetAt(data, i)
		if previous == uint64(room) {
			return i, nil
		}
	}
}

func bufferEncoding(enc utf.Encoding) (utf.Encoding, error) {
	switch enc {
	case utf.Auto:
		return utf.UTF8, nil
	case utf.UTF16:
		return utf.UTF16LE, nil
	case utf.UTF32:
		return utf.UTF32LE, nil
	case utf.UTF8, utf.UTF16LE, utf.UTF16BE, utf.UTF32LE, utf.UTF32BE:
		return enc, nil
	}
	return enc, fault.New(fault.Argument,
		"packed strings cannot be in %v; set `encoding` to \"utf-8\", \"utf-16\" or \"utf-32\"", enc)
}

// encodeEach passes each string's bytes to use, which must not keep them.
func encodeEach(list []string, enc utf.Encoding, use func(i int, encoded []byte)) error {
	enc, err := bufferEncoding(enc)
	if err != nil {
		return err
	}
	var source, encoded []byte
	for i, s := range list {
		source = append(source[:0], s...)
		if encoded, err = utf.Convert(encoded[:0], source, utf.UTF8, enc); err != nil {
			return inString(err, i, len(list), 0, "turn it into text with `utf.decode` first")
		}
		use(i, encoded)
	}
	return nil
}

// inString makes an encoding error name string i, which begins at offset start. fix replaces the error's own advice,
// which names options that packing lacks.
func inString(err error, i, count, start int, fix string) error {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		e.Message = fmt.Sprintf("in string %d of %d, %v; %s", i+1, count, e.Err, fix)
		e.Offset += int64(start)
	}
	return err
}
