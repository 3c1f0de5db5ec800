package pattern

import "strings"

// stepsPerPoll is how many steps pass between two calls of Matcher.Stop.
const stepsPerPoll = 4096

// Matcher compiles and runs patterns, and holds the last match. It serves one goroutine.
type Matcher struct {
	// Stop, if set, is asked every few thousand steps; its error ends the work.
	Stop func() error

	steps   int
	stopped error
	// Patterns have no alternatives or repeated groups. So each item leaves at most one choice, and captures need no
	// undoing: after backtracking, each is set again before it is read.
	choices  []choice
	captures [maxCaptures]Span
}

// Span is a part of the subject, in bytes from 0.
type Span struct{ Start, End int }

// choice is a point to backtrack to: a repeated item that now ends at `at`, and whose end can still move towards
// `limit`.
type choice struct{ item, at, limit int }

// spend counts work, and reports whether the match may continue.
func (m *Matcher) spend(steps int) bool {
	m.steps += steps
	return m.steps < stepsPerPoll || m.poll()
}

func (m *Matcher) poll() bool {
	if m.Stop != nil {
		if err := m.Stop(); err != nil {
			m.stopped = err
			return false
		}
	}
	m.steps = 0
	return true
}

// Find returns the first match that starts at or after from, which is at most len(subject).
func (m *Matcher) Find(p *Pattern, subject string, from int) (match Span, found bool, err error) {
	m.stopped = nil
	for start := from; start <= len(subject); start++ {
		if p.first != nil {
			start = m.scan(subject, start, p.first, false)
		}
		if end := m.matchAt(p, subject, start); end >= 0 && m.stopped == nil {
			return Span{start, end}, true, nil
		}
		if p.anchored || m.stopped != nil {
			break
		}
	}
	return Span{}, false, m.stopped
}

// Capture returns a capture, counted from 0, of the match that Find last made with p.
// Of a position capture only Start has a meaning.
func (m *Matcher) Capture(p *Pattern, index int) (span Span, isPosition bool, err error) {
	switch {
	case index >= len(p.captures):
		return Span{}, false, errCaptureIndex
	case p.captures[index] == unfinished:
		return Span{}, false, errUnfinished
	}
	return m.captures[index], p.captures[index] == position, nil
}

// FindPlain is Find for text that has no special characters.
func (m *Matcher) FindPlain(text, subject string, from int) (match Span, found bool, err error) {
	window := max(16*stepsPerPoll, len(text))
	for ; from+len(text) <= len(subject); from += window {
		if at := strings.Index(subject[from:min(len(subject), from+window+len(text))], text); at >= 0 {
			return Span{from + at, from + at + len(text)}, true, nil
		}
		if !m.poll() {
			return Span{}, false, m.stopped
		}
	}
	return Span{}, false, nil
}

// scan returns the end of the run of bytes from `at` that are in members or, if inside is false, that are not.
func (m *Matcher) scan(subject string, at int, members *set, inside bool) int {
	for {
		start, part := at, subject[:min(len(subject), at+stepsPerPoll)]
		for at < len(part) && members.has(part[at]) == inside {
			at++
		}
		if !m.spend(at-start) || at-start < stepsPerPoll {
			return at
		}
	}
}

// matchAt returns the end of the match that starts at `at`, or -1.
func (m *Matcher) matchAt(p *Pattern, subject string, at int) int {
	m.choices = m.choices[:0]
	for next := 0; m.spend(1); next++ {
		if next == len(p.items) {
			return at
		}
		it, matched := &p.items[next], true
		switch it.op {
		case opLiteral:
			matched = m.spend(len(it.text)/16) && strings.HasPrefix(subject[at:], it.text)
			at += len(it.text)
		case opOne:
			matched = at < len(subject) && it.set.has(subject[at])
			at++
		case opOptional:
			if at < len(subject) && it.set.has(subject[at]) {
				m.choices = append(m.choices, choice{next, at + 1, at})
				at++
			}
		case opStar, opPlus:
			shortest := at
			if it.op == opPlus {
				shortest++
			}
			at = m.scan(subject, at, it.set, true)
			matched = at >= shortest
			if at > shortest && it.skip != *it.set {
				m.choices = append(m.choices, choice{next, at, shortest})
			}
		case opLazy:
			at = m.scan(subject, at, &it.skip, true)
			m.choices = append(m.choices, choice{next, at, len(subject)})
		case opOpen:
			m.captures[it.capture].Start = at
		case opClose:
			m.captures[it.capture].End = at
		case opBackReference:
			span := m.captures[it.capture]
			text := subject[span.Start:span.End]
			matched = m.spend(len(text)/16) && strings.HasPrefix(subject[at:], text)
			at += len(text)
		case opBalance:
			at, matched = m.balance(subject, at, it.text[0], it.text[1])
		case opFrontier:
			matched = !it.set.has(byteAt(subject, at-1)) && it.set.has(byteAt(subject, at))
		case opEnd:
			matched = at == len(subject)
		case opMalformed:
			m.stopped = p.syntaxErr
			return -1
		}
		if !matched {
			next, at, matched = m.backtrack(p, subject)
			if !matched {
				return -1
			}
		}
	}
	return -1
}

// backtrack finds the latest repeat whose end can still move, moves it, and returns where to go on.
func (m *Matcher) backtrack(p *Pattern, subject string) (item, at int, found bool) {
	for last := len(m.choices) - 1; last >= 0; last-- {
		c := &m.choices[last]
		switch it := &p.items[c.item]; {
		case c.at > c.limit:
			c.at--
			for c.at > c.limit && it.skip.has(subject[c.at]) && m.spend(1) {
				c.at--
			}
		case c.at < c.limit && it.set.has(subject[c.at]):
			c.at = m.scan(subject, c.at+1, &it.skip, true)
		default:
			continue
		}
		m.choices = m.choices[:last+1]
		return c.item, c.at, true
	}
	return 0, 0, false
}

func (m *Matcher) balance(subject string, at int, opener, closer byte) (end int, found bool) {
	if byteAt(subject, at) != opener {
		return 0, false
	}
	depth := 1
	for at++; at < len(subject) && m.spend(1); at++ {
		switch subject[at] {
		case closer:
			depth--
			if depth == 0 {
				return at + 1, true
			}
		case opener:
			depth++
		}
	}
	return 0, false
}

// byteAt returns a byte of the subject, or zero outside it.
func byteAt(subject string, at int) byte {
	if at < 0 || at >= len(subject) {
		return 0
	}
	return subject[at]
}
