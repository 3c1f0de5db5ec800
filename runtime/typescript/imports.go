package typescript

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/sennit/sennit/internal/js/resolve"
)

const (
	comment    = `//.*|/\*[\s\S]*?\*/`
	quoted     = `"[^"\n]*"|'[^'\n]*'`
	identifier = `[\pL_$][\pL\pN_$]*`
)

var (
	leadingImport = regexp.MustCompile(`^(?:[\s;]|` + comment + `|` + quoted + `)*import\b` +
		`(?:((?:` + comment + `|[^"'();/])*?)\bfrom)?\s*(?:` + quoted + `)(?:\s*with\s*\{[^}]*\})?`)
	comments = regexp.MustCompile(comment)
	// In each item of a clause, the name that is bound comes last.
	boundName = regexp.MustCompile(`(` + identifier + `)[\s}]*$`)
	typeOnly  = regexp.MustCompile(`^[\s{]*type\s+\S`)
)

// keepImports returns a last statement for a snippet, which makes globals of the names that its opening
// imports bind. The output has no variables for them, so they would not last as its other names do.
func keepImports(text string) string {
	var names []string
	for found := leadingImport.FindStringSubmatch(text); found != nil; found = leadingImport.FindStringSubmatch(text) {
		text = text[len(found[0]):]
		clause := comments.ReplaceAllString(found[1], " ")
		if strings.HasPrefix(strings.TrimSpace(clause), "type ") {
			continue
		}
		for item := range strings.SplitSeq(clause, ",") {
			if name := boundName.FindStringSubmatch(item); name != nil && !typeOnly.MatchString(item) {
				names = append(names, fmt.Sprintf("[%q, () => %[1]s]", name[1]))
			}
		}
	}
	if names == nil {
		return ""
	}
	return "\n;var " + resolve.KeptImportsName + " = [" + strings.Join(names, ",") +
		`].forEach(([name, get]) => Object.defineProperty(globalThis, name, {
		get, set(value) { Object.defineProperty(globalThis, name, {value, writable: true}) }, configurable: true, enumerable: true}))`
}
