package std

import (
	"io"
	"sync/atomic"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/internal/stdio"
)

// awaitedInput is how await_input, which is a task, finds the VM's standard input. take_input sets it.
var awaitedInput = b.State[atomic.Pointer[stdio.Input]]()

// inputCalls declares the calls with which Node's modules read standard input without blocking. They are
// stdio.Input's Take and Await.
func (g *grants) inputCalls() []b.Member {
	take := func(caller *b.Instance, awaited *atomic.Pointer[stdio.Input], limit int) ([]byte, error) {
		if awaited.Load() == nil {
			awaited.Store(g.sharedInput(caller))
		}
		return awaited.Load().Take(max(limit, 0))
	}
	await := func(caller *b.Instance, awaited *atomic.Pointer[stdio.Input]) (ended bool, err error) {
		source, err := g.filesFor(caller).Open("-")
		if err != nil {
			return false, err
		}
		return awaited.Load().Await(caller.Context(), source)
	}
	return []b.Member{
		b.Func3("take_input", "", take, b.Caller, awaitedInput, b.Int.Arg("limit"), b.Bytes),
		b.Async(b.Func2("await_input", "", await, b.Caller, awaitedInput, b.Bool)),
	}
}

// readInput reads standard input once, and gives 0 at its end.
func (g *grants) readInput(caller *b.Instance, into []byte) (int, error) {
	return readOpened(g, caller, "-", func(input io.Reader) (int, error) {
		count, err := io.ReadAtLeast(input, into, min(len(into), 1))
		if err == io.EOF {
			err = nil
		}
		return count, err
	})
}
