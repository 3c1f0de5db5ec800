package bounds

import (
	"math"
	"math/big"
	"math/rand/v2"
	"sync/atomic"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// Instruction returns the bounded form of one of goja's instructions, which for most is the stock one.
// A program is shared by VMs with different limits, so each instruction finds the guard of the VM that runs it.
func Instruction(name string, stock private.Instruction) private.Instruction {
	switch name {
	case "_add":
		return &add{stock}
	case "concatStrings":
		return &template{stock, private.OperandCount(stock)}
	case "_mul":
		return &multiply{bigIntOperator{stock, productBits}}
	case "_exp":
		return &bigIntOperator{stock, powerBits}
	case "_sal":
		return &shiftLeft{bigIntOperator{stock, shiftBits(1)}}
	case "_sar":
		return &shiftRight{bigIntOperator{stock, shiftBits(-1)}}
	case "_copySpread", "_copyRest":
		return &copyProperties{stock}
	case "yieldMarker":
		return &suspend{stock}
	}
	return stock
}

// lowestLimit is the smallest MaxBytes of any VM so far. A value below it fits in every VM, so an instruction can skip
// looking up its guard.
var lowestLimit atomic.Int64

func init() { lowestLimit.Store(unlimited) }

func noteLimit(maxBytes int) {
	for lowest := lowestLimit.Load(); int64(maxBytes) < lowest; lowest = lowestLimit.Load() {
		lowestLimit.CompareAndSwap(lowest, int64(maxBytes))
	}
}

// minAnnounced is the smallest allocation that is announced to the memory guard. At this size, the allocation takes far
// longer than looking up the Guard.
const minAnnounced = 1 << 16

// reserveIn is Reserve for an instruction, which has to look up the guard of the VM that runs it.
func reserveIn(m *private.Machine, bytes float64) {
	if bytes > min(minAnnounced, float64(lowestLimit.Load())) {
		if g := guardOf(m.Runtime()); g != nil {
			g.Reserve(bytes)
		}
	}
}

// growthStep is how far a string grows by + between announcements.
const growthStep = 1 << 26

// add is the operator +. It checks a string's length afterwards, since goja only links the two parts, and copies them
// when the result is read. Nothing can refuse that copy, so it is announced here.
type add struct{ stock private.Instruction }

func (a *add) Exec(m *private.Machine) {
	if left, right, ok := m.Numbers(); ok && m.SetResult(left+right) {
		return
	}
	left, right := *m.Operand(1), *m.Operand(0)
	a.stock.Exec(m)
	if text, ok := (*m.Operand(0)).(goja.String); ok && int64(text.Length()) >= min(lowestLimit.Load(), growthStep) {
		if g := guardOf(m.Runtime()); g != nil {
			length := float64(text.Length())
			if g.Check(length); math.Floor(length/growthStep)*growthStep > max(lengthOf(left), lengthOf(right)) {
				g.Announce(length)
			}
		}
	}
}

// template joins the pieces of a template literal, which are strings by now.
type template struct {
	stock  private.Instruction
	pieces int
}

func (t *template) Exec(m *private.Machine) {
	size := 0.0
	for i := range t.pieces {
		size += float64((*m.Operand(i)).(goja.String).Length())
	}
	reserveIn(m, size)
	t.stock.Exec(m)
}

// bigIntOperator refuses a result of too many bits before any work is done on it.
type bigIntOperator struct {
	stock private.Instruction
	// bits estimates the size of the result, and may be one too low.
	bits func(left, right *big.Int) float64
}

func (o *bigIntOperator) Exec(m *private.Machine) {
	if !m.TopIsNumber() {
		o.check(m)
	}
	o.stock.Exec(m)
}

func (o *bigIntOperator) check(m *private.Machine) {
	m.ToNumeric()
	left, right := private.BigIntOf(*m.Operand(1)), private.BigIntOf(*m.Operand(0))
	if left == nil || right == nil {
		return
	}
	if bits := o.bits(left, right); bits > min(minBigIntBits, 8*float64(lowestLimit.Load())) {
		if g := guardOf(m.Runtime()); g != nil {
			g.reserveBits(bits)
		}
	}
}

// multiply, shiftLeft and shiftRight add a fast path for ordinary numbers.
type multiply struct{ bigIntOperator }

func (o *multiply) Exec(m *private.Machine) {
	if left, right, ok := m.Numbers(); !ok || !m.SetResult(left*right) {
		o.bigIntOperator.Exec(m)
	}
}

type shiftLeft struct{ bigIntOperator }

func (o *shiftLeft) Exec(m *private.Machine) {
	if value, count, ok := m.Integers(); !ok || !m.SetResult(float64(int32(value)<<(count&31))) {
		o.bigIntOperator.Exec(m)
	}
}

type shiftRight struct{ bigIntOperator }

func (o *shiftRight) Exec(m *private.Machine) {
	if value, count, ok := m.Integers(); !ok || !m.SetResult(float64(int32(value)>>(count&31))) {
		o.bigIntOperator.Exec(m)
	}
}

func productBits(left, right *big.Int) float64 {
	if left.Sign() == 0 || right.Sign() == 0 {
		return 0
	}
	return float64(left.BitLen() + right.BitLen() - 1)
}

func powerBits(base, exponent *big.Int) float64 {
	if base.BitLen() <= 1 {
		return 1
	}
	dropped := max(base.BitLen()-64, 0)
	leading, _ := new(big.Int).Rsh(base, uint(dropped)).Float64()
	times, _ := exponent.Float64()
	return (math.Log2(math.Abs(leading)) + float64(dropped)) * times
}

// shiftBits makes the estimate for a shift. direction is 1 for a shift to the left, and -1 for one to the right.
func shiftBits(direction float64) func(value, count *big.Int) float64 {
	return func(value, count *big.Int) float64 {
		added, _ := count.Float64()
		if direction*added <= 0 || value.Sign() == 0 {
			return 0
		}
		return float64(value.BitLen()) + direction*added
	}
}

// copyProperties is {...x}, in a literal or in a pattern.
type copyProperties struct{ stock private.Instruction }

func (c *copyProperties) Exec(m *private.Machine) {
	reserveIn(m, impliedKeys(*m.Operand(0))*propertySize)
	c.stock.Exec(m)
}

const (
	// maxAsyncCallers is how many async callers a stack trace is sure to show.
	maxAsyncCallers = 64
	// awaitsPerShortening is an average, as the awaits are picked at random. A fixed count could fall into step with a
	// script's tasks, and always miss the same one.
	awaitsPerShortening = 256
)

// suspend is await or yield. It keeps the stack trace of an endless async recursion short, since goja would overflow
// Go's stack in building a long one.
type suspend struct{ stock private.Instruction }

func (s *suspend) Exec(m *private.Machine) {
	if rand.Uint32()%awaitsPerShortening == 0 {
		private.ShortenAsyncStack(m.Runtime(), maxAsyncCallers)
	}
	s.stock.Exec(m)
}
