package bridge

import (
	"slices"
	"strings"
	"unicode"
)

// Dialect describes the conventions of a language that conversions must follow.
type Dialect struct {
	CamelCase bool
	// Origin is the position of a list's first item.
	Origin int
	// UTF16 says that strings are measured in UTF-16 units, not in bytes.
	UTF16 bool
	// BigInts says that there is a type for large integers. Without one they are decimal strings.
	BigInts bool
	// Promises says that an async function gives a promise, and not a task to wait for.
	Promises bool
	// Nil is the word for an argument that was left out.
	Nil string
	// MethodCall stands between an object and the method called on it.
	MethodCall string
}

// Name is a declared name in both spellings.
type Name struct{ Snake, Camel string }

// NameOf spells a snake_case name both ways.
func NameOf(snake string) Name { return Name{snake, CamelCase(snake)} }

// Spell picks the language's spelling.
func (d *Dialect) Spell(name Name) string {
	if d.CamelCase {
		return name.Camel
	}
	return name.Snake
}

// Respell rewrites the names that stand in back quotes in a message. Double
// quotes hold users' text, which stays as it is.
func (d *Dialect) Respell(message string) string {
	if !d.CamelCase {
		return message
	}
	var out strings.Builder
	for {
		start := strings.IndexAny(message, "`\"")
		if start < 0 {
			return out.String() + message
		}
		end := closingQuote(message, start)
		out.WriteString(message[:start])
		if message[start] == '`' && !strings.Contains(message[start:end], `"`) {
			out.WriteString(CamelCase(message[start:end]))
		} else {
			out.WriteString(message[start:end])
		}
		message = message[end:]
	}
}

func closingQuote(text string, start int) (end int) {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[start]:
			return i + 1
		}
	}
	return len(text)
}

// CamelCase turns utf8_to_utf16 into utf8ToUtf16.
func CamelCase(snake string) string {
	if !strings.Contains(snake, "_") {
		return snake
	}
	out := make([]byte, 0, len(snake))
	for i := 0; i < len(snake); i++ {
		if snake[i] == '_' && i > 0 && i+1 < len(snake) && 'a' <= snake[i+1] && snake[i+1] <= 'z' {
			i++
			out = append(out, snake[i]-'a'+'A')
		} else {
			out = append(out, snake[i])
		}
	}
	return string(out)
}

// SnakeCase turns the Go name UserID into user_id, and HTTPStatus into http_status.
func SnakeCase(goName string) string {
	runes := []rune(goName)
	var out strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && runes[i-1] != '_' {
			rest := runes[i+1:]
			pluralInitials := string(rest) == "s"
			if !unicode.IsUpper(runes[i-1]) || len(rest) > 0 && unicode.IsLower(rest[0]) && !pluralInitials {
				out.WriteByte('_')
			}
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// OtherSpelling turns on_request into onRequest, and the reverse. Unlike SnakeCase, it starts a word at every
// capital letter, so that it undoes CamelCase.
func OtherSpelling(name string) string {
	if strings.Contains(strings.TrimLeft(name, "_"), "_") {
		return CamelCase(name)
	}
	var out []byte
	for i, c := range []byte(name) {
		if i > 0 && 'A' <= c && c <= 'Z' {
			out = append(out, '_', c-'A'+'a')
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}

// Respelled finds name among known in the other language's spelling, so that one
// call from the host reaches scripts in both.
func Respelled(name string, known []string) (spelling string, found bool) {
	spelling = OtherSpelling(name)
	return spelling, slices.Contains(known, spelling)
}
