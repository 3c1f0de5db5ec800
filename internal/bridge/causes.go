package bridge

import (
	"fmt"
	"slices"
	"strings"
)

// A script can make a chain of causes of any length, with messages of any size.
const (
	maxCauses      = 256
	shownCauses    = 8
	maxCauseLength = 2000
	// MostGoCauses bounds the Go errors that are kept from one chain.
	MostGoCauses = 16
)

// Cause is one value in the chain that leads from a thrown value through its `cause` fields.
type Cause struct {
	Message string
	Stack   []string
}

// Causes is the Go cause of a thrown value that has such a chain.
type Causes struct {
	// Chain is not empty, and has the nearest cause first.
	Chain []Cause
	// Errs holds the Go errors that the thrown value and its causes stand for.
	Errs []error
}

func (c *Causes) Error() string {
	messages := make([]string, len(c.Chain))
	for i, cause := range c.Chain {
		messages[i] = cause.Message
	}
	return strings.Join(messages, ": ")
}

// Unwrap returns the Go errors in the chain.
func (c *Causes) Unwrap() []error { return c.Errs }

// CauseReader reads one language's thrown values.
type CauseReader[V any] interface {
	// Next returns a value's cause, if it has one.
	Next(V) (V, bool)
	// GoError returns the Go error that a value stands for, or nil.
	GoError(V) error
	Describe(V) Cause
}

// FollowCauses returns the Go cause of a thrown value. That is a *Causes if the value has a cause
// of its own, and else the Go error that it stands for, which may be nil.
func FollowCauses[V comparable](reader CauseReader[V], thrown V) error {
	values, endless := []V{thrown}, false
	for !endless {
		next, found := reader.Next(values[len(values)-1])
		if !found || slices.Contains(values, next) {
			break
		}
		values = append(values, next)
		endless = len(values) > maxCauses
	}
	if len(values) == 1 {
		return reader.GoError(thrown)
	}
	causes, last := &Causes{}, len(values)-1
	for i, value := range values {
		if err := reader.GoError(value); err != nil && len(causes.Errs) < MostGoCauses {
			causes.Errs = append(causes.Errs, err)
		}
		switch {
		case i == 0:
		case i == last && endless:
			causes.Chain = append(causes.Chain, Cause{Message: "... and more"})
		case i < shownCauses || i == last || last <= shownCauses+1:
			causes.Chain = append(causes.Chain, reader.Describe(value).shortened())
		case i == shownCauses && !endless:
			causes.Chain = append(causes.Chain, Cause{Message: fmt.Sprintf("... %d more causes", last-i)})
		}
	}
	return causes
}

func (c Cause) shortened() Cause {
	if len(c.Message) > maxCauseLength {
		c.Message = strings.ToValidUTF8(c.Message[:maxCauseLength], "") + "..."
	}
	return c
}
