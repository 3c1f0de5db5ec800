package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxNear bounds the bytes of a token that a message quotes. Lua quotes all of it, and a string can be most of a file.
const maxNear = 200

// unexpected reports that the grammar has no place for the current token.
func (r *recogniser) unexpected(message string) *Error {
	failure := r.misplaced(message)
	failure.Incomplete = r.token.kind == endOfSource
	if advice := r.hint(message); advice != "" {
		failure.Message += hintLead + advice
	}
	return failure
}

func (r *recogniser) unclosed(closer kind, opener token) *Error {
	return r.unexpected(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", closer, opener.kind, opener.line))
}

// misplaced reports a mistake that no further line can mend.
func (r *recogniser) misplaced(message string) *Error {
	switch k := r.token.kind; {
	case k == 0: // Lua names no token for a zero byte
		return r.errorHere(message)
	case k < ' ' || k == 0x7f:
		return r.errorNear(message, fmt.Sprintf("char(%d)", int(k)))
	case k == endOfSource:
		return r.errorNear(message, k.String())
	case k == shortString || k == longString:
		return r.errorNear(message, r.decoded())
	}
	return r.errorNear(message, r.text())
}

func (r *recogniser) flawedToken() *Error {
	failure := r.errorNear(r.flaw.message, r.flaw.near)
	failure.Incomplete = r.flaw.incomplete
	return failure
}

func (r *recogniser) tooDeep() *Error {
	failure := r.errorHere(fmt.Sprintf("the source is nested more than %d deep; split it into statements", maxNesting))
	failure.TooDeep = true
	return failure
}

func (r *recogniser) errorNear(message, near string) *Error {
	near, _, _ = strings.Cut(near, "\x00") // Lua's message is a C string
	if len(near) > maxNear {
		end := maxNear
		for end > maxNear-utf8.UTFMax && !utf8.RuneStart(near[end]) {
			end--
		}
		near = near[:end] + "..."
	}
	return r.errorHere(message + " near '" + near + "'")
}

func (r *recogniser) errorHere(message string) *Error {
	failure := &Error{Line: r.line, Message: message}
	if text := r.text(); text != "" && !strings.ContainsAny(text, "\r\n") {
		failure.Column = utf8.RuneCountInString(lineBefore(r.source, r.token.start)) + 1
	}
	return failure
}

// lineBefore returns what precedes an offset on its line.
func lineBefore(source string, offset int) string {
	return source[strings.LastIndexAny(source[:offset], "\r\n")+1 : offset]
}
