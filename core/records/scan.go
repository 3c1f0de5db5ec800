package records

import (
	"errors"
	"io"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/lines"
)

const (
	// spaces is the separator that stands for runs of spaces and tabs.
	spaces = " "
	blanks = " \t"
	// cellSize is about the least that a cell costs in a script.
	cellSize = 16
)

type line struct {
	text   string
	before string // the line end between the line above and this one
	mark   lines.Mark
}

// place gives err the place of the byte at index.
func (l *line) place(index int, err *fault.Error) error {
	return l.mark.Place(err, []byte(l.text), index)
}

type cell struct {
	text   string
	at     int // the index in the row's first line, or 0 for a cell that begins on a later one
	quoted bool
}

func (c cell) isBlank() bool { return !c.quoted && strings.Trim(c.text, blanks) == "" }

// scanner cuts lines into rows of cells.
type scanner struct {
	held     []line        // lines that come before those of source
	source   *lines.Reader // nil if there are only the held lines
	sep      string
	comment  string
	maxRow   int // in bytes
	maxCells int
	inShard  bool

	taken int    // how many lines have been taken
	last  line   // the line taken last
	first line   // the first line of the last row
	index int    // how many lines came before that one
	cells []cell // the last row
	size  int    // its bytes so far
	stray bool   // it has a quote that encloses no cell
}

// errUnclosed is the cause of the error for input that ends inside a quoted cell.
var errUnclosed = errors.New("unclosed quote")

func readLine(source *lines.Reader) (line, error) {
	before, text, err := source.NextWithBreak()
	if err != nil {
		return line{}, err
	}
	return line{string(text), before, source.Mark()}, nil
}

func (s *scanner) takeLine() (err error) {
	switch {
	case len(s.held) > 0:
		s.last, s.held = s.held[0], s.held[1:]
	case s.source == nil:
		return io.EOF
	default:
		s.last, err = readLine(s.source)
	}
	s.taken++
	return err
}

// next reads a row into cells, passing over comments and rows of only blanks and separators.
func (s *scanner) next() error {
	for {
		if err := s.takeLine(); err != nil {
			return err
		}
		if s.comment != "" && strings.HasPrefix(s.last.text, s.comment) {
			continue
		}
		if err := s.cutRow(); err != nil {
			return err
		}
		for _, c := range s.cells {
			if !c.isBlank() {
				return nil
			}
		}
	}
}

func (s *scanner) cutRow() error {
	s.first, s.index, s.cells, s.size, s.stray = s.last, s.taken-1, s.cells[:0], len(s.last.text), false
	rest := s.last.text
	if table.IsTooWide(rest, s.sep) {
		return s.first.place(0, table.TooManyCells())
	}
	hasQuote := strings.IndexByte(rest, '"') >= 0
	for more := true; more; {
		if s.sep == spaces {
			rest = strings.TrimLeft(rest, blanks)
			if rest == "" {
				break
			}
		}
		if len(s.cells) == s.maxCells {
			return s.first.place(0, fault.New(fault.Limit,
				"the row has more than the %d cells that can be held at once; check the option `sep`", s.maxCells))
		}
		if len(s.cells) == table.MaxCells { // only a row of several lines gets this far
			return s.first.place(0, table.TooManyCells())
		}
		var c cell
		if s.taken == s.index+1 {
			c.at = len(s.last.text) - len(rest)
		}
		c.quoted = hasQuote && s.beginsQuoted(rest)
		if c.quoted {
			var err error
			if c.text, rest, err = s.unquote(s.pastBlanks(rest)); err != nil {
				return err
			}
			if !s.endsCell(rest) {
				return s.textAfterQuote(rest)
			}
			_, rest, more = s.cut(rest)
		} else {
			c.text, rest, more = s.cut(rest)
			s.stray = s.stray || hasQuote && strings.IndexByte(c.text, '"') >= 0
		}
		s.cells = append(s.cells, c)
	}
	return nil
}

