package std

import (
	"io"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/stdio"
)

// standardInput is the path "-", opened for one reader.
type standardInput struct {
	*stdio.Reader
	file io.Closer
	// holdsRows says that the reader of a table has taken input, which it cannot give back as it came.
	holdsRows bool
}

// inputSharer is a Files that can tell whether "-" is the stream that the engine reads.
type inputSharer interface {
	SharesInput(engines io.Reader) bool
}

var separateInputKey bridge.StateKey

func (g *grants) takeTurnAtInput(caller *b.Instance, file io.ReadCloser) (io.ReadCloser, error) {
	instance := bridge.Of(caller)
	input := stdio.InputOf(instance)
	if sharer, ok := g.backend.(inputSharer); input.Source != nil && (!ok || !sharer.SharesInput(input.Source)) {
		input = bridge.StateOf[stdio.Input](instance, &separateInputKey)
	}
	in := &standardInput{Reader: input.NewReader(file), file: file}
	in.Unread = func() ([]byte, bool, bool) { return nil, false, !in.holdsRows }
	if err := in.Claim(); err != nil {
		_ = file.Close() // nothing was read
		return nil, err
	}
	return in, nil
}

// asStandardInput gives nil for any other file.
func asStandardInput(file io.Reader) *standardInput {
	in, _ := file.(*standardInput)
	return in
}

func (in *standardInput) note(holdsRows bool) {
	if in != nil {
		in.holdsRows = holdsRows
	}
}

func (in *standardInput) Close() error {
	in.Release()
	return in.file.Close()
}
