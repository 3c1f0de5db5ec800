// Package compile compiles Lua with gopher-lua, after rewriting the syntax tree
// into forms that its compiler gets right. Each fault has a file of its own, and a
// test that fails once the engine no longer needs it.
package compile

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Error is source that must be refused before it is compiled.
type Error struct {
	Line    int
	Message string
	TooDeep bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Chunk is lua.Compile with the repairs. It changes chunk.
func Chunk(chunk []ast.Stmt, name string) (proto *lua.FunctionProto, err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case *Error:
			err = recovered
		default:
			err = fmt.Errorf("the compiler failed: %v", recovered)
		}
	}()
	if proto, err = lua.Compile(new(walker).block(chunk), name); err == nil {
		finish(proto)
	}
	return proto, err
}

func finish(proto *lua.FunctionProto) {
	closeOnlyWhatGotoLeaves(proto)
	interp.HintSmallTables(proto)
	fillPlaceholders(proto)
	for _, inner := range proto.FunctionPrototypes {
		finish(inner)
	}
}

// repairExpr is given each expression after its parts.
func repairExpr(expr ast.Expr) ast.Expr {
	switch expr := expr.(type) {
	case *ast.NumberExpr:
		return decimalLiteral(expr)
	case *ast.LogicalOpExpr, *ast.UnaryNotOpExpr:
		return foldConstantTest(expr)
	case *ast.ArithmeticOpExpr:
		if expr.Operator == "^" {
			return powerByCall(expr)
		}
		return negativeZeroByCall(moduloByCall(expr))
	case *ast.UnaryMinusOpExpr:
		return negativeZeroByCall(expr)
	case *ast.StringConcatOpExpr:
		return concatByCall(expr)
	case *ast.TableExpr:
		return constructByCall(expr)
	}
	return expr
}

// repairStmt is given each statement after its parts.
func repairStmt(stmt ast.Stmt, inside contents, locals []string) ast.Stmt {
	switch stmt := stmt.(type) {
	case *ast.AssignStmt:
		if inside.calls > 0 && readsLocalLate(stmt, locals) {
			return storeAfterValue(stmt, locals)
		}
		return assignThroughTemporaries(stmt)
	case *ast.FuncDefStmt:
		return defineByStore(stmt)
	case *ast.LocalAssignStmt:
		return scopeAfterFunction(stmt)
	case *ast.IfStmt:
		return dropDeadBranch(stmt)
	case *ast.WhileStmt:
		if truth, known := constantTruth(stmt.Condition); known && !truth {
			return block(stmt)
		}
		stmt.Stmts = startWithoutJump(stmt, stmt.Stmts)
		return closeAfterBreak(stmt, inside)
	case *ast.RepeatStmt:
		stmt.Stmts = startWithoutJump(stmt, stmt.Stmts)
		return closeAfterBreak(stmt, inside)
	case *ast.NumberForStmt:
		return closeAfterBreak(convertBounds(stmt), inside)
	case *ast.GenericForStmt:
		stmt.Stmts = startWithoutJump(stmt, stmt.Stmts)
		return closeAfterBreak(threeLoopValues(stmt), inside)
	}
	return stmt
}
