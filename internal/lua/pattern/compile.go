// Package pattern matches Lua 5.1's patterns, https://www.lua.org/manual/5.1/manual.html#5.4.1. It does not recurse,
// and a match can be stopped. It replaces gopher-lua's matcher, which:
//
//   - lacks the frontier pattern %f: https://github.com/yuin/gopher-lua/issues/139
//   - recurses by the length of the subject, and so fails on a long one: https://github.com/yuin/gopher-lua/pull/525
//   - ignores the deadline: https://github.com/yuin/gopher-lua/issues/521
package pattern

import (
	"errors"
	"strings"
)

const (
	maxCaptures = 32
	// maxItems bounds the memory of a pattern. A run of plain bytes is one item.
	maxItems = 1 << 19
)

// The texts are Lua's, since scripts compare them.
var (
	errEndsWithEscape  = errors.New("malformed pattern (ends with '%')")
	errMissingBracket  = errors.New("malformed pattern (missing ']')")
	errFrontier        = errors.New("missing '[' after '%f' in pattern")
	errUnbalanced      = errors.New("unbalanced pattern")
	errCaptureIndex    = errors.New("invalid capture index")
	errNothingToClose  = errors.New("invalid pattern capture")
	errUnfinished      = errors.New("unfinished capture")
	errTooManyCaptures = errors.New("too many captures")
	errTooComplex      = errors.New("pattern too complex")
)

type operation uint8

const (
	opLiteral  operation = iota // text
	opOne                       // set
	opOptional                  // set?
	opStar                      // set*
	opPlus                      // set+
	opLazy                      // set-
	opOpen
	opClose
	opBackReference
	opBalance // text has the two brackets
	opFrontier
	opEnd
	opMalformed
)

type item struct {
	op      operation
	capture uint8
	set     *set
	text    string
	// skip holds the bytes of a repeat's set before which the rest of the pattern cannot match, so that the repeat
	// never tries to end there.
	skip set
}

type captureKind uint8

const (
	unfinished captureKind = iota
	substring
	position
)

// Pattern is a compiled pattern. It never changes.
type Pattern struct {
	items     []item
	captures  []captureKind
	anchored  bool
	first     *set  // a match starts with one of these bytes, or at the end of the subject; nil if any will do
	syntaxErr error // what opMalformed reports
}

// Anchored reports whether the pattern is tried only at the starting position.
func (p *Pattern) Anchored() bool { return p.anchored }

// Captures returns the number of captures.
func (p *Pattern) Captures() int { return len(p.captures) }

// Compile prepares source, which as in Lua 5.1 ends at its first zero byte. It fails only if it is stopped or the
// pattern is huge. A syntax error is compiled into the pattern, since Lua reports one only when a match gets that far.
func (m *Matcher) Compile(source string) (*Pattern, error) {
	source, _, _ = strings.Cut(source, "\x00")
	c := compiler{matcher: m, pattern: &Pattern{}}
	p := c.pattern
	c.rest, p.anchored = strings.CutPrefix(source, "^")
	m.stopped = nil
	for c.rest != "" && p.syntaxErr == nil && m.spend(8) {
		if len(p.items) == maxItems {
			return nil, errTooComplex
		}
		p.items = append(p.items, c.next())
	}
	if first := lookAhead(p.items); first != anyByte && !p.anchored {
		p.first = &first
	}
	return p, m.stopped
}

// lookAhead fills in the skip of each repeat, and returns the bytes before which the whole pattern could match.
func lookAhead(items []item) (next set) {
	next = anyByte
	for i := len(items) - 1; i >= 0; i-- {
		switch it := &items[i]; it.op {
		case opOpen, opClose:
		case opEnd:
			next = set{}
		case opOne:
			next = *it.set
		case opLiteral, opBalance:
			next = single[it.text[0]]
		case opPlus:
			it.skip, next = it.set.without(&next), *it.set
		case opOptional, opStar, opLazy:
			it.skip = it.set.without(&next)
			next.addSet(it.set)
		default:
			next = anyByte
		}
	}
	return next
}

type compiler struct {
	matcher *Matcher
	pattern *Pattern
	rest    string
}

func (c *compiler) take(count int) string {
	taken := c.rest[:count]
	c.rest = c.rest[count:]
	return taken
}

