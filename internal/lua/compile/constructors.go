package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// Table constructors: https://www.lua.org/manual/5.1/manual.html#2.5.7

// maxListItems is how many list items the compiler can number in one constructor.
const maxListItems = 500 * 50

// splitConstructor splits a constructor that the compiler would get wrong into smaller ones, which joinParts merges at
// run time. List items are stored in batches of 50, and the compiler has three faults there:
//
//   - It repeats a full batch when a keyed field, or a call with many results, follows it.
//   - It lets the extra results of a last keyed field spill into the list.
//   - It loses count past 511 batches: https://github.com/yuin/gopher-lua/pull/537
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
	// In parts, each smaller constructor is followed by its count of list items. That is 0 if its fields are keyed, and
	// -1 if the count is known only at run time.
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

// joinParts merges the tables that splitConstructor has listed into the first of them.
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

// constructByCall keeps computed keys away from the engine's own store; see storeByCall. From the first field whose key
// is not a string, it turns the fields into a flat list of keys and values, which finishTable stores. They are still
// evaluated in their order in the source.
func constructByCall(e *ast.TableExpr) ast.Expr {
	items, first := 0, len(e.Fields)
	for i, field := range e.Fields {
		if _, named := field.Key.(*ast.StringExpr); field.Key == nil {
			items++
		} else if !named {
			first = i
			break
		}
	}
	if first == len(e.Fields) {
		return splitConstructor(e)
	}
	for _, field := range e.Fields[:first] {
		single(field.Value)
	}
	rest, pairs := at(e, &ast.TableExpr{}), 0
	for i, field := range e.Fields[first:] {
		switch {
		case field.Key != nil:
			rest.Fields = append(rest.Fields, &ast.Field{Value: single(field.Key)}, &ast.Field{Value: single(field.Value)})
		case first+i == len(e.Fields)-1 && isOpen(field.Value):
			rest.Fields = append(rest.Fields, field)
			continue
		default:
			rest.Fields = append(rest.Fields, &ast.Field{Value: placeholder(e, itemPlaceholder)},
				&ast.Field{Value: single(field.Value)})
		}
		pairs++
	}
	numberFields(rest, pairs)
	start := splitConstructor(at(e, &ast.TableExpr{Fields: e.Fields[:first]}))
	return callPlaceholder(e, finishPlaceholder, start, number(e, float64(items)), splitConstructor(rest),
		number(e, float64(pairs)))
}

// numberFields writes that flat list as {[1] = k, [2] = v, ...}. Plain list items wait in registers until their batch
// is stored, so nested constructors would run out of registers. A very long list is left as it is, since each position
// would take a constant.
func numberFields(rest *ast.TableExpr, pairs int) {
	const fewPairs, mostPairs = 3, 1000
	if len(rest.Fields) != 2*pairs || pairs <= fewPairs || pairs > mostPairs {
		return
	}
	for i, field := range rest.Fields {
		field.Key = number(rest, float64(i+1))
	}
}

// listItem is the key, in that flat list, of a field that has none.
var listItem = &lua.LUserData{Metatable: lua.LNil}

// finishTable adds that flat list to a table. Its arguments are the table, the count of list items already in it, the
// flat list, and the count of pairs there; any values after the pairs are the results of a last call.
//
// It stores the list items first, nils too, as the engine does. Lua stores them in batches of 50, so an item wins over
// a keyed field of the same index unless its batch was stored before that field.
func finishTable(L *lua.LState) int {
	table, before, rest, pairs := L.CheckTable(1), L.CheckInt(2), L.CheckTable(3), L.CheckInt(4)
	items := before
	for i := 1; i <= max(2*pairs, rest.Len()); i++ {
		if i > 2*pairs || i%2 == 0 && rest.RawGetInt(i-1) == listItem {
			items++
			table.RawSetInt(items, rest.RawGetInt(i))
		}
	}
	for i := 1; i < 2*pairs; i += 2 {
		key := rest.RawGetInt(i)
		index, isNumber := key.(lua.LNumber)
		stored := before - before%lua.FieldsPerFlush
		switch {
		case key == listItem:
			before++
		case !isNumber || index <= lua.LNumber(stored) || index > lua.LNumber(items) || index != lua.LNumber(int(index)):
			interp.Set(L, table, key, rest.RawGetInt(i+1))
		}
	}
	L.Push(table)
	return 1
}
