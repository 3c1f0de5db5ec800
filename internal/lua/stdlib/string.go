package stdlib

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/lua/pattern"
)

// StringLimits bounds the strings that the library makes.
type StringLimits struct {
	// MaxBytes is the length of the longest result; 0 stands for 2 GiB less one byte.
	MaxBytes int
	// Raise throws a *fault.Error into the script, and does not return.
	Raise func(L *lua.LState, err error)
	// Allocating, if set, is told of each string's size before the memory is taken, and may raise an error.
	Allocating func(L *lua.LState, size int)
}

// stringLibrary is the state of one VM, which its coroutines share.
type stringLibrary struct {
	limits   StringLimits
	matcher  pattern.Matcher
	searcher *lua.LState // the thread that the matcher is working for
	patterns map[string]*pattern.Pattern
}

// InstallString replaces the functions of the global table `string`, which must be open.
func InstallString(L *lua.LState, limits StringLimits) {
	if limits.MaxBytes <= 0 {
		limits.MaxBytes = math.MaxInt32
	}
	lib := &stringLibrary{limits: limits}
	lib.matcher.Stop = func() error { return Stopped(lib.searcher) }
	table := L.GetGlobal(lua.StringLibName).(*lua.LTable)
	for _, repair := range [...]struct {
		name     string
		function lua.LGFunction
	}{
		{"byte", byteValues}, {"char", char}, {"len", length}, {"sub", sub},
		{"find", lib.find}, {"match", lib.match}, {"gmatch", lib.gmatch}, {"gsub", lib.gsub},
		{"format", lib.format}, {"rep", lib.rep},
		{"lower", lib.lower}, {"upper", lib.upper}, {"reverse", lib.reverse},
	} {
		table.RawSetString(repair.name, L.NewFunction(repair.function))
	}
	table.RawSetString("gfind", table.RawGetString("gmatch"))
}

// check raises err, if there is one, as a plain Lua error.
func check(L *lua.LState, err error) {
	if err != nil {
		Raise(L, "%s", err.Error())
	}
}

// chunk is how many bytes are copied between two checks of the context.
const chunk = 64 << 10

// result builds a string, within the size limit and until the script is stopped.
type result struct {
	L      *lua.LState
	limits *StringLimits
	name   string // of the function, for the error
	text   strings.Builder
	work   int
}

func (lib *stringLibrary) newResult(L *lua.LState, name string) result {
	return result{L: L, limits: &lib.limits, name: name}
}

func (r *result) refuse() {
	r.limits.Raise(r.L, fault.New(fault.Limit,
		"the result of `%s` would pass the limit of %d bytes for one string; work on smaller pieces",
		r.name, r.limits.MaxBytes))
}

// reserve makes room for size more bytes.
func (r *result) reserve(size int) {
	if size > r.limits.MaxBytes-r.text.Len() {
		r.refuse()
	}
	if size > r.text.Cap()-r.text.Len() && r.limits.Allocating != nil {
		r.limits.Allocating(r.L, r.text.Len()+size)
	}
	r.text.Grow(size)
}

func (r *result) add(text string) {
	r.reserve(len(text))
	for len(text) > chunk {
		r.text.WriteString(text[:chunk])
		text = text[chunk:]
		check(r.L, Stopped(r.L))
	}
	r.text.WriteString(text)
	// Empty pieces count too, so that no loop which adds can run unchecked.
	r.work += len(text) + 64
	if r.work >= chunk {
		r.work = 0
		check(r.L, Stopped(r.L))
	}
}

func (r *result) push() int {
	r.L.Push(lua.LString(r.text.String()))
	return 1
}

// addByte fills room that was reserved.
func (r *result) addByte(b byte) {
	r.text.WriteByte(b)
	if r.text.Len()%chunk == 0 {
		check(r.L, Stopped(r.L))
	}
}

// The engine's `byte` gives the whole string by default, and its `char` wraps values past 255.

// maxStack is how many values Lua 5.1 lets a library function hold.
const maxStack = 8000

// fromStart turns a position that may count from the end into one that counts from 1.
func fromStart(position, length int) int {
	if position < 0 {
		return max(0, position+length+1)
	}
	return position
}

func slice(text string, first, last int) string {
	first, last = max(1, fromStart(first, len(text))), min(len(text), fromStart(last, len(text)))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func sub(L *lua.LState) int {
	L.Push(lua.LString(slice(Text(L, 1), Integer(L, 2), IntegerOr(L, 3, -1))))
	return 1
}

func byteValues(L *lua.LState) int {
	text, first := Text(L, 1), IntegerOr(L, 2, 1)
	text = slice(text, first, IntegerOr(L, 3, first))
	if len(text)+L.GetTop() > maxStack {
		Raise(L, "stack overflow (string slice too long)")
	}
	for i := range len(text) {
		L.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func char(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	for i := range text {
		value := Integer(L, i+1)
		if value < 0 || value > 255 {
			Refuse(L, i+1, "invalid value")
		}
		text[i] = byte(value)
	}
	L.Push(lua.LString(text))
	return 1
}

func length(L *lua.LState) int {
	L.Push(lua.LNumber(len(Text(L, 1))))
	return 1
}

// The engine changes case by Unicode's rules, and replaces bytes that are not UTF-8.

func (lib *stringLibrary) upper(L *lua.LState) int { return lib.flipCase(L, "upper", 'a') }
func (lib *stringLibrary) lower(L *lua.LState) int { return lib.flipCase(L, "lower", 'A') }

func (lib *stringLibrary) flipCase(L *lua.LState, name string, firstLetter byte) int {
	text, out := Text(L, 1), lib.newResult(L, name)
	out.reserve(len(text))
	for i := range len(text) {
		b := text[i]
		if b-firstLetter < 26 {
			b ^= 'a' - 'A'
		}
		out.addByte(b)
	}
	return out.push()
}

// The engine's `rep` allocates whatever it is asked for, and neither it nor `reverse` can be stopped.

func (lib *stringLibrary) rep(L *lua.LState) int {
	text, count, out := Text(L, 1), Integer(L, 2), lib.newResult(L, "rep")
	if text == "" || count <= 0 {
		return out.push()
	}
	if count > lib.limits.MaxBytes/len(text) {
		out.refuse()
	}
	size := count * len(text)
	out.reserve(size)
	out.add(text)
	for out.text.Len() < size {
		out.add(out.text.String()[:min(out.text.Len(), size-out.text.Len())])
	}
	return out.push()
}

func (lib *stringLibrary) reverse(L *lua.LState) int {
	text, out := Text(L, 1), lib.newResult(L, "reverse")
	out.reserve(len(text))
	for i := len(text) - 1; i >= 0; i-- {
		out.addByte(text[i])
	}
	return out.push()
}
