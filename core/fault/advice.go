package fault

import "strings"

// Topic says what a piece of advice is about.
type Topic string

// The topics of advice that not every reader of a message can follow.
const (
	Grant         Topic = "grant"          // how a Go host grants what was denied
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
