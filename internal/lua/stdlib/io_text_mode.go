package stdlib

import (
	"bufio"
	"bytes"
	"runtime"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// hasTextMode says that C translates line ends in a stream that is opened without "b". Here that
// is done above the buffer, so positions stay exact. Unlike in C, Ctrl-Z does not end a file.
var hasTextMode = runtime.GOOS == "windows"

// takeText moves chunk, which is the start of the reader's buffer, to text with each CRLF as LF.
func takeText(text *strings.Builder, reader *bufio.Reader, chunk []byte) {
	whole, endsInCR := bytes.CutSuffix(chunk, []byte("\r"))
	text.Write(bytes.ReplaceAll(whole, []byte("\r\n"), []byte("\n")))
	_, _ = reader.Discard(len(chunk)) // cannot fail within the buffer
	if !endsInCR {
		return
	}
	if next, _ := reader.Peek(1); string(next) != "\n" {
		text.WriteByte('\r')
	}
}

// SetMode is lfs.setmode. It returns true and the file's former mode, which is binary wherever there is no other.
func SetMode(L *lua.LState) int {
	f, former := checkFile(L), "binary"
	if f.textMode {
		former = "text"
	}
	f.textMode = checkOption(L, 2, "", "binary", "text") == 1 && hasTextMode
	L.Push(lua.LTrue)
	L.Push(lua.LString(former))
	return 2
}
