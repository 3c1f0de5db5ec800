package layout

import (
	"regexp"
	"sync"
)

// lazyPattern compiles on first use. Compiling them all at start-up would slow every script by a third.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
