package web

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
)

// A body is read ahead of the script by this many blocks, so that a small one gives its connection back unasked, and
// a large one crosses to the script in few calls.
const (
	blockBytes  = 32 << 10
	blocksAhead = 8
)

var errClosed = fault.New(fault.IO, "the request has been canceled")

// exchange is one request of fetch, and its response. It outlasts each call that waits on it.
type exchange struct {
	guard *guard
	all   *exchanges
	// maxHeld bounds the bytes of the VM's whole bodies that wait to be read.
	maxHeld int
	// ctx ends with the first failure as its cause.
	ctx  context.Context
	stop context.CancelCauseFunc
	// The script writes a streamed body to upload, and the transport reads it from uploaded.
	upload   *io.PipeWriter
	uploaded *io.PipeReader
	target   *url.URL
	// blocks is closed at the end of the response's body, after ending has been set to io.EOF or to a failure.
	blocks chan []byte
	ending error
}

func newExchange(caller *b.Instance, g *guard, all *exchanges) *exchange {
	x := &exchange{guard: g, all: all, maxHeld: bridge.Of(caller).MaxHeld(), blocks: make(chan []byte, blocksAhead)}
	x.ctx, x.stop = context.WithCancelCause(context.WithoutCancel(caller.Context()))
	x.uploaded, x.upload = io.Pipe()
	return x
}

// fail ends the exchange. The server sees an unfinished upload break off, and not end.
func (x *exchange) fail(err error) {
	x.stop(err)
	_ = x.upload.CloseWithError(errClosed) // it always succeeds
	x.all.remove(x)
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
	return failure(x.target, context.Cause(x.ctx))
}

// send waits for the head of the response.
func (x *exchange) send(caller *b.Instance, target *url.URL, r fetchRequest) (head, error) {
	defer x.during(caller)()
	x.target = target
	if r.streamed {
		r.stream = x.uploaded
	}
	if err := x.all.admit(x); err != nil {
		return head{}, x.failed(caller, err)
	}
	answer, err := x.guard.sendFetch(x.ctx, target, r)
	if err != nil {
		return head{}, x.failed(caller, err)
	}
	x.target = answer.Request.URL
	result := headOf(answer)
	x.all.setIdle(x, true)
	go x.readAhead(answer)
	return result, nil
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
	defer close(x.blocks)
	defer answer.Body.Close() //nolint:errcheck // a failure to read is reported by the read
	defer func() {
		if recovered := recover(); recovered != nil { // the body may be one of the host's own transport
			x.ending = bridge.Panicked(recovered)
		}
	}()
	source, err := decompressed(answer)
	buffer, total := make([]byte, blockBytes), int64(0)
	for err == nil {
		var count int
		if count, err = source.Read(buffer); count == 0 {
			continue
		}
		total += int64(count)
		select {
		case x.blocks <- bytes.Clone(buffer[:count]):
		case <-x.ctx.Done():
			err = x.ctx.Err()
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = cutOff(total, err)
	}
	x.ending = err
	x.all.arrived(x, int(min(total, blocksAhead*blockBytes)))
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
	var blocks [][]byte
	for len(blocks) < blocksAhead {
		block, open := x.nextBlock(len(blocks) == 0)
		switch {
		case x.ctx.Err() != nil:
			return piece{}, x.failed(caller, errClosed)
		case !open && x.ending != io.EOF && len(blocks) == 0:
			return piece{}, x.failed(caller, x.ending)
		case block == nil:
			return piece{bytes.Join(blocks, nil), !open && x.ending == io.EOF}, nil
		}
		blocks = append(blocks, block)
	}
	return piece{Data: bytes.Join(blocks, nil)}, nil
}

// nextBlock gives nil if there is none yet, or if the body has ended.
func (x *exchange) nextBlock(wait bool) (block []byte, open bool) {
	if wait {
		select {
		case block, open = <-x.blocks:
			return block, open
		case <-x.ctx.Done():
		}
	}
	select {
	case block, open = <-x.blocks:
		return block, open
	default:
		return nil, true
	}
}
