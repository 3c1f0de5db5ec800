package std

import (
	"fmt"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// This file has what a prompt shows for each handle. A summary never reads or writes a file.

// readProgress is how far a script has come in a file.
type readProgress struct {
	path   string
	items  int64
	closed bool
}

func (p *readProgress) summary(class, item string) string {
	state := "open"
	if p.closed {
		state = "closed"
	}
	return fmt.Sprintf("<%s %s: %s read, %s>", class, fault.Quote(p.path), textutil.Counted(p.items, item), state)
}

type fileSource[T any] interface {
	b.Source[T]
	summary(class, item string) string
}

// fileIterator is [b.Iterator] with a summary, in which noun names an item.
func fileIterator[T any, S fileSource[T]](
	name, doc, noun string, item b.Type[T], methods func(b.Param[S]) []b.Member,
) b.Type[S] {
	return b.Iterator(name, doc, item, func(self b.Param[S]) []b.Member {
		members := []b.Member{b.Summary(self, func(source S) string { return source.summary(name, noun) })}
		if methods != nil {
			members = append(members, methods(self)...)
		}
		return members
	})
}

func (w *scriptWriter) state() string {
	switch {
	case w.dropped:
		return "dropped"
	case w.closed:
		return "closed"
	}
	return "open"
}

func (w *scriptWriter) summary() string {
	return fmt.Sprintf("<Writer %s: %s written, %s>", fault.Quote(w.path), textutil.Counted(w.written, "byte"), w.state())
}

func (w *tableWriter) summary() string {
	return fmt.Sprintf("<TableWriter %s: %s written, %s>", fault.Quote(w.path), textutil.Counted(w.rows, "row"), w.state())
}

func statsSummary(stats *floats.Stats) string {
	rows, columns := int64(stats.Count()), int64(stats.Missing().Len())
	return fmt.Sprintf("<Stats: %s, %s>", textutil.Counted(rows, "row"), textutil.Counted(columns, "column"))
}
