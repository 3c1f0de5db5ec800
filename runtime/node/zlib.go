package node

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"runtime"

	"github.com/dop251/goja"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/sys/compression"
)

func init() { natives["zlib"] = zlibNatives }

var codecClass = &bridge.Class{Name: "zlib stream", Serial: true}

// zlibNatives makes native/zlib, whose members are described in lib/zlib_types.d.ts.
func zlibNatives(l *library) goja.Value {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"deflater": func(c nativeCall) any {
			deflater := compression.NewDeflater(compression.Framing(c.text(0)), c.level(2), bytes.Clone(c.memory(1)))
			return l.codec(deflater, deflater.SetLevel)
		},
		"inflater": func(c nativeCall) any {
			inflater := compression.NewInflater(compression.Framing(c.text(0)), bytes.Clone(c.memory(1)))
			inflater.HandOver = bridge.Of(l.Binding.Instance()).Unpin // MaxCPU then counts the inflater's goroutine
			return l.codec(inflater, func(int) {})
		},
		"crc32": func(c nativeCall) any {
			return crc32.Update(uint32(c.Argument(1).ToInteger()), crc32.IEEETable, c.memory(0))
		},
		"reserve": func(c nativeCall) any {
			c.reserve(c.integer(0))
			return goja.Undefined()
		},
	})
}

func (c nativeCall) level(index int) int {
	return min(max(c.integer(index), flate.HuffmanOnly), flate.BestCompression)
}

// codec wraps a codec for a script. It is closed with the VM, or once the script has dropped it.
func (l *library) codec(codec compression.Codec, setLevel func(int)) *goja.Object {
	tracked := l.tasks().Track(codecClass, codec)
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"give": func(c nativeCall) any {
			codec.Give(c.memory(0), compression.Flush(c.integer(1)))
			return goja.Undefined()
		},
		"next": func(c nativeCall) any {
			defer runtime.KeepAlive(tracked)
			ctx := l.Binding.Instance().Context()
			data, err := codec.Next(max(c.integer(0), 1), ctx.Err)
			if code, message := describeZlibError(err); code != "" {
				return l.object(map[string]any{"code": code, "message": message})
			} else if err != nil {
				l.Binding.Throw(err)
			} else if len(data) == 0 {
				return goja.Null()
			}
			return l.VM.NewArrayBuffer(data)
		},
		"used": func(nativeCall) any { return codec.Used() },
		"setLevel": func(c nativeCall) any {
			setLevel(c.level(0))
			return goja.Undefined()
		},
		"close": func(nativeCall) any { return tracked.Close() },
	})
}

// describeZlibError gives zlib's code and words for a fault in the data, and nothing for any other error.
func describeZlibError(err error) (code, message string) {
	corrupt, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "Z_BUF_ERROR", "unexpected end of file"
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zlib.ErrHeader):
		return "Z_DATA_ERROR", "incorrect header check"
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zlib.ErrChecksum):
		return "Z_DATA_ERROR", "incorrect data check"
	case isCorrupt:
		return "Z_DATA_ERROR", fmt.Sprintf("invalid data near byte %d of the compressed blocks", int64(corrupt))
	case errors.Is(err, zlib.ErrDictionary):
		return "Z_NEED_DICT", "Bad dictionary"
	case errors.Is(err, compression.ErrFinished):
		return "Z_STREAM_ERROR", err.Error()
	}
	return "", ""
}
