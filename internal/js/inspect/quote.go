package inspect

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/sys/textutil"
)

const (
	maxString       = 10000
	maxPromptString = 1000
	// A string up to this length is never broken at its line ends.
	maxUnbroken = 16
)

// shorten returns the part of text to show, and a note on the rest.
func (in *inspector) shorten(text goja.String) (head goja.String, rest string) {
	limit := in.maxString
	if in.cut {
		limit = maxPromptString
	}
	if text.Length() <= limit {
		return text, ""
	}
	if in.cut && realm.IsPair(text, limit-1) {
		limit--
	}
	return text.Substring(0, limit), "... " + textutil.Counted(int64(text.Length()-limit), "more character")
}

func (in *inspector) stringLiteral(text goja.String) string {
	text, rest := in.shorten(text)
	length := text.Length()
	if in.dense || length <= maxUnbroken || length <= in.lineWidth-in.indent-4 {
		return in.paint("string", in.quote(text)) + rest
	}
	var lines []string
	for start, i := 0, 0; i < length; i++ {
		if text.CharAt(i) == '\n' || i == length-1 {
			lines = append(lines, in.paint("string", in.quote(text.Substring(start, i+1))))
			start = i + 1
		}
	}
	return strings.Join(lines, " +\n"+strings.Repeat(" ", in.indent+2)) + rest
}

var shortEscapes = map[rune]string{'\b': `\b`, '\t': `\t`, '\n': `\n`, '\f': `\f`, '\r': `\r`}

// quote writes a string literal. It prefers a quotation mark that does not occur in the text.
func (in *inspector) quote(text goja.String) string {
	mark := '\''
	if plain := text.String(); strings.Contains(plain, "'") {
		if !strings.Contains(plain, `"`) {
			mark = '"'
		} else if !strings.Contains(plain, "`") && !strings.Contains(plain, "${") {
			mark = '`'
		}
	}
	var out strings.Builder
	out.WriteRune(mark)
	for i := 0; i < text.Length(); i++ {
		r := rune(text.CharAt(i))
		if realm.IsPair(text, i) {
			i++
			r = utf16.DecodeRune(r, rune(text.CharAt(i)))
		}
		switch {
		case r == mark || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case unicode.IsControl(r) || utf16.IsSurrogate(r) || in.cut && isInvisible(r):
			out.WriteString(escape(r))
		default:
			out.WriteRune(r)
		}
	}
	out.WriteRune(mark)
	return out.String()
}

func isInvisible(r rune) bool {
	return !unicode.IsPrint(r) || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

func escape(r rune) string {
	switch short, ok := shortEscapes[r]; {
	case ok:
		return short
	case r <= 0xFF:
		return fmt.Sprintf(`\x%02X`, r)
	case utf16.IsSurrogate(r):
		return fmt.Sprintf(`\u%04x`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\u{%X}`, r)
}

// visible escapes the invisible characters of unquoted text, other than line ends, if it is for a prompt.
func (in *inspector) visible(text string) string {
	if !in.cut {
		return text
	}
	return escapeWhere(text, func(r rune) bool { return r != '\n' && isInvisible(r) })
}

func escapeWhere(text string, needed func(rune) bool) string {
	var out strings.Builder
	for _, r := range text {
		if needed(r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var bareKey = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

func (in *inspector) keyText(key goja.Value, descriptor *goja.Object) string {
	switch name := key.String(); {
	case !goja.IsString(key):
		return "[" + in.paint("symbol", escapeWhere(in.unpainted(in.primitive(key)), unicode.IsControl)) + "]"
	case name == "__proto__":
		return "['__proto__']"
	case !descriptor.Get("enumerable").ToBoolean():
		return "[" + escapeWhere(in.visible(name), unicode.IsControl) + "]"
	case bareKey.MatchString(name):
		return in.paint("name", name)
	}
	return in.paint("string", in.quote(key.(goja.String)))
}
