package bounds

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
	"github.com/sennit/sennit/internal/js/realm"
	"github.com/sennit/sennit/internal/js/regexps"
)

func (g *Guard) boundStrings() {
	prototype := g.prototype("String")
	g.Locales.Strings(prototype)
	wrap := func(with wrapper, names ...string) {
		g.wrap(prototype, func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
			if isNullish(call.This) {
				return stock(call) // which refuses it
			}
			return with(g, stock, call)
		}, names...)
	}
	wrap((*Guard).repeat, "repeat")
	wrap((*Guard).pad, "padStart", "padEnd")
	wrap((*Guard).concatStrings, "concat")
	wrap(replace(false), "replace")
	wrap(replace(true), "replaceAll")
	wrap((*Guard).matchText, "match", "matchAll", "search")
	wrap((*Guard).split, "split")
	wrap((*Guard).convertThis, "normalize", "toLowerCase", "toUpperCase", "toLocaleLowerCase", "toLocaleUpperCase")
	g.wrap(prototype, (*Guard).checkResult, "anchor", "big", "blink", "bold", "fixed", "fontcolor", "fontsize",
		"italics", "link", "small", "strike", "sub", "sup")
	g.wrap(g.vm.GlobalObject(), (*Guard).convertArgument, "encodeURI", "encodeURIComponent", "escape")
	g.wrap(g.global("String"), (*Guard).raw, "raw")
}

const (
	// maxGrowth is how many characters one can become, which U+FDFA does when normalized.
	maxGrowth = 18
	// chunkLength is how many characters are converted at a time to measure a result.
	chunkLength = 1 << 16
	// chunkMargin is an upper bound on the characters that a cut between two chunks can add.
	chunkMargin = 8
)

// converted runs a conversion within the limit. A result that may be too large is first measured in chunks, so
// that it can be refused without being built.
func (g *Guard) converted(subject goja.String, convert func(goja.String) goja.Value) goja.Value {
	length, size := subject.Length(), 0.0
	mayOverflow := length > chunkLength && !g.fits(float64(length)*maxGrowth)
	for start := 0; mayOverflow && start < length; {
		end := min(start+chunkLength, length)
		if isLeadSurrogate := subject.CharAt(end-1)&0xFC00 == 0xD800; isLeadSurrogate && end < length {
			end++
		}
		size += lengthOf(convert(subject.Substring(start, end))) - chunkMargin
		g.Check(size)
		g.Poll()
		start = end
	}
	return g.checked(convert(subject))
}

func (g *Guard) convertThis(stock native, call goja.FunctionCall) goja.Value {
	return g.converted(g.text(call.This), func(text goja.String) goja.Value {
		return stock(goja.FunctionCall{This: text, Arguments: call.Arguments})
	})
}

func (g *Guard) convertArgument(stock native, call goja.FunctionCall) goja.Value {
	return g.converted(g.text(call.Argument(0)), func(text goja.String) goja.Value {
		g.Announce(growthCost * float64(text.Length()))
		return stock(goja.FunctionCall{This: call.This, Arguments: []goja.Value{text}})
	})
}

// raw replaces the built-in String.raw, since a piece's size is known only once it has been converted to text.
func (g *Guard) raw(_ native, call goja.FunctionCall) goja.Value {
	literals := realm.OrUndefined(call.Argument(0).ToObject(g.vm).Get("raw")).ToObject(g.vm)
	count := toLength(literals.Get("length"))
	g.checkScan(count)
	var out goja.StringBuilder
	size := 0.0
	write := func(value goja.Value) {
		piece := g.text(realm.OrUndefined(value))
		size += float64(piece.Length())
		g.Check(size)
		out.WriteString(piece)
	}
	for i := range int(count) {
		g.Poll()
		if i > 0 && i < len(call.Arguments) {
			write(call.Arguments[i])
		}
		write(literals.Get(strconv.Itoa(i)))
	}
	return out.String()
}

// announceText announces a string that will be made of the pieces, of which any may be nil. Unless all are ASCII, each
// character takes two bytes, and goja may already have allocated one byte for each before it finds that out.
func (g *Guard) announceText(length float64, pieces ...goja.String) {
	if length > minAnnounced && slices.ContainsFunc(pieces, isWide) {
		length *= growthCost
	}
	g.Announce(length)
}

// isWide reports whether goja stores a string as UTF-16.
func isWide(text goja.String) bool {
	if text == nil {
		return false
	}
	_, units := private.Contents(text)
	return units != nil
}

func (g *Guard) repeat(stock native, call goja.FunctionCall) goja.Value {
	subject := g.text(call.This)
	call.This = subject
	if count := integer(&call, 0); !math.IsInf(count, 0) {
		g.Check(count * float64(subject.Length()))
		g.announceText(count*float64(subject.Length()), subject)
		// goja writes one copy at a time, which takes a second for the longest string.
		if ascii, _ := private.Contents(subject); count > 1 && ascii != "" {
			return g.maker.ASCII(strings.Repeat(ascii, int(count)))
		}
	}
	return stock(call)
}

func (g *Guard) pad(stock native, call goja.FunctionCall) goja.Value {
	subject := g.text(call.This)
	call.This = subject
	if length := integer(&call, 0); length > float64(subject.Length()) {
		var filler goja.String
		if !goja.IsUndefined(call.Argument(1)) {
			if filler = g.text(call.Argument(1)); filler.Length() == 0 {
				return subject
			}
			if !goja.IsString(call.Argument(1)) {
				call.Arguments = replaced(call.Arguments, 1, filler)
			}
		}
		g.Check(length)
		g.announceText(length, subject, filler)
	}
	return stock(call)
}

func (g *Guard) concatStrings(stock native, call goja.FunctionCall) goja.Value {
	subject := g.text(call.This)
	size, pieces := subject.Length(), make([]goja.Value, len(call.Arguments))
	for i, argument := range call.Arguments {
		piece := g.text(argument)
		size, pieces[i] = size+piece.Length(), piece
	}
	g.Reserve(float64(size))
	return stock(goja.FunctionCall{This: subject, Arguments: pieces})
}

// split, like replace below, leaves a separator that is an object to the engine, since the object may have its own
// method for the work.
func (g *Guard) split(stock native, call goja.FunctionCall) goja.Value {
	if _, isObject := call.Argument(0).(*goja.Object); isObject {
		return stock(call)
	}
	subject := g.text(call.This)
	call.This = subject
	if separator, ok := call.Argument(0).(goja.String); ok && !g.fits(float64(subject.Length())*slotSize) {
		pieces := float64(strings.Count(subject.String(), separator.String()))
		if maxCount := integer(&call, 1); maxCount >= 0 && !goja.IsUndefined(call.Argument(1)) {
			pieces = min(pieces, maxCount)
		}
		g.Reserve((pieces - 1) * slotSize)
	}
	return g.checked(stock(call))
}

func replace(all bool) wrapper {
	return func(g *Guard, stock native, call goja.FunctionCall) goja.Value {
		if _, isObject := call.Argument(0).(*goja.Object); isObject {
			return stock(call)
		}
		subject := g.text(call.This)
		return regexps.ReplaceText(g.vm, g, subject, g.text(call.Argument(0)), call.Argument(1), all)
	}
}

// matchText wraps a method that compiles its argument as a regular expression.
func (g *Guard) matchText(stock native, call goja.FunctionCall) goja.Value {
	regexps.CheckSize(g, call.Argument(0))
	return stock(call)
}
