package regexps

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
)

// ReplaceText is a string's replace, or replaceAll, for a pattern that is plain text.
func ReplaceText(vm *goja.Runtime, limits Limits, text, sought goja.String, with goja.Value, all bool) goja.Value {
	text = private.Flatten(text)
	r := newReplacer(vm, limits, text, with)
	ascii, units := private.Contents(text)
	soughtASCII, soughtUnits := private.Contents(sought)
	if units == nil && soughtUnits != nil {
		return text
	}
	for i := 0; units != nil && i < len(soughtASCII); i++ {
		soughtUnits = append(soughtUnits, uint16(soughtASCII[i]))
	}
	for position, length := 0, sought.Length(); position <= text.Length(); position += max(length, 1) {
		limits.Poll()
		var skipped int
		if units == nil {
			skipped = strings.Index(ascii[position:], soughtASCII)
		} else {
			skipped = indexUnits(limits, units[position:], soughtUnits)
		}
		if skipped < 0 {
			break
		}
		position += skipped
		if r.replace([]int{position, position + length}, nil); !all {
			break
		}
	}
	return r.result()
}

func indexUnits(limits Limits, units, sought []uint16) int {
	if len(sought) == 0 {
		return 0
	}
	for i := 0; i+len(sought) <= len(units); i++ {
		if units[i] == sought[0] {
			if slices.Equal(units[i:i+len(sought)], sought) {
				return i
			}
			limits.Poll()
		}
	}
	return -1
}

// replacer builds the result of a replace one match at a time, and refuses it as soon as it is too large.
type replacer struct {
	vm     *goja.Runtime
	limits Limits
	text   goja.String
	// Either function or template is set. parts is the template as parsed at the first match.
	function native
	template goja.String
	parts    []part

	out goja.StringBuilder
	// size is the length of out, and copied is the position in text up to which out is complete.
	size, copied int
	matched      bool
}

func newReplacer(vm *goja.Runtime, limits Limits, text goja.String, with goja.Value) replacer {
	r := replacer{vm: vm, limits: limits, text: text, function: realm.AsNative(with)}
	if r.function == nil {
		r.template = private.Flatten(realm.Text(vm, with))
	}
	return r
}

func (r *replacer) write(source goja.String, start, end int) {
	if start >= end {
		return
	}
	if r.size += end - start; r.size > r.text.Length() { // a text that is past the limit may still shrink
		r.limits.Check(float64(r.size))
	}
	r.out.WriteSubstring(source, start, end)
}

func (r *replacer) result() goja.Value {
	if !r.matched {
		return r.text
	}
	r.write(r.text, r.copied, r.text.Length())
	return r.out.String()
}

func (r *replacer) replace(bounds []int, names []string) {
	r.write(r.text, r.copied, bounds[0])
	first := !r.matched
	r.copied, r.matched = bounds[1], true
	if r.function != nil {
		args := appendCaptures(make([]goja.Value, 0, len(bounds)/2+3), r.text, bounds)
		args = append(args, r.vm.ToValue(bounds[0]), r.text)
		if names != nil {
			args = append(args, namedGroups(r.vm, names, args))
		}
		piece := realm.Text(r.vm, r.function(goja.FunctionCall{This: goja.Undefined(), Arguments: args}))
		r.write(piece, 0, piece.Length())
		return
	}
	if first {
		r.parts = parseTemplate(r.template, len(bounds)/2, names)
	}
	for _, part := range r.parts {
		switch part.kind {
		case literal:
			r.write(r.template, part.start, part.end)
		case capture:
			r.write(r.text, bounds[2*part.start], bounds[2*part.start+1])
		case before:
			r.write(r.text, 0, bounds[0])
		case after:
			r.write(r.text, bounds[1], r.text.Length())
		}
	}
}

// part is a piece of a template. For a literal, start and end are positions in the template. For a capture, start is
// the number of the group.
type part struct {
	kind       partKind
	start, end int
}

type partKind int

const (
	literal partKind = iota
	capture
	before
	after
)

// parseTemplate follows https://tc39.es/ecma262/#sec-getsubstitution. groups counts the whole match as one.
func parseTemplate(template goja.String, groups int, names []string) (parts []part) {
	length, copied := template.Length(), 0
	digit := func(i int) int {
		if i < length && template.CharAt(i)-'0' <= 9 {
			return int(template.CharAt(i) - '0')
		}
		return -1
	}
	for i := 0; i+1 < length; i++ {
		if template.CharAt(i) != '$' {
			continue
		}
		// expand replaces the characters from i up to end, which are a reference such as $1, with its meaning.
		expand := func(end int, meaning ...part) {
			parts = append(append(parts, part{literal, copied, i}), meaning...)
			copied, i = end, end-1
		}
		switch c, one, two := template.CharAt(i+1), digit(i+1), 10*digit(i+1)+digit(i+2); {
		case c == '$':
			expand(i+2, part{literal, i, i + 1})
		case c == '&':
			expand(i+2, part{kind: capture})
		case c == '`':
			expand(i+2, part{kind: before})
		case c == '\'':
			expand(i+2, part{kind: after})
		case one >= 0 && digit(i+2) >= 0 && two >= 1 && two < groups:
			expand(i+3, part{kind: capture, start: two})
		case one >= 1 && one < groups:
			expand(i+2, part{kind: capture, start: one})
		case c == '<' && names != nil:
			end := i + 2
			for end < length && template.CharAt(end) != '>' {
				end++
			}
			if end == length {
				names = nil // no later reference is closed either
			} else {
				expand(end+1, groupsNamed(names, template.Substring(i+2, end).String())...)
			}
		}
	}
	return append(parts, part{literal, copied, length})
}

// groupsNamed returns a part for each group with that name. At most one of them takes part in a match.
func groupsNamed(names []string, name string) (parts []part) {
	for group, candidate := range names {
		if candidate == name && name != "" {
			parts = append(parts, part{kind: capture, start: group})
		}
	}
	return parts
}
