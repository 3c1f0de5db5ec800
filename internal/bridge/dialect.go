package bridge

import (
	"strings"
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
