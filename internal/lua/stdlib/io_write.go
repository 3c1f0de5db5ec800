package stdlib

import (
	lua "github.com/yuin/gopher-lua"
)

func (l *ioLibrary) write(L *lua.LState, f *file, first int) int {
	for i := first; i <= L.GetTop(); i++ {
		wasFlushed := !f.unwritten()
		err := f.write(Text(L, i))
		if wasFlushed && f.unwritten() {
			l.files.unflushed[f] = struct{}{}
		}
		if err != nil && f.mustWrite {
			L.RaiseError("cannot write to standard output: %v", err)
		}
		if err != nil {
			return pushOutcome(L, err)
		}
	}
	return pushOutcome(L, nil)
}

func seek(L *lua.LState) int {
	f := checkFile(L)
	whence := checkOption(L, 2, "cur", "set", "cur", "end") // in the order of io's constants
	var offset int64
	if L.Get(3) != lua.LNil {
		offset = int64(L.CheckNumber(3))
	}
	position, err := f.seek(offset, whence)
	if err != nil {
		return pushOutcome(L, err)
	}
	L.Push(lua.LNumber(position))
	return 1
}

// setvbuf leaves the standard streams unbuffered, to keep their order with print.
func setvbuf(L *lua.LState) int {
	f := checkFile(L)
	mode := buffering(checkOption(L, 2, "", "full", "line", "no"))
	if f.release != nil {
		f.buffering = mode
	}
	return pushOutcome(L, f.flush())
}
