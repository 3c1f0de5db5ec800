package syntax

import "strings"

// respelling is a source as the engine is to read it. Every token stays on its line, but columns may move, so errors
// are looked for in the original.
type respelling struct {
	source string
	// changed stands for source[:done].
	changed strings.Builder
	done    int
	// gotoAlias is the name that was written for each goto that is no keyword, or "" if there was none.
	gotoAlias string
}

// replace writes text for source[start:end], which must lie after all that was replaced before.
func (r *respelling) replace(start, end int, text string) {
	r.changed.WriteString(r.source[r.done:start])
	r.changed.WriteString(text)
	r.done = end
}

func (r *respelling) text() string {
	if r.done == 0 {
		return r.source
	}
	r.replace(len(r.source), len(r.source), "")
	return r.changed.String()
}

var plainEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`, "\r", `\r`)

// plainString writes value with the escapes of Lua 5.1. The line endings that the original spanned come after it, and
// then a space, since a CR next in the source would otherwise pair up with the last of them.
func plainString(value string, lineEndings int) string {
	return `"` + plainEscapes.Replace(value) + `"` + strings.Repeat("\n", lineEndings) + " "
}
