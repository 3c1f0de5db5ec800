package stdlib

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/pattern"
)

// The string library: https://www.lua.org/manual/5.1/manual.html#5.4

// stringLibrary is the state of one VM, which its coroutines share.
type stringLibrary struct {
	options  *Options
	matcher  pattern.Matcher
	searcher *lua.LState // the thread that the matcher is working for
	patterns map[string]*pattern.Pattern
}

func (o *Options) openString(L *lua.LState) {
	l := newLibrary(L, lua.StringLibName, 15)
	lib := &stringLibrary{options: o}
	lib.matcher.Stop = func() error { return stopError(lib.searcher) }
	l.set("byte", byteValues)
	l.set("char", char)
	l.set("find", lib.find)
	l.set("format", lib.format)
	l.set("gmatch", lib.gmatch)
	l.setValue("gfind", interp.Field(l.table, "gmatch"))
	l.set("gsub", lib.gsub)
	l.set("len", length)
	l.set("lower", lib.lower)
	l.set("match", lib.match)
	l.set("rep", lib.rep)
	l.set("reverse", lib.reverse)
	l.set("sub", sub)
	l.set("upper", lib.upper)
	metatable := interp.NewTable(L, 0, 1)
	interp.SetField(L, metatable, "__index", l.table)
	interp.SetMetatableOf(L, lua.LString(""), metatable)
}

// chunk is how many bytes are copied between two polls.
const chunk = 64 << 10

// result builds the string that a function returns. It raises an error if the string would pass the size limit, or if
// the script is stopped meanwhile.
type result struct {
	L       *lua.LState
	options *Options
	name    string // of the function, for the error
	text    strings.Builder
	work    int
}

func (lib *stringLibrary) newResult(L *lua.LState, name string) result {
	return result{L: L, options: lib.options, name: name}
}

// reserve makes room for size more bytes.
func (r *result) reserve(size int) {
	if size > r.options.MaxBytes-r.text.Len() {
		r.options.refuseSize(r.L, r.name)
	}
	if size > r.text.Cap()-r.text.Len() && r.options.Allocating != nil {
		r.options.Allocating(r.L, r.text.Len()+size)
	}
	r.text.Grow(size)
}

func (r *result) add(text string) {
	if len(text) > min(r.text.Cap(), r.options.MaxBytes)-r.text.Len() {
		r.reserve(len(text))
	}
	for len(text) > chunk {
		r.text.WriteString(text[:chunk])
		text = text[chunk:]
		poll(r.L)
	}
	r.text.WriteString(text)
	r.spend(len(text))
}

// addBytes is add for a short piece that is not a string yet.
func (r *result) addBytes(piece []byte) {
	r.reserve(len(piece))
	r.text.Write(piece)
	r.spend(len(piece))
}

// spend counts empty pieces too, so that no loop which adds can run unchecked.
func (r *result) spend(size int) {
	r.work += size + 64
	if r.work >= chunk {
		r.work = 0
		poll(r.L)
	}
}

func (r *result) push() int {
	return pushString(r.L, interp.Part(r.L, r.text.String(), r.text.Cap()))
}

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
	text := Text(L, 1)
	return pushString(L, interp.Part(L, slice(text, Integer(L, 2), IntegerOr(L, 3, -1)), len(text)))
}

// byteValues is string.byte. Without a range it gives the first byte, where the stock one gives them all.
func byteValues(L *lua.LState) int {
	text, first := Text(L, 1), IntegerOr(L, 2, 1)
	if len(interp.Arguments(L)) < 3 && 1 <= first && first <= len(text) {
		return pushNumber(L, float64(text[first-1]))
	}
	text = slice(text, first, IntegerOr(L, 3, first))
	if len(text)+L.GetTop() > maxStack {
		Raise(L, "stack overflow (string slice too long)")
	}
	for i := range len(text) {
		interp.PushNumber(L, float64(text[i]))
	}
	return len(text)
}

// char refuses a value past 255, which the stock one wraps.
func char(L *lua.LState) int {
	text := make([]byte, L.GetTop())
	for i := range text {
		value := Integer(L, i+1)
		if value < 0 || value > 255 {
			Refuse(L, i+1, "invalid value")
		}
		text[i] = byte(value)
	}
	return pushString(L, string(text))
}

func length(L *lua.LState) int {
	return pushNumber(L, float64(len(Text(L, 1))))
}

func (lib *stringLibrary) upper(L *lua.LState) int { return lib.flipCase(L, "upper", 'a') }
func (lib *stringLibrary) lower(L *lua.LState) int { return lib.flipCase(L, "lower", 'A') }

// flipCase changes the case of the 26 ASCII letters from firstLetter on. The stock upper and lower follow Unicode's
// rules, and replace bytes that are not UTF-8.
func (lib *stringLibrary) flipCase(L *lua.LState, name string, firstLetter byte) int {
	text, out := Text(L, 1), lib.newResult(L, name)
	same := 0
	for same < min(len(text), chunk) && text[same]-firstLetter >= 26 {
		same++
	}
	if same == len(text) {
		return pushString(L, text)
	}
	out.reserve(len(text))
	var buffer [128]byte
	for text != "" {
		part := buffer[:copy(buffer[:], text)]
		for i, b := range part {
			if b-firstLetter < 26 {
				part[i] = b ^ ('a' - 'A')
			}
		}
		out.addBytes(part)
		text = text[len(part):]
	}
	return out.push()
}

// rep checks the size first. The stock one allocates whatever it is asked for, and cannot be stopped.
func (lib *stringLibrary) rep(L *lua.LState) int {
	text, count, separator, out := Text(L, 1), Integer(L, 2), TextOr(L, 3, ""), lib.newResult(L, "rep")
	period := len(text) + len(separator)
	if period == 0 || count <= 0 {
		return out.push()
	}
	if count-1 > (lib.options.MaxBytes-len(text))/period {
		lib.options.refuseSize(L, "rep")
	}
	size := (count-1)*period + len(text)
	out.reserve(size)
	out.add(text)
	if count > 1 {
		out.add(separator)
	}
	for out.text.Len() < size {
		out.add(out.text.String()[:min(out.text.Len(), size-out.text.Len())])
	}
	return out.push()
}

// reverse can be stopped, unlike the stock one.
func (lib *stringLibrary) reverse(L *lua.LState) int {
	text, out := Text(L, 1), lib.newResult(L, "reverse")
	out.reserve(len(text))
	var buffer [128]byte
	for text != "" {
		rest := max(0, len(text)-len(buffer))
		part := buffer[:copy(buffer[:], text[rest:])]
		slices.Reverse(part)
		out.addBytes(part)
		text = text[:rest]
	}
	return out.push()
}