// cut takes the text up to the next separator.
func (s *scanner) cut(text string) (before, after string, found bool) {
	if s.sep != spaces {
		return strings.Cut(text, s.sep)
	}
	if i := strings.IndexAny(text, blanks); i >= 0 {
		return text[:i], text[i+1:], true
	}
	return text, "", false
}

func (s *scanner) pastBlanks(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') && !strings.HasPrefix(text, s.sep) {
		text = text[1:]
	}
	return text
}

// endsCell reports whether only blanks come before the next separator or the end of the line.
func (s *scanner) endsCell(rest string) bool {
	if s.sep == spaces {
		return rest == "" || rest[0] == ' ' || rest[0] == '\t'
	}
	rest = s.pastBlanks(rest)
	return rest == "" || strings.HasPrefix(rest, s.sep)
}

// beginsQuoted tells a quoted cell from one that only has a quotation in it.
func (s *scanner) beginsQuoted(rest string) bool {
	opened := s.pastBlanks(rest)
	if !strings.HasPrefix(opened, `"`) {
		return false
	}
	padded := len(opened) < len(rest)
	if !padded && s.sep != "\t" {
		return true
	}
	// Many programs never quote between tabs, and write `"Hi" he said` as it stands.
	inside := opened[1:]
	end := closingQuote(inside)
	if end < 0 {
		return !padded
	}
	return s.endsCell(inside[end+1:]) || !padded && strings.Contains(inside[:end], s.sep)
}

// closingQuote gives the index of the first quote that is not doubled, or -1.
func closingQuote(text string) int {
	for from := 0; ; from += len(`""`) {
		i := strings.IndexByte(text[from:], '"')
		if i < 0 {
			return -1
		}
		from += i
		if !strings.HasPrefix(text[from:], `""`) {
			return from
		}
	}
}

// unquote reads the quoted cell that begins opened, taking more lines until it is closed.
func (s *scanner) unquote(opened string) (text, rest string, err error) {
	rest = opened[1:]
	end := closingQuote(rest)
	if end >= 0 {
		return strings.ReplaceAll(rest[:end], `""`, `"`), rest[end+1:], nil
	}
	opening, at := s.last, len(s.last.text)-len(opened)
	if s.inShard {
		return "", "", opening.place(at, fault.New(fault.Format, "this quoted cell runs past the end of its line, "+
			"where a shard may begin; read the file without `start` and `stop`"))
	}
	var joined strings.Builder
	for ; end < 0; end = closingQuote(rest) {
		joined.WriteString(rest)
		if err := s.takeLine(); errors.Is(err, io.EOF) {
			return "", "", opening.place(at, fault.New(fault.Format,
				"this quote is never closed; close it, or write a cell that is one quote as four").Because(errUnclosed))
		} else if err != nil {
			return "", "", err
		}
		s.size += len(s.last.before) + len(s.last.text)
		if s.size > s.maxRow {
			return "", "", opening.place(at, fault.New(fault.Limit,
				"this quote is still open after %d bytes; close it, or raise `max_line`", s.maxRow))
		}
		joined.WriteString(s.last.before)
		rest = s.last.text
	}
	if table.IsTooWide(rest[end+1:], s.sep) {
		return "", "", s.first.place(0, table.TooManyCells())
	}
	joined.WriteString(rest[:end])
	return strings.ReplaceAll(joined.String(), `""`, `"`), rest[end+1:], nil
}

func (s *scanner) textAfterQuote(rest string) error {
	err := fault.New(fault.Format, "text follows a closing quote; write a quote inside a quoted cell twice")
	if s.taken > s.index+1 {
		err = fault.New(fault.Format, "text follows the quote that closes a cell of the row from line %d; "+
			"close that row's quote, or write a quote inside a quoted cell twice", s.index+1)
	}
	return s.last.place(len(s.last.text)-len(rest), err)
}
