package plainjson

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/hostvalue"
)

// parser reads valid UTF-8 in one pass, and adds its tokens to a Document.
type parser struct {
	Options
	*Document
	meter
	at, depth int
	// rounds takes any number as the nearest double, as JSON.parse does.
	rounds bool
	// refusal is the error of a limit, after which the rest of the text must not be looked at.
	refusal error
	// loneSurrogate is the error about the first unpaired surrogate. The parser replaces each with U+FFFD and goes on.
	loneSurrogate error
}

func (p *parser) parse(text []byte) error {
	p.Document = documents.Get().(*Document)
	if p.text = text; p.keys.root == nil {
		p.keys.reset()
	}
	err := p.value(p.keys.root)
	if p.skipSpace(); err == nil && p.at < len(text) {
		return p.notJSON()
	}
	return err
}

func (p *parser) notJSON() error { return fault.New(fault.Format, "this is not JSON").At(int64(p.at)) }

// spend counts the bytes that the value will take once it is handed to a script. A value that is too large is then
// refused here, as an error about its line, and a reader of JSON Lines can go on after it.
func (p *parser) spend(bytes int) error {
	p.refusal = p.meter.spend(bytes)
	return p.refusal
}

// next gives the byte that comes next, or 0 at the end.
func (p *parser) next() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.next() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) skipSpace() {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r'
	text, at := p.text, p.at
	for at < len(text) && text[at] <= ' ' && spaces>>text[at]&1 != 0 {
		at++
	}
	p.at = at
}

// value reads a value that lies under a key, which helps to foresee the keys inside it.
func (p *parser) value(under *keyNode) error {
	switch p.skipSpace(); p.next() {
	case '"':
		kind, start, length := p.string()
		if kind == nullToken {
			return p.notJSON()
		}
		if p.add(kind, length, uint64(start)); p.depth == 0 {
			return nil
		}
		return p.spend(length)
	case '[':
		return p.list(under)
	case '{':
		return p.object(under)
	case 't':
		return p.word("true", trueToken)
	case 'f':
		return p.word("false", falseToken)
	case 'n':
		return p.word("null", nullToken)
	}
	if p.NaN {
		if length, number := nonFiniteAt(p.text, int64(p.at)); length > 0 {
			p.at += length
			return p.addNumber(number)
		}
	}
	return p.number()
}

func (p *parser) word(word string, kind tokenKind) error {
	if rest := p.text[p.at:]; len(rest) < len(word) || string(rest[:len(word)]) != word {
		return p.notJSON()
	}
	p.at += len(word)
	p.add(kind, 0, 0)
	return nil
}

// enter takes an opening bracket.
func (p *parser) enter() error {
	if p.depth++; p.depth > hostvalue.MaxDepth {
		p.refusal = fault.New(fault.Limit, "the value is nested more than %d deep", hostvalue.MaxDepth).At(int64(p.at))
		return p.refusal
	}
	p.at++
	p.Depth = max(p.Depth, p.depth)
	return p.spend(hostvalue.ContainerSize)
}

// more takes what follows count items of a container, which is a comma or its closing bracket.
func (p *parser) more(closing byte, count int) (bool, error) {
	if p.skipSpace(); p.take(closing) {
		p.depth--
		return false, nil
	}
	if count > 0 && !p.take(',') {
		return false, p.notJSON()
	}
	err := p.spend(bridge.ItemSize)
	return err == nil, err
}

func (p *parser) list(under *keyNode) error {
	err := p.enter()
	for count := 0; err == nil; count++ {
		if more, err := p.more(']', count); !more {
			p.add(listToken, count, 0)
			return err
		}
		err = p.value(under)
	}
	return err
}

func (p *parser) object(under *keyNode) error {
	// node is nil once the keys have left the tree.
	node, foreseen, first := p.keys.root, &under.inner, len(p.openKeys)
	err := p.enter()
	for count := 0; err == nil; count++ {
		if more, err := p.more('}', count); !more {
			p.add(mapToken, count, 0)
			p.keySets = append(p.keySets, node.keySet(p.openKeys[first:]))
			p.openKeys = slices.Delete(p.openKeys, first, len(p.openKeys))
			return err
		}
		var ok bool
		if node, ok = p.key(node, *foreseen, count); !ok {
			return p.notJSON()
		}
		if node != nil {
			if *foreseen != node {
				*foreseen = node
			}
			foreseen, under = &node.next, node
		}
		err = p.value(under)
	}
	return err
}

// key reads a key and its colon, after count keys that have led to a node. It returns the next node.
func (p *parser) key(from, foreseen *keyNode, count int) (node *keyNode, ok bool) {
	var name string
	if p.skipSpace(); from != nil && foreseen.isAt(p.text[p.at:]) {
		node, name = foreseen, foreseen.key
		p.at += len(name) + len(`""`)
	} else {
		kind, start, length := p.string()
		source := p.text
		switch kind {
		case nullToken:
			return nil, false
		case unescapedToken:
			source, p.unescaped = p.unescaped, p.unescaped[:start]
		}
		if key := source[start:][:length]; from == nil || count >= mostSharedKeys || length > longestSharedKey {
			name = string(key)
		} else {
			node = p.keys.step(from, key)
			name = node.key
		}
	}
	p.openKeys = append(p.openKeys, name)
	p.skipSpace()
	return node, p.take(':')
}

// string says where the contents of the next string lie. Its kind is nullToken if there is no good string.
func (p *parser) string() (kind tokenKind, start, length int) {
	if !p.take('"') {
		return nullToken, 0, 0
	}
	start = p.at
	length, isASCII := plainRun(p.text[start:])
	if p.at += length; p.take('"') {
		if isASCII {
			return asciiToken, start, length
		}
		return textToken, start, length
	}
	for start = len(p.unescaped); ; p.at += length {
		if p.unescaped = append(p.unescaped, p.text[p.at-length:p.at]...); p.take('"') {
			return unescapedToken, start, len(p.unescaped) - start
		}
		r, ok := p.escape()
		if !ok {
			return nullToken, 0, 0
		}
		p.unescaped = utf8.AppendRune(p.unescaped, r)
		length, _ = plainRun(p.text[p.at:])
	}
}

func (p *parser) escape() (r rune, ok bool) {
	const unitLength = len(`\u0000`)
	if r, ok = unitAt(p.text[p.at:]); !ok {
		if !p.take('\\') {
			return 0, false
		}
		which := strings.IndexByte(`"\/bfnrt`, p.next())
		if which < 0 {
			return 0, false
		}
		p.at++
		return rune("\"\\/\b\f\n\r\t"[which]), true
	}
	start := p.at
	if p.at += unitLength; !utf16.IsSurrogate(r) {
		return r, true
	}
	second, _ := unitAt(p.text[p.at:])
	if r = utf16.DecodeRune(r, second); r != utf8.RuneError {
		p.at += unitLength
	} else if p.loneSurrogate == nil {
		p.loneSurrogate = fault.New(fault.Encoding, "%s is half of a surrogate pair, and alone is not text; "+
			"set `errors` to \"replace\" to put U+FFFD there", p.text[start:p.at]).At(int64(start))
	}
	return r, true
}

// unitAt reads an escape such as \u00e9 at the start of text.
func unitAt(text []byte) (unit rune, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	value, err := strconv.ParseUint(string(text[2:6]), 16, 16)
	return rune(value), err == nil
}
