package blocking

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"
)

func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestACanceledReadLosesNothing(t *testing.T) {
	fileOut, fileIn, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = fileOut.Close() }()
	memoryOut, memoryIn := io.Pipe()
	for source, sink := range map[io.Reader]io.WriteCloser{fileOut: fileIn, memoryOut: memoryIn} {
		reader := NewReader(source)
		for range 2 {
			if _, err := reader.Until(soon(t)).Read(make([]byte, 3)); !errors.Is(err, context.DeadlineExceeded) {
				t.Fatalf("%T: got %v", source, err)
			}
		}
		go func() {
			_, _ = io.WriteString(sink, "late text")
			_ = sink.Close()
		}()
		if got, err := io.ReadAll(reader.Until(t.Context())); string(got) != "late text" || err != nil {
			t.Errorf("%T: got %q, %v", source, got, err)
		}
	}
}
