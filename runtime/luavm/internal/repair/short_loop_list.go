package repair

import "github.com/yuin/gopher-lua/ast"

// threeLoopValues mends a generic for that fits its list to the count of its
// variables and not to three, so that for k, v in next, t starts from a stale key.
func threeLoopValues(s *ast.GenericForStmt) ast.Stmt {
	if len(s.Exprs) == 1 && isOpen(s.Exprs[0]) {
		return s
	}
	declaration, values := temporaries(s, "loop", 3, s.Exprs...)
	s.Exprs = values
	return block(s, declaration, s)
}
