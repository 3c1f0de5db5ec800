package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// The compiler's goto closes every upvalue of its function, which cuts closures off from locals that are still in
// scope. No rewriting of the tree avoids that, so the bytecode is patched. markLabels puts a marker after each label: a
// local that is set to a placeholder. The register that the marker is given shows how many locals are in scope at the
// label, and closeOnlyWhatGotoLeaves makes the goto close only the registers from there up.

func markLabels(stmts []ast.Stmt) []ast.Stmt {
	marked := make([]ast.Stmt, 0, len(stmts))
	for _, stmt := range stmts {
		marked = append(marked, stmt)
		if _, ok := stmt.(*ast.LabelStmt); ok {
			marker, _ := temporaries(stmt, "label", 1, placeholder(stmt, labelPlaceholder))
			marked = append(marked, block(stmt, marker))
		}
	}
	return marked
}

// endScopeBeforeLastLabels wraps the statements before a block's last labels in a block of their own. A goto may jump
// past a local's declaration only to the end of a block, and a label with a marker after it is no longer there.
func endScopeBeforeLastLabels(stmts []ast.Stmt) []ast.Stmt {
	end := len(stmts)
	for end > 0 {
		if _, ok := stmts[end-1].(*ast.LabelStmt); !ok {
			break
		}
		end--
	}
	if end == 0 || end == len(stmts) {
		return stmts
	}
	return append([]ast.Stmt{block(stmts[0], markLabels(stmts[:end])...)}, stmts[end:]...)
}

func closeOnlyWhatGotoLeaves(proto *lua.FunctionProto) {
	for pc := range proto.Code {
		if interp.At(proto, pc).Op() != lua.OP_CLOSE {
			continue
		}
		target := pc + 2
		if next := interp.At(proto, pc+1); next.Op() == lua.OP_JMP {
			target += next.Jump()
		} else if next.Op() != lua.OP_NOP {
			continue
		}
		if marker := interp.At(proto, target); marker.Op() == lua.OP_LOADK &&
			proto.Constants[marker.Bx()] == lua.LString(labelPlaceholder) {
			interp.SetA(proto, pc, marker.A())
		}
	}
}
