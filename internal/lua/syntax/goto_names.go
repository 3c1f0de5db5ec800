package syntax

import (
	"crypto/rand"
	"reflect"

	"github.com/yuin/gopher-lua/ast"
)

// In Lua 5.1 and LuaJIT, goto can name a variable or a field, but the engine always takes it for a keyword. So the
// engine is given another name, which is changed back in the tree.

// hideGoto respells a goto that is a name. The alias is random, so that no string or name in the source can equal it.
func (r *respelling) hideGoto(t token) {
	if r.gotoAlias == "" {
		r.gotoAlias = "_" + rand.Text()
	}
	r.replace(t.start, t.end, r.gotoAlias)
}

// restoreGoto uses reflection because a name can stand in a dozen kinds of node, and few sources come here. It keeps a
// list of its own instead of recursing, since nothing has bounded the tree's depth yet.
func restoreGoto(chunk []ast.Stmt, alias string) {
	for pending := []reflect.Value{reflect.ValueOf(chunk)}; len(pending) > 0; {
		value := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch value.Kind() {
		case reflect.Interface, reflect.Pointer:
			pending = append(pending, value.Elem())
		case reflect.Slice:
			for i := range value.Len() {
				pending = append(pending, value.Index(i))
			}
		case reflect.Struct:
			for i := range value.NumField() {
				pending = append(pending, value.Field(i))
			}
		case reflect.String:
			if value.String() == alias {
				value.SetString("goto")
			}
		}
	}
}
