// Package source handles script text in the ways that both engines share.
package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// Prepare drops a BOM and turns a #! line into a comment, so that lines keep their numbers.
func Prepare(name, text, comment string, maxSize int) (string, *script.Error) {
	if len(text) > maxSize {
		return "", &script.Error{Code: fault.Limit, File: name,
			Message: fmt.Sprintf("the source takes %d bytes, past the limit of %d; the engine's WithMaxSource raises it", len(text), maxSize)}
	}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return "", &script.Error{Code: fault.Encoding, File: name, Message: "the script is saved as UTF-16; save it as UTF-8"}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.HasPrefix(text, "#!") {
		text = comment + " " + text[len("#!"):]
	}
	return text, nil
}

// Line returns line number (from 1) of text, without its ending.
func Line(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// Column counts characters, from 1, up to a byte offset in line.
func Column(line string, offset int) int {
	return utf8.RuneCountInString(line[:min(max(offset, 0), len(line))]) + 1
}

// shownCalls is how many calls at each end of a deep stack are worth reading.
const shownCalls = 8

// Shorten leaves out the middle of a deep stack.
func Shorten(stack []string) []string {
	hidden := len(stack) - 2*shownCalls
	if hidden <= 1 {
		return stack
	}
	return append(append(stack[:shownCalls:shownCalls], fmt.Sprintf("... %d more calls", hidden)), stack[len(stack)-shownCalls:]...)
}

// OtherSpelling turns on_request into onRequest, and the reverse.
func OtherSpelling(name string) string {
	var out strings.Builder
	toCamel := strings.Contains(strings.TrimLeft(name, "_"), "_")
	for i := 0; i < len(name); i++ {
		switch c := name[i]; {
		case toCamel && c == '_' && i > 0 && i+1 < len(name) && 'a' <= name[i+1] && name[i+1] <= 'z':
			i++
			out.WriteByte(name[i] - 'a' + 'A')
		case !toCamel && i > 0 && 'A' <= c && c <= 'Z':
			out.Write([]byte{'_', c - 'A' + 'a'})
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}

// Respelled finds name among known in the other language's spelling, so that one
// call from the host reaches scripts in both.
func Respelled(name string, known []string) (spelling string, found bool) {
	spelling = OtherSpelling(name)
	return spelling, slices.Contains(known, spelling)
}

// NoFunction is the error for calling a function that is not among known.
func NoFunction(name string, known []string) *script.Error {
	message := "the script has no function " + fault.Quote(name)
	if nearest, found := fault.Nearest(name, known); found {
		message += "; did you mean " + fault.Quote(nearest) + "?"
	}
	return &script.Error{Code: fault.Name, Message: message, Cause: script.ErrNoFunction}
}

// Exited is the error for a script that asked to exit.
func Exited(status int) *script.Error {
	return &script.Error{Code: script.Exit, Status: status, Message: fmt.Sprint("the script exited with status ", status)}
}
