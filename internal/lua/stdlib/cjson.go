package stdlib

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
)

// Lua CJSON 2.1, https://github.com/openresty/lua-cjson. The json module reads and writes all the text, so that there
// is one parser and one encoder, with one set of limits.

// Modules gives the libraries a VM's declared modules.
type Modules interface {
	// Require returns a module's table, or LNil.
	Require(L *lua.LState, name string) lua.LValue
	// Fill makes the fields of a lazy row, and leaves any other value alone.
	Fill(L *lua.LState, value lua.LValue)
}

// Protect calls a function for one result, and catches its error unless that stops the script.
type Protect func(L *lua.LState, function lua.LValue, args []lua.LValue) (lua.LValue, *lua.ApiError)

// jsonModule is the json module of one VM, with the values that all its instances of cjson share.
type jsonModule struct {
	options *Options
	modules Modules
	protect Protect

	encoder, decoder, null lua.LValue
	// withNaN holds the options under which the module takes and writes NaN and the infinities.
	withNaN *lua.LTable

	emptyArray                          *lua.LUserData
	arrayMetatable, emptyArrayMetatable *lua.LTable
}

// findJSON returns nil if the VM has no json module, or has a host's own of that name.
func findJSON(L *lua.LState, options *Options, modules Modules, protect Protect) *jsonModule {
	module, ok := modules.Require(L, "sennit.json").(*lua.LTable)
	if !ok {
		return nil
	}
	j := &jsonModule{
		options: options, modules: modules, protect: protect,
		encoder: interp.Field(module, "encode"), decoder: interp.Field(module, "decode"),
		null: interp.Field(module, "null"), withNaN: interp.NewTable(L, 0, 1), emptyArray: L.NewUserData(),
		arrayMetatable: interp.NewTable(L, 0, 0), emptyArrayMetatable: interp.NewTable(L, 0, 0),
	}
	if j.encoder == lua.LNil || j.decoder == lua.LNil || j.null == lua.LNil {
		return nil
	}
	interp.SetField(L, j.withNaN, "nan", lua.LTrue)
	return j
}

// cjson is one instance of the library. Each has its own settings.
type cjson struct {
	*jsonModule
	cjsonSettings
	// safe says that encode and decode return their errors.
	safe bool
}

func (j *jsonModule) newCJSON(L *lua.LState, safe bool) *lua.LTable {
	c, l := &cjson{j, defaultCJSONSettings, safe}, library{L, interp.NewTable(L, 0, 20)}
	l.setValue("_NAME", lua.LString("cjson"))
	l.setValue("_VERSION", lua.LString("2.1.0"))
	l.setValue("null", j.null)
	l.setValue("empty_array", j.emptyArray)
	l.setValue("array_mt", j.arrayMetatable)
	l.setValue("empty_array_mt", j.emptyArrayMetatable)
	l.set("encode", c.conversion(c.encode))
	l.set("decode", c.conversion(c.decode))
	l.set("new", func(L *lua.LState) int {
		L.Push(j.newCJSON(L, safe))
		return 1
	})
	c.offerSettings(l)
	return l.table
}

// conversion makes encode or decode. Their errors are strings, as scripts expect, except that a limit keeps its code.
func (c *cjson) conversion(convert func(*lua.LState, lua.LValue) (lua.LValue, error)) lua.LGFunction {
	return func(L *lua.LState) int {
		if L.GetTop() != 1 {
			Refuse(L, 1, "expected 1 argument")
		}
		converted, err := convert(L, L.Get(1))
		if err == nil {
			L.Push(converted)
			return 1
		}
		if c.safe {
			L.Push(lua.LNil)
			return 1 + pushString(L, err.Error())
		}
		if cause, ok := errors.AsType[*fault.Error](err); ok && cause.Code == fault.Limit {
			c.options.Raise(L, err)
		}
		check(L, err)
		return 0
	}
}

// call calls a function of the json module.
func (j *jsonModule) call(L *lua.LState, function, value lua.LValue, nan bool) (lua.LValue, error) {
	args := []lua.LValue{value, j.withNaN}
	if !nan {
		args = args[:1]
	}
	converted, failure := j.protect(L, function, args)
	if failure == nil {
		return converted, nil
	}
	cause, ok := errors.AsType[*fault.Error](adapter.Cause(failure.Object))
	if !ok || cause.Code == fault.Panic {
		L.Error(failure.Object, 0)
	}
	return nil, cause
}

func (c *cjson) encode(L *lua.LState, value lua.LValue) (lua.LValue, error) {
	s := shaper{cjson: c, state: L}
	value, _, err := s.shape(value, 0)
	if err != nil {
		return nil, err
	}
	encoded, err := c.call(L, c.encoder, value, c.invalidNumbers == lua.LTrue)
	if err != nil {
		return nil, err
	}
	// JSON has these two characters only inside strings, and never as part of an escape.
	text, err := c.escape(L, PlainText(encoded), "\x7f", `\u007f`)
	if err == nil && c.escapeSlash {
		text, err = c.escape(L, text, "/", `\/`)
	}
	return lua.LString(text), err
}

func (c *cjson) escape(L *lua.LState, text, character, escape string) (string, error) {
	count := strings.Count(text, character)
	if count == 0 {
		return text, nil
	}
	if count > (c.options.MaxBytes-len(text))/(len(escape)-1) {
		return "", c.options.sizeError("cjson.encode")
	}
	out := result{L: L, options: c.options, name: "cjson.encode"}
	out.reserve(len(text) + count*(len(escape)-1))
	for ; count > 0; count-- {
		var before string
		before, text, _ = strings.Cut(text, character)
		out.add(before)
		out.add(escape)
	}
	out.add(text)
	return out.text.String(), nil
}

func (c *cjson) decode(L *lua.LState, value lua.LValue) (lua.LValue, error) {
	text, ok := AsText(value)
	if !ok {
		return nil, fmt.Errorf("bad argument #1 to 'decode' (string expected, got %s)", value.Type())
	}
	decoded, err := c.call(L, c.decoder, lua.LString(text), c.decodeInvalidNumbers)
	if err != nil && strings.Contains(err.Error(), "set `") { // the advice names an option that cjson lacks
		return nil, fmt.Errorf("%w (with json.decode, since cjson.decode takes no options)", err)
	}
	if err == nil && (c.markArrays || c.decodeDepth < deepestJSON) {
		err = c.finishDecoded(L, decoded, 1)
	}
	return decoded, err
}

// finishDecoded applies the settings for which the json module has no option.
func (c *cjson) finishDecoded(L *lua.LState, value lua.LValue, depth int) error {
	table, ok := value.(*lua.LTable)
	if !ok {
		return nil
	}
	if depth > c.decodeDepth {
		return wording("Found too many nested data structures (%d)", depth)
	}
	if c.markArrays && !interp.IsMarkedAsMap(table) {
		interp.SetMetatableOf(L, table, c.arrayMetatable)
	}
	step := 0
	for key, item := interp.Next(L, table, lua.LNil); key != lua.LNil; key, item = interp.Next(L, table, key) {
		pollAt(L, step)
		step++
		if err := c.finishDecoded(L, item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// wording makes an error in CJSON's own words, which scripts compare, and which begin with a capital.
func wording(format string, args ...any) error { return fmt.Errorf(format, args...) }
