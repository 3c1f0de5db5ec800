package luavm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/lua/adapter"
	"github.com/sennit/sennit/internal/lua/interp"
	"github.com/sennit/sennit/internal/lua/stdlib"
)

// How much of a value a prompt shows.
const (
	shownItems  = 100
	shownDepth  = 5
	shownBytes  = 2000
	shownValues = 1000
	lineWidth   = 76
	// maxShownDepth applies even where nothing else is cut, since each level uses the Go stack.
	maxShownDepth = 200
)

// inspector writes a value much as it would be typed.
type inspector struct {
	// thread runs __tostring; without one no script code runs.
	thread  *lua.LState
	binding *adapter.Binding
	// cut shortens long values, as a prompt does.
	cut bool
	// open holds the tables that are being written, to find cycles.
	open []*lua.LTable
	// values counts those written so far.
	values int
}

func (in *inspector) inspect(value lua.LValue) string {
	in.values++
	if vector, ok := adapter.Vector(value); ok {
		return in.vector(vector)
	}
	if in.thread != nil {
		in.binding.Fill(in.thread, value)
		if err := in.thread.Context().Err(); err != nil {
			in.thread.RaiseError("%v", err)
		}
		if summary := in.summary(value); summary != "" {
			return summary
		}
		if method := interp.MetaField(in.thread, value, "__tostring"); method.Type() == lua.LTFunction {
			return printableLines(interp.CallForOne(in.thread, method, value).String())
		}
	}
	switch value := value.(type) {
	case lua.LString:
		return in.text(string(value))
	case *lua.LTable:
		return in.table(value)
	case *lua.LFunction, *lua.LState, *lua.LUserData:
		return "<" + value.Type().String() + ">"
	}
	return stdlib.PlainText(value)
}

// summary is empty except for a handle at a prompt.
func (in *inspector) summary(value lua.LValue) string {
	if !in.cut {
		return ""
	}
	return in.binding.Summary(in.thread, value)
}

func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = fault.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (in *inspector) text(text string) string {
	binary := !utf8.ValidString(text) || strings.Count(text, "\x00")*4 > len(text)+4
	if binary {
		shown := in.limit(len(text), shownItems/2)
		return fmt.Sprintf("<%d bytes: % x%s>", len(text), text[:shown], strings.Repeat(" ...", min(len(text)-shown, 1)))
	}
	shown := in.limit(len(text), shownBytes)
	for shown < len(text) && !utf8.RuneStart(text[shown]) {
		shown--
	}
	if shown < len(text) {
		return fmt.Sprintf("%s... %d more bytes", quote(text[:shown]), len(text)-shown)
	}
	return quote(text)
}

// quote escapes in decimal, the only way that Lua 5.1 reads back.
func quote(text string) string {
	out := []byte{'"'}
	for i, r := range text {
		if known := strings.IndexRune("\"\\\a\b\f\n\r\t\v", r); known >= 0 {
			out = append(out, '\\', `"\abfnrtv`[known])
		} else if strconv.IsPrint(r) && r != utf8.RuneError {
			out = utf8.AppendRune(out, r)
		} else {
			_, size := utf8.DecodeRuneInString(text[i:])
			for _, b := range []byte(text[i : i+size]) {
				out = fmt.Appendf(out, `\%03d`, b)
			}
		}
	}
	return string(append(out, '"'))
}

func (in *inspector) limit(count, most int) int {
	if in.cut {
		return min(count, most)
	}
	return count
}

func (in *inspector) vector(vector floats.Vector) string {
	shown := in.limit(vector.Len(), shownItems)
	head := floats.Vector{F64: vector.F64[:min(shown, len(vector.F64))], F32: vector.F32[:min(shown, len(vector.F32))]}
	items := strings.Fields(string(floats.Format(nil, head, " ", 0)))
	return enclose(fmt.Sprintf("vector(%d) [", vector.Len()), items, vector.Len()-shown, "]", true)
}

var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (in *inspector) table(table *lua.LTable) string {
	switch {
	case slices.Contains(in.open, table):
		return "<cycle>"
	case len(in.open) >= in.limit(maxShownDepth, shownDepth), in.cut && in.values > shownValues:
		return "{...}"
	}
	in.open = append(in.open, table)
	defer func() { in.open = in.open[:len(in.open)-1] }()
	var items []string
	listed, hidden := 0, 0
	for key, value := range interp.Pairs(table) {
		switch name, isText := key.(lua.LString); {
		case in.cut && len(items) == shownItems:
			hidden++
		case key == lua.LNumber(listed+1) && listed == len(items):
			listed++
			items = append(items, in.inspect(value))
		case isText && plainKey.MatchString(string(name)):
			items = append(items, string(name)+" = "+in.inspect(value))
		default:
			items = append(items, "["+in.inspect(key)+"] = "+in.inspect(value))
		}
	}
	return enclose("{", items, hidden, "}", listed == len(items))
}

// enclose puts items on one line if they fit, and else one to a line, or as many as fit if packed.
func enclose(opening string, items []string, hidden int, closing string, packed bool) string {
	if hidden > 0 {
		items = append(items, fmt.Sprintf("... %d more", hidden))
	}
	joined := strings.Join(items, ", ")
	nested := strings.Contains(joined, "\n")
	if len(opening)+utf8.RuneCountInString(joined) < lineWidth && !nested {
		return opening + joined + closing
	}
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; packed && !nested && last >= 0 && len(lines[last])+len(item) < lineWidth-4 {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return opening + "\n  " + strings.ReplaceAll(strings.Join(lines, ",\n"), "\n", "\n  ") + "\n" + closing
}
