package compile

import "github.com/yuin/gopher-lua/ast"

// threeLoopValues fixes a generic for that fits its list to the count of its
// variables and not to three, so that for k, v in next, t starts from a stale key,
// and that overwrites the result of an inner call, as in for x in m().each(y).
func threeLoopValues(s *ast.GenericForStmt) ast.Stmt {
	declaration, values := temporaries(s, "loop", 3, s.Exprs...)
	s.Exprs = values
	return block(s, declaration, s)
}
