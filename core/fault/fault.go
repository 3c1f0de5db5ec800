// Package fault is the one error type of Sennit's core and modules: a code for programs to test, a message for people,
// and the position in the input.
package fault

import (
	"fmt"
	"strconv"
	"strings"
)

// Code says what kind of failure an Error is.
type Code string

// The codes that scripts see in an error's code field.
const (
	Argument Code = "argument" // a call was given the wrong thing
	Encoding Code = "encoding" // bytes are not text in their encoding, or text does not fit one
	Number   Code = "number"   // text is not a number, or the number would be changed
	Name     Code = "name"     // a dimension name is invalid, absent or ambiguous
	Mismatch Code = "mismatch" // names, sizes or lengths disagree
	Format   Code = "format"   // data does not have the structure that its format demands
	IO       Code = "io"       // the system could not read or write
	Denied   Code = "denied"   // the host has not granted this
	Limit    Code = "limit"    // a limit on time, size or depth was reached
	Host     Code = "host"     // a host's function returned an error of its own
	Panic    Code = "panic"    // a Go function panicked
)

// Error is a failure and, as far as it is known, its position in the input.
type Error struct {
	Code Code
	// Message gives the cause and the fix; the method Error adds the position. Names of functions and options stand in
	// `back_quotes`, so that each script language can show them in its own spelling. Text from the input goes through
	// Quote.
	Message string
	Path    string
	Line    int // from 1; 0 when unknown
	Column  int // from 1; 0 when unknown
	// Offset counts bytes from 0, after decompression and before decoding.
	Offset    int64
	HasOffset bool
	Err       error // the cause, for errors.Is
	// Call is the start of Message if that names a script's call and the argument that was wrong.
	Call string
	// Advice is set if a part of Message helps only some readers.
	Advice Advice
}

// New returns an error with no position.
func New(code Code, format string, args ...any) *Error {
	e := &Error{Code: code, Message: fmt.Sprintf(format, args...)}
	for _, arg := range args {
		if quoted, ok := arg.(*Error); ok && quoted != nil {
			e.Advice = quoted.Advice // its message, and so its advice, is now a part of this one
		}
	}
	return e
}

// At sets the byte offset and returns e.
func (e *Error) At(offset int64) *Error {
	e.Offset, e.HasOffset = offset, true
	return e
}

// Because sets the cause and returns e.
func (e *Error) Because(cause error) *Error {
	e.Err = cause
	return e
}

// Error gives the position and then the message, as in "data.txt: line 3, column 2, offset 10: ...".
func (e *Error) Error() string {
	var position []string
	if e.Line > 0 {
		position = append(position, "line "+strconv.Itoa(e.Line))
	}
	if e.Column > 0 {
		position = append(position, "column "+strconv.Itoa(e.Column))
	}
	if e.HasOffset {
		position = append(position, "offset "+strconv.FormatInt(e.Offset, 10))
	}
	text := e.Message
	if len(position) > 0 {
		text = strings.Join(position, ", ") + ": " + text
	}
	if e.Path != "" {
		text = Printable(e.Path) + ": " + text
	}
	return text
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Topic says what a piece of advice is about.
type Topic string

// The topics of advice that not every reader of a message can follow.
const (
	Grant         Topic = "grant"          // how a Go host grants what was denied
	HostGrant     Topic = "host grant"     // how a Go host lets the module http reach a server
	ImportRoot    Topic = "import root"    // that a module lies outside the files which a host lets scripts import
	EncodingNames Topic = "encoding names" // where to find the name of an encoding
	AllowDigits   Topic = "allow digits"   // how to accept a dimension name that has a digit
	Ragged        Topic = "ragged"         // to set that option of a table's reader
	Delimiter     Topic = "delimiter"      // to set that option of a reader of lines
)

// Advice marks a part of an error's message, so that a program can replace it without parsing the message.
type Advice struct {
	Topic Topic
	// Text is the part as it stands in the message, with any punctuation that leads to it.
	Text string
}

// Advise adds text to the message, marks it as advice on the topic, and returns e.
func (e *Error) Advise(topic Topic, text string) *Error {
	e.Message, e.Advice = e.Message+text, Advice{topic, text}
	return e
}

// Reworded returns a copy of e in which the advice is replaced by the wording for its topic, if there is one.
func (e *Error) Reworded(wordings map[Topic]string) *Error {
	copied := *e
	wording, found := wordings[e.Advice.Topic]
	// The search is from the end, since the start of a message may quote any input.
	if at := strings.LastIndex(e.Message, e.Advice.Text); found && at >= 0 {
		copied.Message = e.Message[:at] + wording + e.Message[at+len(e.Advice.Text):]
		copied.Advice.Text = wording
	}
	return &copied
}
