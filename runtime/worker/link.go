package worker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
)

// maxMessage bounds one message, and so what a worker can make the host allocate.
const maxMessage = bridge.MaxMessage

// Go's strings need not be UTF-8, so they travel as bytes.
var (
	encoding = sync.OnceValues(cbor.EncOptions{String: cbor.StringToByteString,
		NaNConvert: cbor.NaNConvertNone}.UserBufferEncMode)
	decoding = sync.OnceValues(cbor.DecOptions{
		ByteStringToString: cbor.ByteStringToStringAllowed, FieldNameByteString: cbor.FieldNameByteStringAllowed,
		MaxArrayElements: wire.MaxValues + 1, IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden,
	}.DecMode)
)

// link carries messages over a pair of pipes: four bytes of length, then CBOR.
type link struct {
	in      *bufio.Reader
	out     io.Writer
	sending sync.Mutex
	// sent and received are kept between messages while they are small.
	sent, received bytes.Buffer
}

const keptBuffer = 1 << 20

func newLink(in io.Reader, out io.Writer) *link { return &link{in: bufio.NewReader(in), out: out} }

func trim(buffer *bytes.Buffer) {
	if buffer.Reset(); buffer.Cap() > keptBuffer {
		*buffer = bytes.Buffer{}
	}
}

// send writes one message. A *fault.Error means that nothing was sent and the link is still usable.
func (l *link) send(message any) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	defer trim(&l.sent)
	mode, err := encoding()
	if err == nil {
		l.sent.WriteString("size")
		err = mode.MarshalToBuffer(message, &l.sent)
	}
	size := l.sent.Len() - 4
	if err != nil {
		return fault.New(fault.Argument, "a value cannot pass to or from a worker: %v", err)
	} else if size > maxMessage {
		return fault.New(fault.Limit, "%d bytes cannot pass to or from a worker at once; send at most %d MiB at a time", size,
			maxMessage>>20)
	}
	binary.LittleEndian.PutUint32(l.sent.Bytes(), uint32(size))
	_, err = l.out.Write(l.sent.Bytes())
	return err
}

// receive takes only as much memory as really arrives, whatever the length claims.
func (l *link) receive(message any) error {
	defer trim(&l.received)
	header, err := l.in.Peek(4)
	if err != nil {
		return err
	}
	size := int64(binary.LittleEndian.Uint32(header))
	_, _ = l.in.Discard(4)
	if size > maxMessage {
		return fmt.Errorf("%w: it claims %d bytes", wire.ErrGarbled, size)
	}
	if _, err := io.CopyN(&l.received, l.in, size); err != nil {
		return err
	}
	mode, err := decoding()
	if err == nil {
		err = mode.Unmarshal(l.received.Bytes(), message)
	}
	if err != nil {
		return fmt.Errorf("%w: %v", wire.ErrGarbled, err)
	}
	return nil
}
