package wire

import "github.com/sennit/sennit/core/fault"

// maxReferences bounds what one side can make the other hold.
const maxReferences = 1 << 20

// references keeps values alive while the other side holds their numbers.
type references[T any] struct {
	last   uint64
	values map[uint64]T
}

func (r *references[T]) add(value T) (uint64, error) {
	if len(r.values) >= maxReferences {
		return 0, fault.New(fault.Limit, "more than %d functions and objects are held across the worker's pipe",
			maxReferences)
	}
	if r.values == nil {
		r.values = map[uint64]T{}
	}
	r.last++
	r.values[r.last] = value
	return r.last, nil
}

func (r *references[T]) release(refs []uint64) {
	for _, ref := range refs {
		delete(r.values, ref)
	}
}

// peer is the state that the host and the guest each have.
type peer struct {
	Errors
	transport Transport
	dropped   dropped
}

// ask sends a request, and gives the reply or the error in it.
func (p *peer) ask(op operation, ref uint64, request *Message) (*Message, error) {
	request.Op, request.Ref = op, ref
	reply, err := p.transport(request)
	if err == nil && reply.Failure != nil {
		err = p.Decode(reply.Failure)
	}
	return reply, err
}

// answer makes the reply to a request.
func (p *peer) answer(reply *Message, err error) *Message {
	if err != nil {
		return &Message{Failure: p.Encode(err)}
	}
	return reply
}
