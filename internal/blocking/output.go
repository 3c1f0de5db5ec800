package blocking

import (
	"io"
	"io/fs"
	"os"
)

// Output wraps a pipe or socket that others write to as well, so that stop can cancel a write that nobody reads.
// Unlike those of a Writer, the writes stay whole. It returns any other sink unchanged.
func Output(stop Stop, sink io.Writer) io.Writer {
	if file, ok := sink.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
			return output{file, stop}
		}
	}
	return sink
}

type output struct {
	file *os.File
	stop Stop
}

func (o output) Write(data []byte) (int, error) {
	sure, err := awaitRoom(o.stop, o.file)
	if err != nil {
		return 0, err
	}
	if len(data) <= sure {
		return o.file.Write(data)
	}
	text := string(data) // a canceled write goes on after the caller has its buffer back
	return Call(o.stop, func() (int, error) { return io.WriteString(o.file, text) })
}
