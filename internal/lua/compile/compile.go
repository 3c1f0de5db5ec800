// Package compile compiles Lua with gopher-lua, after rewriting the syntax tree into forms that its compiler gets
// right. Each repair's comment states the fault, and a test fails once the engine no longer has it.
//
//   - compile.go has [Chunk], and chooses the repairs for each kind of node. walk.go traverses the tree.
//   - assignments.go, constructors.go, loops.go, labels.go, numbers.go and operators.go have the repairs for that
//     syntax.
//   - nodes.go builds new nodes, and has the placeholders through which rewritten code calls Go functions.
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

// finish makes the repairs that need the bytecode, in a function and all those inside it.
func finish(proto *lua.FunctionProto) {
	closeOnlyWhatGotoLeaves(proto)
	interp.HintSmallTables(proto)
	fillPlaceholders(proto)
	for _, inner := range proto.FunctionPrototypes {
		finish(inner)
	}
}

// repairExpr returns the replacement for an expression whose parts have been repaired already.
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

// repairStmt returns the replacement for a statement whose parts have been repaired already. inside counts what the
// statement contains, and locals names the variables that are in scope.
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
