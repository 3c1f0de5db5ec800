package stdlib

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/lua/interp"
)

// read returns one result for each format from the argument first on, up to the first nil.
func read(L *lua.LState, f *file, first int) int {
	if L.GetTop() < first {
		interp.PushString(L, "*l")
	}
	reader, err := f.startReading()
	if err != nil {
		return pushOutcome(L, err)
	}
	last := L.GetTop()
	for i := first; i <= last; i++ {
		value, err := readFormat(L, reader, i, f.textMode)
		if err != nil && err != io.EOF {
			return pushOutcome(L, err)
		}
		L.Push(value)
		if value == lua.LNil {
			break
		}
	}
	return L.GetTop() - last
}

func readFormat(L *lua.LState, reader *bufio.Reader, position int, textMode bool) (lua.LValue, error) {
	if count, ok := L.Get(position).(lua.LNumber); ok {
		if _, err := reader.Peek(1); err != nil {
			return lua.LNil, err
		}
		if count >= 0 && count < math.MaxInt/2 {
			return readBytes(L, reader, int(count), textMode)
		}
		return readBytes(L, reader, math.MaxInt, textMode)
	}
	switch format := Text(L, position); {
	case strings.HasPrefix(format, "*l"):
		return readLine(L, reader, textMode)
	case strings.HasPrefix(format, "*n"):
		return readNumber(reader)
	case strings.HasPrefix(format, "*a"):
		return readBytes(L, reader, math.MaxInt, textMode)
	}
	Refuse(L, position, `invalid format; use "*l", "*n", "*a" or a count`)
	return lua.LNil, nil
}

func built(L *lua.LState, text *strings.Builder) lua.LValue {
	return lua.LString(interp.Part(L, text.String(), text.Cap()))
}

// readBytes allocates only for the bytes that arrive. The stock read allocates the whole count first.
func readBytes(L *lua.LState, reader *bufio.Reader, count int, textMode bool) (lua.LValue, error) {
	var text strings.Builder
	for text.Len() < count {
		poll(L)
		chunk, err := reader.Peek(min(count-text.Len(), bufferSize))
		text.Grow(len(chunk)) // doubles, where Write adds a quarter
		if textMode && len(chunk) > 0 {
			takeText(&text, reader, chunk)
			if err == nil || reader.Buffered() > 0 {
				continue
			}
			return built(L, &text), err
		}
		text.Write(chunk)
		_, _ = reader.Discard(len(chunk)) // cannot fail within the buffer
		if err != nil {
			return built(L, &text), err
		}
	}
	return built(L, &text), nil
}

// readLine reads a line of any length, and returns it without its end.
func readLine(L *lua.LState, reader *bufio.Reader, textMode bool) (lua.LValue, error) {
	var line strings.Builder
	for {
		chunk, err := reader.ReadSlice('\n')
		if err == nil {
			chunk = chunk[:len(chunk)-1]
		}
		line.Grow(len(chunk))
		line.Write(chunk)
		switch {
		case err == bufio.ErrBufferFull:
			poll(L)
		case err != nil && line.Len() == 0:
			return lua.LNil, err
		case err == nil && textMode:
			return lua.LString(interp.Part(L, strings.TrimSuffix(line.String(), "\r"), line.Cap())), nil
		default:
			return built(L, &line), err
		}
	}
}

// readNumber skips white space and takes the longest number. It looks ahead one byte at a time, so it does not wait for
// more than a terminal has sent.
func readNumber(reader *bufio.Reader) (lua.LValue, error) {
	for {
		ahead, err := reader.Peek(1)
		if err != nil {
			return lua.LNil, err
		}
		if strings.IndexByte(" \t\n\v\f\r", ahead[0]) < 0 {
			break
		}
		_, _ = reader.Discard(1)
	}
	ahead, err := reader.Peek(1)
	for err == nil && mayContinueNumber(ahead) {
		ahead, err = reader.Peek(len(ahead) + 1)
	}
	number, length := floats.Prefix64(ahead)
	if err == bufio.ErrBufferFull && length < len(ahead)/2 {
		err = nil // the number ended well within the buffer
	}
	if length == 0 {
		return lua.LNil, err
	}
	_, _ = reader.Discard(length)
	return lua.LNumber(number), err
}

// mayContinueNumber reports whether the last byte can be part of a number.
func mayContinueNumber(text []byte) bool {
	last := len(text) - 1
	if text[last] == '+' || text[last] == '-' {
		return last == 0 || strings.IndexByte("eEpP", text[last-1]) >= 0
	}
	return strings.IndexByte("0123456789.abcdefABCDEFxXpPintyINTY", text[last]) >= 0
}

func (l *IO) lines(L *lua.LState) int {
	if L.Get(1) == lua.LNil {
		return l.pushLines(L, current(L, l.input, "input"), false)
	}
	return l.pushLines(L, toFile(l.mustOpen(L, "r")), true)
}

func (l *IO) pushLines(L *lua.LState, f *file, closeAtEnd bool) int {
	L.Push(interp.NewHolder(L, func(L *lua.LState) int {
		if f.closed {
			Raise(L, "file is already closed")
		}
		line := lua.LNil
		reader, err := f.startReading()
		if err == nil {
			line, err = readLine(L, reader, f.textMode)
		}
		if err == io.EOF && line == lua.LNil && closeAtEnd {
			err = l.files.close(f)
		}
		if err != nil && err != io.EOF {
			message, _ := explain(err)
			Raise(L, "%s", message)
		}
		if line == lua.LNil {
			return 0
		}
		L.Push(line)
		return 1
	}, f))
	return 1
}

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
