package stdlib

import (
	"runtime/metrics"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/text"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/stdio"
)

// The basic functions: https://www.lua.org/manual/5.1/manual.html#5.1

func (o *Options) openBase(L *lua.LState, proxies *Proxies) Iterators {
	l := library{L, L.G.Global}
	iterators := Iterators{Next: L.NewFunction(next), IpairsStep: L.NewFunction(ipairsStep)}
	interp.SetField(L, Loaded(L), "_G", l.table)
	l.setValue("_G", l.table)
	l.setValue("_VERSION", lua.LString(lua.LuaVersion))
	l.setValue("_GOPHER_LUA_VERSION", lua.LString(lua.PackageName+" "+lua.PackageVersion))
	l.set("assert", assert)
	l.set("collectgarbage", newCollector(o.Trusted, proxies))
	l.set("gcinfo", gcinfo)
	l.set("getmetatable", getmetatable)
	l.set("ipairs", iterators.ipairs)
	l.set("newproxy", proxies.newproxy)
	l.setValue("next", iterators.Next)
	l.set("pairs", iterators.pairs)
	l.set("print", o.print)
	l.set("rawequal", rawequal)
	l.set("rawget", rawget)
	l.set("rawset", rawset)
	l.set("select", selectArguments)
	l.set("setmetatable", setmetatable)
	l.set("tonumber", tonumber)
	l.set("tostring", tostring)
	l.set("type", typeName)
	l.set("unpack", o.unpack)
	return iterators
}

// typeNames holds the results of type, so that it allocates nothing.
var typeNames = func() (names [lua.LTChannel + 1]lua.LValue) {
	for kind := range names {
		names[kind] = lua.LString(lua.LValueType(kind).String())
	}
	return names
}()

func typeName(L *lua.LState) int {
	L.Push(typeNames[Any(L, 1).Type()])
	return 1
}

// assert raises a message that is not text, such as a table, unchanged. The stock one loses it.
func assert(L *lua.LState) int {
	if lua.LVAsBool(Any(L, 1)) {
		return L.GetTop()
	}
	message := L.Get(2)
	if message != lua.LNil && !lua.LVCanConvToString(message) {
		L.Error(message, 0)
	}
	Raise(L, "%s", TextOr(L, 2, "assertion failed!"))
	return 0
}

// newCollector makes collectgarbage. The stock one ignores its option, returns
// nothing and always collects the host's heap. Go's collector cannot be tuned for
// one VM, so the settings are only remembered.
func newCollector(trusted bool, proxies *Proxies) lua.LGFunction {
	pause, multiplier := 200, 200
	return func(L *lua.LState) int {
		option, setting := TextOr(L, 1, "collect"), IntegerOr(L, 2, 0)
		previous := 0
		switch option {
		case "count":
			return pushNumber(L, float64(heapBytes())/1024)
		case "collect":
			if trusted {
				interp.Collect(L)
			}
			proxies.finalize(L, false)
		case "step":
			L.Push(lua.LTrue)
			return 1
		case "setpause":
			previous, pause = pause, setting
		case "setstepmul":
			previous, multiplier = multiplier, setting
		case "stop", "restart":
		default:
			Refuse(L, 1, "invalid option "+fault.Quote(option))
		}
		return pushNumber(L, float64(previous))
	}
}

func gcinfo(L *lua.LState) int { return pushNumber(L, float64(heapBytes()/1024)) }

// heapBytes measures the heap of the whole process. Unlike runtime.ReadMemStats, it does not stop the world.
func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// setmetatable takes only a table. The stock one also changes userdata and whole types.
func setmetatable(L *lua.LState) int {
	table, metatable := Table(L, 1), checkMetatable(L)
	if current := interp.MetatableOf(L, table); current != nil && interp.Field(current, "__metatable") != lua.LNil {
		Raise(L, "cannot change a protected metatable")
	}
	interp.SetMetatableOf(L, table, metatable)
	L.SetTop(1)
	return 1
}

// checkMetatable reads the second argument, which must be a table or an explicit nil.
func checkMetatable(L *lua.LState) *lua.LTable {
	metatable, ok := L.Get(2).(*lua.LTable)
	if !ok && (L.Get(2) != lua.LNil || L.GetTop() < 2) {
		Refuse(L, 2, "nil or table expected")
	}
	return metatable
}

func getmetatable(L *lua.LState) int {
	metatable := interp.MetatableOf(L, Any(L, 1))
	if metatable == nil {
		L.Push(lua.LNil)
	} else if shown := interp.Field(metatable, "__metatable"); shown != lua.LNil {
		L.Push(shown)
	} else {
		L.Push(metatable)
	}
	return 1
}

// metamethod returns a field of a value's metatable, or LNil.
func metamethod(L *lua.LState, of lua.LValue, event string) lua.LValue {
	if metatable := interp.MetatableOf(L, of); metatable != nil {
		return interp.Field(metatable, event)
	}
	return lua.LNil
}

func rawequal(L *lua.LState) int {
	L.Push(lua.LBool(Any(L, 1) == Any(L, 2)))
	return 1
}

// rawset returns its table, where the stock one returns nothing.
func rawset(L *lua.LState) int {
	interp.Set(L, Table(L, 1), Any(L, 2), Any(L, 3))
	L.SetTop(1)
	return 1
}

func rawget(L *lua.LState) int {
	L.Push(interp.Get(Table(L, 1), Any(L, 2)))
	return 1
}

