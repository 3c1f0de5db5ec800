package interp

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// word is one of the engine's instructions.
type word uint32

// firstConstant is the least B or C operand that names a constant and not a register.
const firstConstant = 256

func (w word) op() int { return int(w >> 26) }
func (w word) a() int  { return int(w >> 18 & 0xFF) }
func (w word) b() int  { return int(w & 0x1FF) }
func (w word) c() int  { return int(w >> 9 & 0x1FF) }
func (w word) bx() int { return int(w & 0x3FFFF) }

// jump is a distance from the next instruction.
func (w word) jump() int { return w.bx() - 0x1FFFF }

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
	pc := slices.IndexFunc(proto.Code, func(w uint32) bool { return word(w).op() == lua.OP_NEWTABLE })
	made, stored := word(proto.Code[pc]), word(proto.Code[pc+1])
	if made.a() != 2 || made.b() != 0 || made.c() != 1 || stored.op() != lua.OP_SETTABLEKS || stored.b() != firstConstant ||
		lua.OP_NOP != 41 || lua.OP_POW != lua.OP_ADD+5 {
		return errors.New("its instructions are encoded in another way")
	}
	return nil
}
