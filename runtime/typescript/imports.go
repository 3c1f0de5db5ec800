package typescript

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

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

// keepImports returns a statement to append to a snippet, which makes globals of the names that its opening imports
// bind. esbuild's output has no variables for those names, so unlike the snippet's other names they would be gone in
// the next snippet.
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

const importKeyword = "import"

// maxGap is how far the parenthesis is looked for, so that text full of open comments takes linear time.
const maxGap = 256

// importCalls returns the offset of each "import" that comes before a parenthesis. That includes any in strings and in
// the names of methods.
func importCalls(text string) (offsets []int) {
	for start := 0; ; {
		i := strings.Index(text[start:], importKeyword)
		if i < 0 {
			return offsets
		}
		i += start
		start = i + len(importKeyword)
		after := resolve.SkipSpace(text[start:min(start+maxGap, len(text))])
		if strings.HasPrefix(after, "(") && (i == 0 || !isNamePart(text[i-1])) {
			offsets = append(offsets, i)
		}
	}
}

func isNamePart(c byte) bool {
	return c >= utf8.RuneSelf || c == '#' || c == '$' || c == '_' ||
		'0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// disguiseImports makes import() an ordinary call of resolve.ImportName. esbuild's own lowering drops the options, and
// evaluates the specifier only in a later job, against https://tc39.es/ecma262/#sec-evaluate-import-call.
//
// The keyword becomes a name of the same width, so the source map stays right. esbuild replaces that name where it is a
// variable, and restore puts the keyword back everywhere else.
func disguiseImports(text string, o *api.TransformOptions) (disguised string, restore func(*api.TransformResult)) {
	offsets := importCalls(text)
	if offsets == nil {
		return text, func(*api.TransformResult) {}
	}
	name := unusedName(text)
	changed := []byte(text)
	for _, offset := range offsets {
		copy(changed[offset:], name)
	}
	o.Define = maps.Clone(o.Define)
	o.Define[name] = resolve.ImportName
	return string(changed), func(output *api.TransformResult) {
		output.Code = bytes.ReplaceAll(output.Code, []byte(name), []byte(importKeyword))
		for i, message := range output.Errors {
			output.Errors[i].Text = strings.ReplaceAll(message.Text, name, importKeyword)
		}
	}
}

// unusedName returns a name as wide as the keyword that does not occur in the text. It keeps the keyword's first
// letter, since in a string that letter may follow a backslash.
func unusedName(text string) string {
	const start = "iZ"
	taken := map[string]bool{}
	for _, after := range strings.Split(text, start)[1:] {
		taken[start+after[:min(len(after), len(importKeyword)-len(start))]] = true
	}
	for n := int64(0); ; n++ {
		if name := fmt.Sprintf("%s%04s", start, strconv.FormatInt(n, 36)); !taken[name] {
			return name
		}
	}
}
