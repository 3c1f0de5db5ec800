package node

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
)

func init() {
	for module, names := range map[string][]string{
		"internal/fetch": {"fetch"}, "internal/fetch_headers": {"Headers"}, "internal/fetch_request": {"Request"},
		"internal/fetch_response": {"Response"}, "internal/form_data": {"FormData"}, "internal/blob": {"Blob", "File"},
		"stream/web": {
			"ReadableStream", "ReadableStreamDefaultReader", "ReadableStreamDefaultController", "WritableStream",
			"WritableStreamDefaultWriter", "WritableStreamDefaultController", "TransformStream",
			"TransformStreamDefaultController", "TextEncoderStream", "TextDecoderStream", "CountQueuingStrategy",
			"ByteLengthQueuingStrategy",
		},
	} {
		for _, name := range names {
			globals[name] = exportOf(module, name)
		}
	}
	natives["http"] = func(l *library) goja.Value {
		calls := l.Binding.SystemCalls("http")
		if calls == nil {
			l.Binding.Throw(fault.New(fault.Denied, `fetch needs the module "sennit/http"`).
				Advise(fault.HostGrant, "; the host can grant it with web.Module"))
		}
		return calls
	}
	natives["body"] = func(l *library) goja.Value {
		return l.nativeFunctions(map[string]func(nativeCall) any{
			"reserve": func(c nativeCall) any {
				c.reserve(c.integer(0))
				return goja.Undefined()
			},
			"formParts": formParts,
		})
	}
}

// formParts takes a body and its content type, and gives the fields of multipart/form-data (RFC 7578). It gives null
// if they are malformed.
func formParts(c nativeCall) any {
	_, parameters, _ := mime.ParseMediaType(c.text(1)) // the reader refuses a missing boundary
	// The reader takes a body that is cut off in a part's header for a whole one.
	if !bytes.Contains(c.memory(0), []byte("--"+parameters["boundary"]+"--")) {
		return nil
	}
	reader := multipart.NewReader(bytes.NewReader(c.memory(0)), parameters["boundary"])
	var fields []any
	for {
		part, err := reader.NextRawPart()
		if err == io.EOF {
			return c.VM.NewArray(fields...)
		} else if err != nil {
			return nil
		}
		data, err := io.ReadAll(part)
		// Part.FileName would drop the folders of a name, and cannot tell an empty name from none.
		// A form escapes with percent signs, and its backslashes stand for themselves.
		_, names, _ := mime.ParseMediaType(strings.ReplaceAll(part.Header.Get("Content-Disposition"), `\`, `\\`))
		if _, named := names["name"]; err != nil || !named {
			return nil
		}
		field := map[string]any{
			"name": names["name"], "type": part.Header.Get("Content-Type"), "data": c.VM.NewArrayBuffer(data),
		}
		if name, isFile := names["filename"]; isFile {
			field["filename"] = name
		}
		fields = append(fields, c.object(field))
	}
}
