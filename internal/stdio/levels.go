package stdio

import "io"

// Level is the severity of a line of output. Its values are those of log/slog.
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
	// At returns the writer for one level.
	At(Level) io.Writer
}

// At returns the writer for output of one level, which is w itself unless it is Leveled.
func At(w io.Writer, level Level) io.Writer {
	if leveled, ok := w.(Leveled); ok {
		return leveled.At(level)
	}
	return w
}
