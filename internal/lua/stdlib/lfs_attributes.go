package stdlib

import (
	"io/fs"
	"math"
	"syscall"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
)

// numbers pairs each numeric attribute with the field of files.stat that has it.
var numberAttributes = []struct{ attribute, field string }{
	{"dev", "device"}, {"ino", "inode"}, {"nlink", "links"}, {"uid", "user"}, {"gid", "group"},
	{"access", "accessed"}, {"modification", "modified"}, {"change", "changed"}, {"size", "size"},
}

// modeName returns lfs's word for a type of files.stat.
func modeName(fileType string) string {
	switch fileType {
	case "folder":
		return "directory"
	case "pipe":
		return "named pipe"
	case "character":
		return "char device"
	case "block":
		return "block device"
	}
	return fileType
}

func (l *lfs) stat(L *lua.LState, path lua.LString, follow bool) (*lua.LTable, error) {
	if path == "" {
		return nil, syscall.ENOENT
	}
	result, err := l.call(L, "stat", path, option(L, "follow", lua.LBool(follow)))
	if err != nil {
		return nil, err
	}
	if info, ok := result.(*lua.LTable); ok {
		return info, nil
	}
	return nil, syscall.ENOENT
}

func fillAttributes(L *lua.LState, attributes, info *lua.LTable) {
	for _, pair := range numberAttributes {
		number := float64(lua.LVAsNumber(interp.Field(info, pair.field)))
		interp.SetField(L, attributes, pair.attribute, lua.LNumber(math.Floor(number)))
	}
	interp.SetField(L, attributes, "mode", lua.LString(modeName(interp.Field(info, "type").String())))
	permissions := fs.FileMode(lua.LVAsNumber(interp.Field(info, "mode"))).Perm()
	interp.SetField(L, attributes, "permissions", lua.LString(permissions.String()[1:]))
}

// attributes returns all of them, in the second argument if that is a table, or else the one that it names.
func (l *lfs) attributes(L *lua.LState, follow bool) int {
	path := pathArg(L, 1)
	name, isNamed := AsText(L.Get(2))
	if name == "target" && !follow {
		target, err := l.call(L, "read_link", path)
		if err != nil {
			return pushFailure(L, "could not obtain link target: ", err)
		}
		L.Push(target)
		return 1
	}
	info, err := l.stat(L, path, follow)
	if err != nil {
		return pushFailure(L, "cannot obtain information from file '"+Text(L, 1)+"': ", err)
	}
	attributes, ok := L.Get(2).(*lua.LTable)
	if !ok {
		attributes = interp.NewTable(L, 0, len(numberAttributes)+2)
	}
	fillAttributes(L, attributes, info)
	if isNamed {
		return pushAttribute(L, attributes, name)
	}
	if interp.Field(info, "type") == lua.LString("link") {
		target, _ := l.call(L, "read_link", path) // a link that has gone meanwhile has none
		interp.SetField(L, attributes, "target", target)
	}
	L.Push(attributes)
	return 1
}

func pushAttribute(L *lua.LState, attributes *lua.LTable, name string) int {
	value := interp.Field(attributes, name)
	switch {
	case name == "rdev" || name == "blocks" || name == "blksize":
		Raise(L, "the attribute '%s' is not available in Sennit", name)
	case value == lua.LNil:
		Raise(L, "invalid attribute name '%s'", name)
	}
	L.Push(value)
	return 1
}
