package streams

import "io"

// Level is how grave a line of output is. Its values are those of log/slog.
type Level int

// The levels of console's methods. Plain output is Info on standard output, and Error on standard error.
const (
	Debug Level = -4
	Info  Level = 0
	Warn  Level = 4
	Error Level = 8
)

// Leveled is an output stream that tells levels apart.
type Leveled interface {
	// At gives the writer for one level.
	At(Level) io.Writer
}

// At gives the writer for output of one level, which is w itself unless it is Leveled.
func At(w io.Writer, level Level) io.Writer {
	if leveled, ok := w.(Leveled); ok {
		return leveled.At(level)
	}
	return w
}
