package web

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/internal/bridge"
)

func TestTheBodiesOfOneVMAreBoundedTogether(t *testing.T) {
	var arriving atomic.Int64
	read := func(size int) error {
		body := io.NopCloser(strings.NewReader(strings.Repeat("a", size)))
		_, err := readBody(&http.Response{ContentLength: int64(size), Body: body, Request: new(http.Request)},
			limits{one: 10, all: 15, arriving: &arriving})
		return err
	}
	arriving.Store(8) // of a body that is still arriving
	if err := read(8); err == nil || !strings.Contains(err.Error(), "15 bytes together") {
		t.Errorf("got %v", err)
	}
	if err := read(7); err != nil || arriving.Load() != 8 {
		t.Errorf("got %v, and %d bytes are counted", err, arriving.Load())
	}
}

func TestABodyIsWholeAtEachSize(t *testing.T) {
	data := make([]byte, 3*maxBlockBytes)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, size := range []int{0, 1, 2, 514, 515, 516, len(data)} {
		for _, expected := range []int{0, size / 2, size} {
			l := limits{one: size, all: size, arriving: new(atomic.Int64)}
			if got, err := l.read(bytes.NewReader(data[:size]), expected); err != nil || !bytes.Equal(got, data[:size]) {
				t.Errorf("%d bytes with %d expected: got %d, %v", size, expected, len(got), err)
			}
		}
	}
}

func TestABodyTakesLittleMoreMemoryThanItsLimit(t *testing.T) {
	const limit = 16 << 20
	for length, source := range map[int64]io.Reader{
		-1: rand.NewChaCha8([32]byte{}), limit: strings.NewReader(strings.Repeat("a", limit)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		answer := &http.Response{ContentLength: length, Body: io.NopCloser(source), Request: new(http.Request)}
		body, err := readBody(answer, limits{limit, limit, new(atomic.Int64)})
		if err == nil {
			_, err = decodeBody(nil, body, nil, nil)
		}
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > limit+limit/10 || (err != nil) != (length < 0) {
			t.Errorf("with the length %d: took %d bytes, and got %v", length, taken, err)
		}
	}
}

// HTTP/2's transport gives such a response a body that is cut off.
func TestALengthMeansNothingWithTheStatus204(t *testing.T) {
	answer := &http.Response{StatusCode: http.StatusNoContent, ContentLength: 5, Request: new(http.Request),
		Body: io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))}
	if body, err := readBody(answer, limits{10, 10, new(atomic.Int64)}); len(body) > 0 || err != nil {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestHeadersCountTowardsTheResultsOfTasks(t *testing.T) {
	r := response{Headers: map[string]string{"a": strings.Repeat("a", 1000)}}
	if size := bridge.SizeOf(reflect.ValueOf(r)); size < 1000 {
		t.Errorf("got %d", size)
	}
}
