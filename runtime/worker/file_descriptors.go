package worker

import (
	"cmp"
	"context"
	"io"
	"slices"
	"syscall"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// The host holds the files that a script opens as descriptors, and makes each call on them.

// maxPipeWaits bounds the requests of one worker that wait for a pipe or a device, so that they leave room under
// maxRequests for others. Further ones wait their turn, as they do for Node's four threads.
const maxPipeWaits = 16

// awaitPipe makes a request that may wait without end. If stop ends the wait, the request goes on in the host until its
// file is closed.
func (c *fileClient) awaitPipe(stop fileop.Stop, request *sideMessage) (*sideMessage, error) {
	return blocking.Call(stop, func() (*sideMessage, error) {
		c.pipeWaits <- struct{}{}
		defer func() { <-c.pipeWaits }()
		return c.ask(request)
	})
}

// OpenFile has the host open a file.
func (c *fileClient) OpenFile(stop fileop.Stop, path string, o files.OpenOptions) (fileop.Descriptor, error) {
	request := &sideMessage{Verb: openDescriptor, Path: path, Opening: &o}
	// An open that is given up may still succeed. The host then holds that file until the worker ends.
	answer, err := blocking.Call(stop, func() (*sideMessage, error) { return c.ask(request) })
	if err != nil {
		return nil, err
	}
	d := &remoteDescriptor{remoteReader: remoteReader{c, answer.Handle}}
	if answer.Flag {
		d.stream = blocking.NewReader(remotePipe{d})
	}
	return d, nil
}

type remoteDescriptor struct {
	remoteReader
	// stream is set for a pipe or a device. It keeps what a canceled read gets, for the next one.
	stream *blocking.Reader
}

// HostHandle is for fileop.Redirect.
func (d *remoteDescriptor) HostHandle() int { return int(d.handle) }

func (d *remoteDescriptor) MayWait() bool { return d.stream != nil }

func (d *remoteDescriptor) readRequest(count int, position int64) *sideMessage {
	return &sideMessage{Verb: readDescriptor, Handle: d.handle, Number: int64(count), Position: position}
}

// remotePipe reads a descriptor from its own offset.
type remotePipe struct{ *remoteDescriptor }

func (p remotePipe) Read(into []byte) (int, error) {
	answer, err := p.client.awaitPipe(nil, p.readRequest(len(into), -1))
	return copy(into, answer.Data), err
}

func (d *remoteDescriptor) Read(stop fileop.Stop, into []byte, position int64) (count int, err error) {
	if d.MayWait() && position < 0 {
		return d.stream.Until(stop).Read(into)
	}
	for piece := range slices.Chunk(into, chunkSize) {
		answer, err := d.client.ask(d.readRequest(len(piece), advance(position, count)))
		count += copy(piece, answer.Data)
		if err != nil || len(answer.Data) < len(piece) {
			return count, err
		}
	}
	return count, nil
}

func (d *remoteDescriptor) Write(stop fileop.Stop, data []byte, position int64) (count int, err error) {
	for {
		piece := data[count:min(count+chunkSize, len(data))]
		request := &sideMessage{Verb: writeDescriptor, Handle: d.handle, Data: piece, Position: advance(position, count)}
		var answer *sideMessage
		if d.MayWait() {
			request.Data = slices.Clone(piece) // a canceled write goes on after the caller has its buffer back
			answer, err = d.client.awaitPipe(stop, request)
		} else {
			answer, err = d.client.ask(request)
		}
		if err != nil {
			return count, err
		}
		if count += int(answer.Number); count == len(data) || int(answer.Number) < len(piece) {
			return count, nil
		}
	}
}

// advance leaves a negative position as it is, since that stands for the file's own offset.
func advance(position int64, count int) int64 {
	if position < 0 {
		return position
	}
	return position + int64(count)
}

func (d *remoteDescriptor) Perform(r fileop.Request) (fileop.Result, error) {
	return d.client.perform(&sideMessage{Verb: performOnDescriptor, Handle: d.handle}, r)
}

// servedDescriptor is held among the open files as a reader, since closing it completes nothing.
type servedDescriptor struct{ fileop.Descriptor }

func (servedDescriptor) Read([]byte) (int, error) { return 0, io.ErrNoProgress }

func (s *fileServer) openDescriptor(ctx context.Context, path string, o files.OpenOptions, answer *sideMessage) error {
	performer, err := fileop.For(s.granted, path)
	s.mutex.Lock()
	err = cmp.Or(err, s.checkRoom()) // first, since opening may create or empty the file
	s.mutex.Unlock()
	if err != nil {
		return err
	}
	descriptor, err := performer.OpenFile(ctx, path, o)
	if err != nil {
		return err
	}
	answer.Flag = descriptor.MayWait()
	answer.Handle, err = s.keep(&servedFile{reader: servedDescriptor{descriptor}})
	return err
}

// descriptor finds the open file that a request names.
func (s *fileServer) descriptor(request *sideMessage) (fileop.Descriptor, error) {
	if file := s.find(request); file != nil {
		if served, ok := file.reader.(servedDescriptor); ok {
			return served.Descriptor, nil
		}
	}
	return nil, fault.New(fault.IO, "the file is already closed").Because(syscall.EBADF)
}

func (s *fileServer) useDescriptor(ctx context.Context, request, answer *sideMessage) error {
	descriptor, err := s.descriptor(request)
	var count int
	switch {
	case err != nil:
	case request.Verb == readDescriptor:
		answer.Data = make([]byte, min(max(request.Number, 0), chunkSize))
		count, err = descriptor.Read(ctx, answer.Data, request.Position)
		answer.Data = answer.Data[:count]
	case request.Verb == writeDescriptor:
		count, err = descriptor.Write(ctx, request.Data, request.Position)
		answer.Number = int64(count)
	case request.FileOp != nil:
		var result fileop.Result
		result, err = descriptor.Perform(request.FileOp.unpack().Request)
		answer.FileOp = (&fileOpMessage{Result: result}).pack()
	}
	return err
}
