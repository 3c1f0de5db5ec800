package textutil

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles an expression on first use.
func LazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
