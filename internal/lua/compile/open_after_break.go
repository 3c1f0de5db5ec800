package compile

import "github.com/yuin/gopher-lua/ast"

// closeAfterBreak fixes a break that leaves the captured locals of inner blocks
// open, so that closures later see whatever takes their place. A goto closes them.
func closeAfterBreak(loop ast.Stmt, inside contents) ast.Stmt {
	if inside.functions == 0 || inside.breaks == 0 {
		return loop
	}
	const label = "(after loop)"
	closing := markLabels([]ast.Stmt{at(loop, &ast.GotoStmt{Label: label}), at(loop, &ast.LabelStmt{Name: label})})
	return block(loop, loop, block(loop, closing...))
}
