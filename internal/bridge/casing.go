package bridge

import (
	"slices"
	"strings"
	"unicode"
)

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
