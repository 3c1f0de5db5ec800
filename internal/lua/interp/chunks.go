package interp

import (
	"errors"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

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
