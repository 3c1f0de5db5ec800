package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/sennit/sennit/internal/lua/interp"
)

// constructor gives each list item a key, except a last one with any number of values:
// https://www.lua.org/manual/5.1/manual.html#2.5.7
//
// The compiler would store the items in batches of 50, and has three faults there:
//
//   - It repeats a full batch when a keyed field, or a call with many results, follows it.
//   - It lets the extra results of a last keyed field spill into the list.
//   - It loses count past 511 batches: https://github.com/yuin/gopher-lua/pull/537
func (w *walker) constructor(e *ast.TableExpr) ast.Expr {
	site, onlyNames := interp.Site{Line: e.Line()}, hasDistinctNames(e.Fields)
	for i, field := range e.Fields {
		line := field.Value.Line()
		switch _, isName := field.Key.(*ast.StringExpr); {
		case field.Key == nil && i == len(e.Fields)-1 && isOpen(field.Value):
			field.Value = w.expr(field.Value)
			continue
		case field.Key == nil:
			site.Items++
			field.Key = w.operand(w.literal(line, lua.LNil))
			w.siteOf(field.Key).Role, w.siteOf(field.Key).Items = interp.ItemKey, site.Items
		case isName || site.Items == 0:
			site.Fields++
			if field.Key = w.operand(w.expr(field.Key)); onlyNames {
				w.siteOf(field.Key).Role = interp.FieldKey
			}
		default:
			site.Fields++
			field.Key = place(w, &ast.UnaryNotOpExpr{Expr: w.operand(w.expr(field.Key))},
				interp.Site{Line: line, Role: interp.ComputedKey, Items: site.Items})
		}
		field.Value = w.expr(field.Value)
	}
	return place(w, e, site)
}

func hasDistinctNames(fields []*ast.Field) bool {
	seen := map[string]bool{}
	for _, field := range fields {
		if name, isName := field.Key.(*ast.StringExpr); isName && !seen[name.Value] {
			seen[name.Value] = true
		} else if field.Key != nil {
			return false
		}
	}
	return true
}