func next(L *lua.LState) int {
	key, value := interp.Next(L, Table(L, 1), L.Get(2))
	L.Push(key)
	if key == lua.LNil {
		return 1
	}
	L.Push(value)
	return 2
}

func (i Iterators) pairs(L *lua.LState) int {
	table := Table(L, 1)
	L.Push(i.Next)
	L.Push(table)
	L.Push(lua.LNil)
	return 3
}

// ipairs also goes through a vector.
func (i Iterators) ipairs(L *lua.LState) int {
	checkList(L)
	L.Push(i.IpairsStep)
	L.Push(L.Get(1))
	interp.PushNumber(L, 0)
	return 3
}

func ipairsStep(L *lua.LState) int {
	index := Integer(L, 2) + 1
	var value lua.LValue
	if table, ok := L.Get(1).(*lua.LTable); ok {
		value = interp.Item(table, index)
	} else {
		vector := checkList(L)
		value = vector.at(index)
	}
	if value == lua.LNil {
		return 0
	}
	interp.PushNumber(L, float64(index))
	L.Push(value)
	return 2
}

// selectArguments is select. The stock one refuses a string of digits as the index.
func selectArguments(L *lua.LState) int {
	count := L.GetTop() - 1
	if text, ok := argument(L, 1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return pushNumber(L, float64(count))
	}
	index := Integer(L, 1)
	if index < 0 {
		index += count + 1
	}
	if index < 1 {
		Refuse(L, 1, "index out of range")
	}
	return max(0, count-index+1)
}

// maxResults leaves room for the callers on a stack of 2^20 values.
const maxResults = 1_000_000

// unpack reads keys below 1, which the stock one misses, and refuses a huge range before it fills the stack.
func (o *Options) unpack(L *lua.LState) int {
	items := checkList(L)
	first, last := items.span(L, 2)
	count := max(0, last-first+1)
	if count > maxResults {
		o.Raise(L, fault.New(fault.Limit, "too many results to unpack: the limit is %d; use a loop or a smaller range",
			maxResults))
	}
	for i := range count {
		pollAt(L, i+1)
		L.Push(items.at(first + i))
	}
	return count
}

// tostring spells numbers as Lua does; the stock one gives "+Inf" and "NaN".
func tostring(L *lua.LState) int {
	value := Any(L, 1)
	if method := metamethod(L, value, "__tostring"); method != lua.LNil {
		L.Push(method)
		L.Push(value)
		interp.Call(L, 1, 1)
		return 1
	}
	if _, ok := value.(lua.LString); ok {
		L.Push(value)
		return 1
	}
	return pushString(L, PlainText(value))
}

// tonumber reads exponents, long integers and every base. The stock one gives nil for "3e2":
// https://github.com/yuin/gopher-lua/issues/472
// https://github.com/yuin/gopher-lua/issues/491
func tonumber(L *lua.LState) int {
	value, base := Any(L, 1), IntegerOr(L, 2, 10)
	var number float64
	var ok bool
	if base == 10 {
		number, ok = AsNumber(value)
	} else {
		digits, isText := AsText(value)
		if !isText {
			WrongType(L, 1, "string")
		}
		if base < 2 || base > 36 {
			Refuse(L, 2, "base out of range")
		}
		number, ok = parseInBase(text.Trim(digits), base)
	}
	if ok {
		return pushNumber(L, number)
	}
	L.Push(lua.LNil)
	return 1
}

// parseInBase reads a whole number in a base from 2 to 36. Lua uses C's strtoul, which wraps a negative number and
// clamps a huge one; this keeps both.
func parseInBase(digits string, base int) (float64, bool) {
	digits, negative := strings.CutPrefix(digits, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if base == 16 && (strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")) {
		digits = digits[2:]
	}
	var exact uint64
	var number float64
	for i := range len(digits) {
		digit := digitValue(digits[i])
		if digit >= base {
			return 0, false
		}
		// Whatever fits 64 bits is rounded only once.
		exact = exact*uint64(base) + uint64(digit)
		if number*float64(base)+float64(digit) < 1<<64-1<<16 {
			number = float64(exact)
		} else {
			number = number*float64(base) + float64(digit)
		}
	}
	if negative && number != 0 {
		number = -number
	}
	return number, digits != ""
}

// digitValue returns 36, which no base accepts, for a byte that is no digit.
func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case c >= '0' && c <= '9':
		return int(c - '0')
	case lower >= 'a' && lower <= 'z':
		return int(lower-'a') + 10
	}
	return 36
}

// print writes to the VM's own output. The stock one can write only to the process's:
// https://github.com/yuin/gopher-lua/issues/349
func (o *Options) print(L *lua.LState) int {
	var line []byte
	for i := 1; i <= L.GetTop(); i++ {
		if i > 1 {
			line = append(line, '\t')
		}
		line = append(line, callToString(L, L.Get(i))...)
	}
	if _, err := o.Stdout.Write(append(line, '\n')); err != nil {
		o.Raise(L, stdio.CannotPrint(err))
	}
	return 0
}

// callToString goes through the global tostring, which a script may have replaced, as Lua's print does.
func callToString(L *lua.LState, value lua.LValue) string {
	L.Push(interp.Index(L, L.G.Global, lua.LString("tostring")))
	L.Push(value)
	interp.Call(L, 1, 1)
	defer L.Pop(1)
	if !lua.LVCanConvToString(L.Get(-1)) {
		L.RaiseError("'tostring' must return a string to 'print'")
	}
	return PlainText(L.Get(-1))
}
