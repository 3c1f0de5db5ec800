package stdlib

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// folder is a listing that a script is going through. It holds nothing open.
type folder struct {
	unread []lua.LValue
	closed bool
}

func newFolderType(L *lua.LState) *lua.LTable {
	methods := interp.NewTable(L, 0, 2)
	SetFunction(L, methods, "next", nextName)
	SetFunction(L, methods, "close", closeFolder)
	return option(L, "__index", methods)
}

func (l *lfs) dir(L *lua.LState) int {
	listed, err := l.call(L, "list", pathArg(L, 1))
	if err != nil {
		message, _ := explain(err)
		Raise(L, "cannot open %s: %s", Text(L, 1), message)
	}
	opened := &folder{unread: []lua.LValue{lua.LString("."), lua.LString("..")}}
	if names, ok := listed.(*lua.LTable); ok {
		for i := range interp.Length(names) {
			opened.unread = append(opened.unread, interp.Item(names, i+1))
		}
	}
	L.Push(L.NewFunction(nextName))
	L.Push(&lua.LUserData{Value: opened, Env: L.Env, Metatable: l.folderType})
	return 2
}

func checkFolder(L *lua.LState) *folder {
	if handle, ok := L.Get(1).(*lua.LUserData); ok {
		if opened, ok := handle.Value.(*folder); ok {
			return opened
		}
	}
	WrongType(L, 1, "directory metatable")
	return nil
}

func nextName(L *lua.LState) int {
	opened := checkFolder(L)
	if opened.closed {
		Refuse(L, 1, "closed directory")
	}
	if len(opened.unread) == 0 {
		return closeFolder(L)
	}
	L.Push(opened.unread[0])
	opened.unread = opened.unread[1:]
	return 1
}

func closeFolder(L *lua.LState) int {
	*checkFolder(L) = folder{closed: true}
	return 0
}
