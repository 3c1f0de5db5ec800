package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// maxListItems is how many list items the compiler can number in one constructor.
const maxListItems = 500 * 50

// splitConstructor fixes table constructors, whose list items are stored 50 at a
// time. The compiler repeats a full batch when a keyed field or an open call follows
// it, lets a last keyed call spill into the list, and loses count past 511 batches.
func splitConstructor(e *ast.TableExpr) ast.Expr {
	items, safe := 0, len(e.Fields)
	for i, field := range e.Fields {
		if field.Key != nil {
			single(field.Value)
		}
		afterBatch := items > 0 && items%lua.FieldsPerFlush == 0
		if items == maxListItems || afterBatch && (field.Key != nil || i == len(e.Fields)-1 && isOpen(field.Value)) {
			safe = min(safe, i)
		}
		if field.Key == nil && i < safe {
			items++
		}
	}
	if safe == len(e.Fields) {
		return e
	}
	// Each part is followed by its count of list items: 0 if it is keyed, -1 if open.
	parts := at(e, &ast.TableExpr{})
	add := func(fields []*ast.Field, count int) {
		if count >= 0 {
			single(fields[len(fields)-1].Value)
		}
		parts.Fields = append(parts.Fields, &ast.Field{Value: at(e, &ast.TableExpr{Fields: fields})},
			&ast.Field{Value: number(e, float64(count))})
	}
	add(e.Fields[:safe], items)
	for rest := e.Fields[safe:]; len(rest) > 0; {
		keyed, length := rest[0].Key != nil, 1
		for length < min(len(rest)-1, maxListItems) && (rest[length].Key != nil) == keyed {
			length++
		}
		switch {
		case keyed:
			add(rest[:length], 0)
		case len(rest) == 1:
			add(rest, -1)
		default:
			add(rest[:length], length)
		}
		rest = rest[length:]
	}
	return callPlaceholder(e, joinPlaceholder, splitConstructor(parts))
}

func joinParts(L *lua.LState) int {
	parts := L.CheckTable(1)
	var whole *lua.LTable
	length := 0
	for i := 1; i < parts.Len(); i += 2 {
		part, count := parts.RawGetInt(i).(*lua.LTable), int(lua.LVAsNumber(parts.RawGetInt(i+1)))
		if count < 0 {
			count = part.Len()
		}
		switch {
		case whole == nil:
			whole = part
		case count == 0:
			for key, value := part.Next(lua.LNil); key != lua.LNil; key, value = part.Next(key) {
				whole.RawSet(key, value)
			}
		default:
			for item := 1; item <= count; item++ {
				whole.RawSetInt(length+item, part.RawGetInt(item))
			}
		}
		length += count
	}
	L.Push(whole)
	return 1
}
