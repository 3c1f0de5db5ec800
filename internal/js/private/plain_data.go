package private

import (
	"errors"

	"github.com/dop251/goja"
)

// This file recognises the arrays and objects that JSON can be written from without running any script code. It exists
// only for speed; docs/performance.md has the figures.

func baseAt(o *goja.Object) *baseObject { return (*baseObject)(open(o).self.data) }

func hasToJSON(o *goja.Object) bool {
	_, found := baseAt(o).values["toJSON"]
	return found
}

// HasStockPrototypes reports whether arrays and objects inherit no toJSON. PlainItems and PlainObject rely on it.
func (m *Maker) HasStockPrototypes() bool {
	object, array := m.plainSample().Prototype(), m.arraySample().Prototype()
	return object.Prototype() == nil && array.Prototype() == object && !hasToJSON(object) && !hasToJSON(array)
}

// ObjectsHaveTag reports whether every object inherits a Symbol.toStringTag.
func (m *Maker) ObjectsHaveTag() bool { return m.plainSample().GetSymbol(goja.SymToStringTag) != nil }

// PlainItems returns the items of an ordinary array that has no other properties, in which a hole is nil. They must not
// be changed.
func (m *Maker) PlainItems(o *goja.Object) (items []goja.Value, ok bool) {
	sample := m.arraySample()
	if open(o).self.methods != open(sample).self.methods {
		return nil, false
	}
	self := (*arrayObject)(open(o).self.data)
	return self.values, self.prototype == baseAt(sample).prototype && len(self.baseObject.values) == 1 &&
		self.propValueCount == 0 && int64(self.length) == int64(len(self.values))
}

// PlainObject counts the properties of an ordinary object that has no toJSON and no symbol, and inherits none from a
// class. inOrder is false if EachProperty may give them in another order than the language does.
func (m *Maker) PlainObject(o *goja.Object) (count int, inOrder, ok bool) {
	const mostClasses = 8
	root := baseAt(m.plainSample()).prototype
	for link, depth := o, 0; link != nil && (link != root || depth == 0); link, depth = baseAt(link).prototype, depth+1 {
		if depth > mostClasses || open(link).self.methods != ordinaryMethods || baseAt(link).class != "Object" ||
			baseAt(link).symValues != nil || hasToJSON(link) {
			return 0, false, false
		}
	}
	names := baseAt(o).propNames
	for _, name := range names {
		if name != "" && name[0]-'0' <= 9 {
			return len(names), false, true
		}
	}
	return len(names), true, true
}

func checkPlainData(vm *goja.Runtime) error {
	maker := NewMaker(vm)
	for _, prototype := range []string{"Array.prototype", "Object.prototype"} {
		wasStock, holder := maker.HasStockPrototypes(), evaluate(vm, prototype)
		if baseOf(holder).Addr().UnsafePointer() != open(holder).self.data || holder.Set("toJSON", 1) != nil ||
			!wasStock || maker.HasStockPrototypes() || holder.Delete("toJSON") != nil {
			return errors.New("it keeps the properties of " + prototype + " in another way")
		}
	}
	return nil
}
