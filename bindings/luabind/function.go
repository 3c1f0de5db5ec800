package luabind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/bridge"
)

func (b *Binding) function(L *lua.LState, function *bridge.Function) *lua.LFunction {
	quick, slots := function.Quick, &b.instance.Slots
	takesOneText := quick != nil && slices.Equal(quick.Params, []bridge.Form{bridge.FormText})
	return L.NewFunction(func(L *lua.LState) int {
		returned := false
		defer func() {
			if !returned {
				b.raiseRecovered(L, recover())
			}
		}()
		var result bridge.Value
		var err error
		filled := false
		if takesOneText { // the commonest kind, for which fillSlots would be a third of the cost
			text, isText := L.Get(1).(lua.LString)
			slots[0].Text, filled = string(text), isText && L.GetTop() == 1
		} else if quick != nil {
			filled = fillSlots(L, quick.Params, slots)
		}
		if !filled || b.instance.Callbacks {
			result, err = function.Call(b.frame(L))
		} else if err = quick.Call(slots); err == nil {
			switch returned = true; quick.Result {
			case bridge.FormText:
				L.Push(lua.LString(slots[0].Text))
				return 1
			case bridge.FormFloat:
				L.Push(lua.LNumber(slots[0].Float))
				return 1
			}
			result, err = function.QuickResult(b.frame(L), &slots[0])
		}
		if returned = true; err != nil {
			b.Raise(L, err)
		}
		if result == nil {
			return 0
		}
		L.Push(result.(lua.LValue))
		return 1
	})
}

func fillSlots(L *lua.LState, forms []bridge.Form, slots *bridge.Slots) bool {
	for i, form := range forms {
		fits := false
		switch arg := L.Get(i + 1).(type) {
		case lua.LString:
			slots[i].Text, fits = string(arg), form == bridge.FormText
		case lua.LNumber:
			fits = slots[i].SetNumber(form, float64(arg))
		case lua.LBool:
			slots[i].Bool, fits = bool(arg), form == bridge.FormBool
		}
		if !fits {
			return false
		}
	}
	return L.GetTop() == len(forms)
}
