package interp

import "unsafe"

// instruction is what the loop runs. It is wide so that nothing has to be decoded or looked up: a register is given as
// its distance in bytes from the first, and a constant lies in the instruction itself.
type instruction struct {
	op opcode
	// flag is the outcome on which a test jumps. For arithmetic, it says that the constant is the left operand.
	flag    bool
	a, b, c uint16
	// n is the distance of a jump in bytes, a count, or a hint: the position at which a field was last found.
	n int32
	// pc is the position of the next instruction.
	pc int32
	// k is a constant. For a field, it is a name.
	k value
}

const instructionSize = unsafe.Sizeof(instruction{})

type opcode uint8

// In these comments, A, B and C are the registers that a, b and c stand for.
const (
	opMove       opcode = iota // A = B
	opConstant                 // A = k
	opNils                     // A, ..., B = nil
	opGetUpvalue               // A = upvalue b
	opSetUpvalue               // upvalue b = A
	opGetGlobal                // A = global k
	opGetField                 // A = B.k
	opSelf                     // A + 1 = B; A = B.k
	opGetIndex                 // A = B[C]
	opGetItem                  // A = B[k], where k is the index n + 1
	opSetGlobal                // global k = C
	opSetField                 // A.k = C
	opSetIndex                 // A[B] = C
	opNewTable                 // A = a table with room for n items and b other keys
	opInitField                // A.k = C, where the constructor has k only once, and has made room
	opInitItem                 // A[n] = C
	opInitKey                  // A[B] = C, unless one of the n items so far wins
	opInitList                 // A[n + 1], ... = the b values after A, or all of them if flag is set

	opAdd // A = B + C, and so on
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opAddConstant // A = B + k, and so on, where k is a number
	opSubtractConstant
	opMultiplyConstant
	opDivideConstant
	opModuloConstant
	opPowerConstant
	opNegate // A = -B
	opNot    // A = not B
	opLength // A = #B
	opConcat // A = B .. ... .. C

	opJump
	opEqual        // jump if (B == C) == flag
	opEqualNumber  // jump if (B == k) == flag
	opEqualString  // likewise
	opIs           // likewise, where k is nil or a boolean
	opLess         // jump if (B < C) == flag
	opLessEqual    // jump if (B <= C) == flag
	opLessConstant // jump if (B < k) == flag, where k is a number, and so on
	opAtMostConstant
	opGreaterConstant
	opAtLeastConstant
	opTest    // jump if the truth of B is flag
	opTestSet // likewise, and then A = B

	opForPrepare // begin a numeric for, whose state is at A, or jump past it
	opForLoop    // step it, and jump back unless it has ended
	opForIn      // call the iterator at A for c values
	opForInLoop  // jump back unless it has given nil

	opCall     // call A with b arguments, or all up to the top if flag is set, for n results
	opTailCall // likewise, in place of the running function
	opReturn   // return the b values from A, or all up to the top if flag is set
	opVararg   // A, ... = n of the extra arguments, or all of them
	opClosure  // A = a closure of the child n
	opClose    // close the upvalues from A up
	opTrace    // call the hook, and then run the instruction that k points at
)

func (i *instruction) name() name { return name{hash(i.k.tag), i.k.pointer} }

// offset returns the operand for a register, and register undoes that.
func offset(register int) uint16  { return uint16(uintptr(register) * valueSize) }
func register(operand uint16) int { return int(uintptr(operand) / valueSize) }

func (i *instruction) jumps() bool {
	return i.op >= opJump && i.op <= opForInLoop && i.op != opForIn
}

// target returns the position that a jump leads to.
func (i *instruction) target() int { return int(i.pc) + int(i.n)/int(instructionSize) }

// setHint may race with other VMs that run the same code. That is harmless, since the loop checks a hint before it
// trusts it, and Go never tears a word: https://go.dev/ref/mem#restrictions
//
//go:norace
//go:noinline
func (i *instruction) setHint(position int) { i.n = int32(position) }