func (c *compiler) skip(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

func (c *compiler) malformed(syntaxErr error) item {
	c.pattern.syntaxErr = syntaxErr
	return item{op: opMalformed}
}

func (c *compiler) next() item {
	switch {
	case c.skip("()"):
		return c.open(position)
	case c.skip("("):
		return c.open(unfinished)
	case c.skip(")"):
		return c.close()
	case c.rest == "$":
		return item{op: opEnd, text: c.take(1)}
	case c.rest == "%":
		return c.malformed(errEndsWithEscape)
	case c.skip("%b"):
		if len(c.rest) < 2 {
			return c.malformed(errUnbalanced)
		}
		return item{op: opBalance, text: c.take(2)}
	case c.skip("%f"):
		if !c.skip("[") {
			return c.malformed(errFrontier)
		}
		if members := c.bracket(); members != nil {
			return item{op: opFrontier, set: members}
		}
		return c.malformed(errMissingBracket)
	case c.skip("%"):
		b := c.take(1)[0]
		if '0' <= b && b <= '9' {
			return c.backReference(int(b) - '1')
		}
		return c.repeated(&escaped[b])
	case c.skip("["):
		if members := c.bracket(); members != nil {
			return c.repeated(members)
		}
		return c.malformed(errMissingBracket)
	case c.skip("."):
		return c.repeated(&anyByte)
	}
	return c.literal()
}

// literal takes plain bytes, leaving the last for the next item if a repeat sign follows it.
func (c *compiler) literal() item {
	length := strings.IndexAny(c.rest[1:min(len(c.rest), stepsPerPoll)], "()%[.$*+?-") + 1
	if length == 0 {
		length = min(len(c.rest), stepsPerPoll)
	}
	if length < len(c.rest) && strings.IndexByte("*+?-", c.rest[length]) >= 0 {
		length--
	}
	c.matcher.spend(length)
	if length <= 1 {
		return c.repeated(&single[c.take(1)[0]])
	}
	return item{op: opLiteral, text: c.take(length)}
}

func (c *compiler) repeated(members *set) item {
	op := opOne
	switch {
	case c.skip("?"):
		op = opOptional
	case c.skip("*"):
		op = opStar
	case c.skip("+"):
		op = opPlus
	case c.skip("-"):
		op = opLazy
	}
	return item{op: op, set: members}
}

func (c *compiler) open(kind captureKind) item {
	index := len(c.pattern.captures)
	if index == maxCaptures {
		return c.malformed(errTooManyCaptures)
	}
	c.pattern.captures = append(c.pattern.captures, kind)
	return item{op: opOpen, capture: uint8(index)}
}

func (c *compiler) close() item {
	captures := c.pattern.captures
	for index := len(captures) - 1; index >= 0; index-- {
		if captures[index] == unfinished {
			captures[index] = substring
			return item{op: opClose, capture: uint8(index)}
		}
	}
	return c.malformed(errNothingToClose)
}

func (c *compiler) backReference(index int) item {
	captures := c.pattern.captures
	switch {
	case index < 0 || index >= len(captures) || captures[index] == unfinished:
		return c.malformed(errCaptureIndex)
	case captures[index] == position:
		return item{op: opOne, set: new(set)} // no text equals a position
	}
	return item{op: opBackReference, capture: uint8(index)}
}

// bracket reads a set whose "[" has been taken. It returns nil when there is no "]".
func (c *compiler) bracket() *set {
	negated := c.skip("^")
	end := 0
	for end == 0 || end < len(c.rest) && c.rest[end] != ']' {
		if end == len(c.rest) || !c.matcher.spend(1) {
			return nil
		}
		if c.rest[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(c.rest) {
		return nil
	}
	// body includes the closing "]". After a range that ends in "%", the last byte of the set can be a "%" that escapes
	// it, and Lua then reads it too.
	body, members := c.take(end+1), new(set)
	for i := 0; i < end && c.matcher.spend(32); i++ {
		switch {
		case body[i] == '%':
			i++
			members.addSet(&escaped[body[i]])
		case i+2 < end && body[i+1] == '-':
			members.addRange(body[i], body[i+2])
			i += 2
		default:
			members.addSet(&single[body[i]])
		}
	}
	if negated {
		members.invert()
	}
	return members
}
