package resolve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// word is a name, a string or one other character. At the end of the source it has no text.
type word struct {
	text     string
	offset   int
	isString bool
}

func (w word) is(text string) bool { return !w.isString && w.text == text }
func (w word) isEnd() bool         { return w.is("") }

// scanner reads the words of an import or export statement, which holds no expression.
type scanner struct {
	text   string
	offset int
}

func (s *scanner) next() word {
	s.offset = len(s.text) - len(SkipSpace(s.text[s.offset:]))
	start, rest := s.offset, s.text[s.offset:]
	if rest == "" {
		return word{offset: start}
	}
	if rest[0] == '"' || rest[0] == '\'' {
		end := 1
		for ; end < len(rest) && rest[end] != rest[0]; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		s.offset += min(end+1, len(rest))
		return word{unescape(rest[1:min(end, len(rest))], rest[:1]), start, true}
	}
	end := nameLength(rest)
	if end == 0 {
		_, end = utf8.DecodeRuneInString(rest)
	}
	s.offset += end
	return word{text: unescape(rest[:end], `"`), offset: start}
}

func nameLength(text string) int {
	inEscape := false
	for i, r := range text {
		switch {
		case r == '{' && strings.HasSuffix(text[:i], `\u`):
			inEscape = true
		case r == '}' && inEscape:
			inEscape = false
		case r == '_' || r == '$' || r == '\\' || unicode.IsLetter(r) || unicode.IsDigit(r):
		case r < utf8.RuneSelf || unicode.IsSpace(r) || r == '\ufeff':
			return i
		}
	}
	return len(text)
}

// unescape decodes the escapes in a name or a string. They are rare, so it leaves that work to goja's parser.
func unescape(text, quote string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	tree, err := parser.ParseFile(nil, "", quote+text+quote, 0, parser.WithDisableSourceMaps)
	if err == nil && len(tree.Body) == 1 {
		if literal, ok := expressionOf(tree.Body[0]).(*ast.StringLiteral); ok {
			return literal.Value.String()
		}
	}
	return text
}

// parseRequest reads the import or export statement at an offset. It leaves the specifier for the caller to fill in.
// The transform has already checked the syntax, and dropped any statement that imports only types.
func parseRequest(text string, offset int) (request Request, ok bool) {
	s := &scanner{text: text, offset: offset}
	first := s.next()
	if !first.is("import") && !first.is("export") {
		return request, false
	}
	w := s.next()
	if first.is("import") && !w.isString && !w.is("{") && !w.is("*") {
		request.Names = []Name{{Text: "default", Offset: w.offset}}
		if w = s.next(); w.is(",") {
			w = s.next()
		}
	}
	switch {
	case w.is("*"):
		w = s.next()
		request.Namespace, request.Star = w.is("as"), !w.is("as")
		if request.Namespace {
			s.next()
			w = s.next()
		}
	case w.is("{"):
		request.Names = append(request.Names, s.names()...)
		w = s.next()
	}
	if w.is("from") {
		w = s.next()
	}
	request.Attributes = s.attributes()
	return request, w.isString
}

// names reads a list of names up to its closing brace, and leaves out those marked as types.
func (s *scanner) names() (names []Name) {
	var item []word
	for {
		w := s.next()
		if !w.is(",") && !w.is("}") && !w.isEnd() {
			item = append(item, w)
			continue
		}
		// "name" and "name as other" have an odd number of words, and "type" before either makes it even.
		if len(item)%2 == 1 {
			names = append(names, Name{Text: item[0].text, Offset: item[0].offset})
		}
		if item = item[:0]; !w.is(",") {
			return names
		}
	}
}

// attributes reads a clause such as with { type: "json" }, if one comes next.
func (s *scanner) attributes() map[string]string {
	if w := s.next(); !w.is("with") && !w.is("assert") || !s.next().is("{") {
		return nil
	}
	attributes := map[string]string{}
	for {
		key := s.next()
		if key.is("}") || !s.next().is(":") {
			return attributes
		}
		attributes[key.text] = s.next().text
		if !s.next().is(",") {
			return attributes
		}
	}
}

// SkipSpace returns what follows the white space and comments at the start of text.
func SkipSpace(text string) string {
	for {
		text = strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
		switch {
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[len("/*"):], "*/")
		case strings.HasPrefix(text, "//"):
			text = strings.TrimLeftFunc(text, func(r rune) bool { return !strings.ContainsRune("\r\n\u2028\u2029", r) })
		default:
			return text
		}
	}
}
