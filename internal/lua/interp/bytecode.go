package interp

import (
	"errors"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Instruction is one word of a function's code.
type Instruction uint32

// FirstConstant is the least B or C operand that names a constant and not a register.
const FirstConstant = 256

const (
	opShift, aShift, cShift = 26, 18, 9
	aMask, bcMask, bxMask   = 0xFF, 0x1FF, 0x3FFFF
)

// At returns an instruction of a function, or one that does nothing if pc lies outside its code.
func At(proto *lua.FunctionProto, pc int) Instruction {
	if pc < 0 || pc >= len(proto.Code) {
		return Instruction(lua.OP_NOP) << opShift
	}
	return Instruction(proto.Code[pc])
}

// Op is one of the engine's OP constants.
func (i Instruction) Op() int { return int(i >> opShift) }

// A is the operand that names the target register of most instructions.
func (i Instruction) A() int { return int(i >> aShift & aMask) }

// B is the second operand.
func (i Instruction) B() int { return int(i & bcMask) }

// C is the third operand.
func (i Instruction) C() int { return int(i >> cShift & bcMask) }

// Bx is B and C as one operand.
func (i Instruction) Bx() int { return int(i & bxMask) }

// Jump is Bx as a distance from the next instruction.
func (i Instruction) Jump() int { return i.Bx() - bxMask>>1 }

// SetA changes the operand A of an instruction.
func SetA(proto *lua.FunctionProto, pc, register int) {
	proto.Code[pc] = proto.Code[pc]&^(aMask<<aShift) | uint32(register)<<aShift
}

// HintSmallTables gives each constructor without keyed fields a size hint of one. Without a hint, the engine makes room
// for 32 fields when the first is stored.
func HintSmallTables(proto *lua.FunctionProto) {
	for pc := 0; pc < len(proto.Code); pc++ {
		switch i := At(proto, pc); {
		case i.Op() == lua.OP_NEWTABLE && i.C() == 0:
			proto.Code[pc] |= 1 << cShift
		case i.Op() == lua.OP_SETLIST && i.C() == 0:
			pc++ // the next word is a batch number, not an instruction
		}
	}
}

// checkBytecode compiles `local a, b; local c = {x = a}`, and decodes it.
func checkBytecode() error {
	field := &ast.Field{Key: &ast.StringExpr{Value: "x"}, Value: &ast.IdentExpr{Value: "a"}}
	proto, err := lua.Compile([]ast.Stmt{
		&ast.LocalAssignStmt{Names: []string{"a", "b"}},
		&ast.LocalAssignStmt{Names: []string{"c"}, Exprs: []ast.Expr{&ast.TableExpr{Fields: []*ast.Field{field}}}},
	}, "check")
	if err != nil {
		return err
	}
	pc := slices.IndexFunc(proto.Code, func(word uint32) bool { return Instruction(word).Op() == lua.OP_NEWTABLE })
	made, stored := At(proto, pc), At(proto, pc+1)
	if made.A() != 2 || made.B() != 0 || made.C() != 1 || stored.Op() != lua.OP_SETTABLEKS || stored.B() != FirstConstant {
		return errors.New("its instructions are encoded in another way")
	}
	return nil
}

// ChunkAddress is the address of the name that a function's chunk was compiled with. The engine
// never copies that name, so all the functions of a chunk give the same address.
func ChunkAddress(function *lua.FunctionProto) uintptr {
	return uintptr(unsafe.Pointer(unsafe.StringData(function.SourceName)))
}

// checkChunks compiles `return function() end`.
func checkChunks() error {
	named := &lua.FunctionProto{SourceName: "check"}
	inner := &ast.FunctionExpr{ParList: &ast.ParList{}}
	chunk, err := lua.Compile([]ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{inner}}}, named.SourceName)
	if err != nil {
		return err
	}
	if ChunkAddress(chunk) != ChunkAddress(named) || ChunkAddress(chunk.FunctionPrototypes[0]) != ChunkAddress(named) {
		return errors.New("the functions of a chunk do not share its name")
	}
	return nil
}
