package repair

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// A goto closes every upvalue of its function, which cuts closures off from locals
// that are still alive. No tree avoids that, so each label is followed by a marker,
// whose register tells after compiling how many locals are alive there.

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

// endScopeBeforeLastLabels keeps it legal to jump past locals to the end of a block.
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

// The fields of an instruction.
const (
	opcodeShift  = 26
	registerMask = 0xFF << 18
	operandMask  = 1<<18 - 1
	jumpBias     = operandMask >> 1
)

func closeOnlyWhatGotoLeaves(proto *lua.FunctionProto) {
	code := proto.Code
	is := func(pc, opcode int) bool { return pc >= 0 && pc < len(code) && int(code[pc]>>opcodeShift) == opcode }
	for pc := range code {
		target := pc + 2
		if is(pc+1, lua.OP_JMP) {
			target += int(code[pc+1]&operandMask) - jumpBias
		} else if !is(pc+1, lua.OP_NOP) {
			continue
		}
		if is(pc, lua.OP_CLOSE) && is(target, lua.OP_LOADK) && proto.Constants[code[target]&operandMask] == lua.LString(labelPlaceholder) {
			code[pc] = code[pc]&^registerMask | code[target]&registerMask
		}
	}
}
