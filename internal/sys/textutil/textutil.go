// Package textutil has what several layers share to word their messages, and regular expressions that are compiled on
// first use.
package textutil

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/sennit/sennit/core/fault"
)

// Ordinal turns a position from 0 into "1st", "2nd" and so on. That reads correctly both in Lua, which counts from 1,
// and in JavaScript, which counts from 0.
func Ordinal(position int) string {
	number := uint(position) + 1
	if last := number % 10; last >= 1 && last <= 3 && number%100/10 != 1 {
		return fmt.Sprint(number, [...]string{"st", "nd", "rd"}[last-1])
	}
	return fmt.Sprint(number, "th")
}

// Counted puts a count before a noun whose plural ends in s.
func Counted(count int64, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// LazyRegexp compiles an expression on first use, which keeps it out of the start-up time of every program.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// BadSequence is the cause of an error about bytes that are not text in their encoding. It holds the problem without
// the advice, so that a caller whose options have other names can give its own.
type BadSequence struct {
	Problem string
	Legacy  bool // the encoding is no form of Unicode, so the user has named one already and needs no example
}

func (b BadSequence) Error() string { return b.Problem }

// WithAdvice returns the problem and its fix, for a call that takes the source's encoding in the given option.
func (b BadSequence) WithAdvice(option string) string {
	value := `(such as "windows-1252")`
	if b.Legacy {
		value = "to that"
	}
	return fmt.Sprintf("%s; if the input is in another encoding, set `%s` %s, or set `errors` to \"replace\"",
		b.Problem, option, value)
}

// QuoteFirst quotes up to most of the names, with commas between. If there are more, the list ends with rest.
func QuoteFirst(names []string, most int, rest string) string {
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fault.Quote(name))
	}
	if len(names) <= most {
		rest = ""
	}
	return strings.Join(quoted, ", ") + rest
}
