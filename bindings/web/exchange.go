package web

import (
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// A body is read ahead of the script by about aheadBytes, so that a small one gives its connection back unasked, and a
// large one crosses to the script in few calls.
const (
	aheadBytes = 256 << 10
	blockBytes = 32 << 10
)

var errClosed = fault.New(fault.IO, "the request has been canceled")

// exchange is one request of fetch, and its response. It outlasts each call that waits on it.
type exchange struct {
	guard *guard
	all   *exchanges
	// maxHeld bounds the bytes of the VM's connections, and those of its whole responses that wait to be read.
	maxHeld int
	// ctx ends with the first failure as its cause.
	ctx  context.Context
	stop context.CancelCauseFunc
	// The script writes a streamed body to upload, and the transport reads it from uploaded.
	upload   *io.PipeWriter
	uploaded *io.PipeReader
	// shownURL is for errors. The whole URL is not kept, since it may be large.
	shownURL string

	// changed is signalled when ctx ends, or a field below changes. Its lock guards those.
	changed *sync.Cond
	// ahead is the part of the response's body that has come and is unread.
	ahead []byte
	// ending is io.EOF or a failure, once no more will come.
	ending error
}

func newExchange(ctx context.Context, g *guard, all *exchanges, maxHeld int) *exchange {
	x := &exchange{guard: g, all: all, maxHeld: maxHeld, changed: sync.NewCond(new(sync.Mutex))}
	x.ctx, x.stop = context.WithCancelCause(context.WithoutCancel(ctx))
	x.uploaded, x.upload = io.Pipe()
	return x
}

// fail ends the exchange. The server sees an unfinished upload break off, and not end.
func (x *exchange) fail(err error) {
	x.stop(err)
	_ = x.upload.CloseWithError(errClosed) // it always succeeds
	x.all.remove(x)
	x.changed.L.Lock()
	defer x.changed.L.Unlock()
	x.ahead = nil // the script may keep the exchange, which no longer counts
	x.changed.Broadcast()
}

func (x *exchange) Close() error {
	x.fail(errClosed)
	return nil
}

// during ends the exchange if the caller's task is canceled before the returned function is called.
func (x *exchange) during(caller *b.Instance) (done func() bool) {
	ctx := caller.Context()
	return context.AfterFunc(ctx, func() { x.fail(ctx.Err()) })
}

// failed ends the exchange, and words its first failure for the script.
func (x *exchange) failed(caller *b.Instance, err error) error {
	x.fail(err)
	if err := caller.Context().Err(); err != nil {
		return err
	}
	return failure(x.shownURL, context.Cause(x.ctx))
}

// send waits for the head of the response.
func (x *exchange) send(caller *b.Instance, target *url.URL, r fetchRequest) (head, error) {
	defer x.during(caller)()
	x.shownURL = shownURL(target)
	if r.streamed {
		r.stream = x.uploaded
	}
	size := len(target.String()) + headerBytes(r.header)
	if r.body != nil {
		size += len(*r.body)
	}
	if err := x.all.admit(x, size); err != nil {
		return head{}, x.failed(caller, err)
	}
	answer, err := x.guard.sendFetch(x.ctx, target, r)
	if err != nil {
		return head{}, x.failed(caller, err)
	}
	x.shownURL = shownURL(answer.Request.URL)
	result := headOf(answer)
	x.all.setIdle(x, true)
	go x.readAhead(answer)
	return result, nil
}

func headerBytes(header http.Header) (size int) {
	for name, values := range header {
		for _, value := range values {
			size += len(name) + len(value)
		}
	}
	return size
}

// write sends a part of a streamed body, or its end for nil, and reports whether more is wanted. If not, send or read
// gives the reason.
func (x *exchange) write(caller *b.Instance, data *[]byte) (bool, error) {
	if data == nil {
		return false, x.upload.Close()
	}
	defer x.during(caller)()
	_, err := x.upload.Write(*data)
	return err == nil, nil
}

func (x *exchange) readAhead(answer *http.Response) {
	err := x.receive(answer)
	x.changed.L.Lock()
	defer x.changed.L.Unlock()
	x.ending = err
	x.all.arrived(x, headerBytes(answer.Header)+cap(x.ahead))
	x.changed.Broadcast()
}

// receive passes on the whole body, and gives io.EOF or a failure.
func (x *exchange) receive(answer *http.Response) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil { // the body may be one of the host's own transport
			err = bridge.Panicked(recovered)
		}
	}()
	defer answer.Body.Close() //nolint:errcheck // a failure to read is reported by the read
	source, err := decompressed(answer)
	buffer, total := make([]byte, blockBytes), int64(0)
	for err == nil {
		var count int
		count, err = source.Read(buffer)
		total += int64(count)
		if count > 0 && !x.add(buffer[:count]) {
			return errClosed
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return cutOff(total, err)
	}
	return err
}

// add waits for room for a block, and reports whether the exchange still goes on.
func (x *exchange) add(block []byte) bool {
	x.changed.L.Lock()
	defer x.changed.L.Unlock()
	for len(x.ahead) >= aheadBytes { // fail empties it
		x.changed.Wait()
	}
	if x.ctx.Err() != nil {
		return false
	}
	x.ahead = append(x.ahead, block...)
	x.changed.Broadcast()
	return true
}

// decompressed undoes the codings that fetch asks for. As in Node, one that is unknown is taken for no coding.
func decompressed(answer *http.Response) (io.Reader, error) {
	switch coding := strings.ToLower(answer.Header.Get("Content-Encoding")); {
	case lacksBody(answer) || answer.Body == http.NoBody:
		return http.NoBody, nil
	case coding == "deflate":
		return zlib.NewReader(answer.Body)
	case coding == "br" || strings.Contains(coding, ",") || len(answer.Header["Content-Encoding"]) > 1:
		return nil, fault.New(fault.Format, "the body is compressed as %s, which is not read here; leave out the header "+
			`"Accept-Encoding"`, fault.Quote(strings.Join(answer.Header["Content-Encoding"], ", ")))
	}
	return content(answer)
}

// read waits for some of the response's body, and gives all that has come.
func (x *exchange) read(caller *b.Instance) (piece, error) {
	defer x.during(caller)()
	x.all.setIdle(x, false)
	defer x.all.setIdle(x, true)
	data, ending := x.take()
	switch {
	case x.ctx.Err() != nil:
		return piece{}, x.failed(caller, errClosed)
	case len(data) == 0 && ending != io.EOF:
		return piece{}, x.failed(caller, ending)
	}
	return piece{data, ending == io.EOF}, nil
}

func (x *exchange) take() (data []byte, ending error) {
	x.changed.L.Lock()
	defer x.changed.L.Unlock()
	for len(x.ahead) == 0 && x.ending == nil && x.ctx.Err() == nil {
		x.changed.Wait()
	}
	data, x.ahead = x.ahead, nil
	x.changed.Broadcast()
	return data, x.ending
}
