package oddargs

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

var (
	oddIntegers = []float64{
		0, 1, 2, 3, -1, -2, 7, 8, 32, 64, 255, 256, 800, 1024, 1025, 0xD800, 0xDC00, 0xFFFF, 0x10000, 0x110000,
		1<<31 - 1, 1 << 31, -1 << 31, 1<<32 - 1, 1 << 32, 1<<53 - 1, 1 - 1<<53,
	}
	oddFloats = []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64,
		math.Copysign(0, -1), 0.5, 1e-45, 1e39, 1 << 63,
	}
	oddTexts = []string{
		"", " ", "\t", "\n", "\r", "\r\n", "\x00", "...", ".", "..", "*", "**", "-", "/", "//", "\\", ",", ";", ":", "#",
		`"`, "'", "`", "[", "[a-", "]", "{", "%", "%s%n", "?", "a", "C", "N", "C.in", "C.", ".in", "1x", "__proto__",
		"0", "-0", "1e", "1e999", "0x", "0x1p", "nan(", "1,5", "1:1", "1 2\n3", "a,b\n1,\"", "é", "😀", "\u202e", "\ufeff",
		"\xff", "\xff\xfe", "\xfe\xff\x00", "\xed\xa0\x80", "\xf0\x9f", "\x1f\x8b\x08", "BZh9", "\x28\xb5\x2f\xfd",
		"auto", "utf-8", "utf-16", "utf-16be", "utf-32", "latin1", "shift_jis", "gb18030", "iso-2022-jp", "binary",
		"a.gz", "a.zst", "a.xz", "a.bz2", "a.zip", "a/b", "../a",
	}
	quotedWord = regexp.MustCompile(`"([^"]*)"`)
)

// generator writes odd arguments for a declared shape.
type generator struct {
	language
	*rand.Rand
	// fileNames are the sample files.
	fileNames []string
	// hints are the words quoted in the documentation and example of what is being called.
	hints []string
}

func anyOf[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) times(count int, write func() string) []string {
	items := make([]string, count)
	for i := range items {
		items[i] = write()
	}
	return items
}

func quotedIn(text string) (words []string) {
	for _, match := range quotedWord.FindAllStringSubmatch(text, -1) {
		words = append(words, match[1])
	}
	return words
}

func (g *generator) word() string {
	switch {
	case len(g.hints) > 0 && g.oneIn(3):
		return anyOf(g, g.hints)
	case g.oneIn(8):
		return anyOf(g, g.fileNames)
	}
	return anyOf(g, oddTexts)
}

func (g *generator) oddText() string {
	switch {
	case g.oneIn(20):
		return g.repeated(g.word(), anyOf(g, []int{33, 65, 5000}))
	case g.oneIn(5):
		return g.text(strings.Join(g.times(2+g.IntN(5), g.word), ""))
	}
	return g.text(g.word())
}

func (g *generator) oddInteger() string {
	switch {
	case g.oneIn(10):
		return anyOf(g, g.wideIntegers)
	case g.oneIn(2):
		return g.number(float64(g.IntN(5)))
	}
	return g.number(anyOf(g, oddIntegers))
}

func (g *generator) oddFloat() string {
	return g.number(anyOf(g, anyOf(g, [][]float64{oddFloats, oddIntegers})))
}

func (g *generator) oddList(item func() string) string {
	if g.oneIn(30) {
		return g.list(slices.Repeat([]string{item()}, 40)) // longer than a vector kernel's step
	}
	return g.list(g.times(g.IntN(5), item))
}

// dataForms are what untyped data is made of.
var dataForms = []bridge.Form{
	bridge.FormBool, bridge.FormInt64, bridge.FormFloat, bridge.FormText, bridge.FormText, bridge.FormVector,
	bridge.FormBytes, bridge.FormNothing, bridge.FormList, bridge.FormMap,
}

var dataShape = &bridge.Shape{Form: bridge.FormData}

// odd mostly keeps to the shape, so that the value gets past the conversion and into the function.
func (g *generator) odd(shape *bridge.Shape) string {
	if g.oneIn(30) {
		return anyOf(g, g.misfits)
	}
	item := func() string { return g.odd(shape.Item) }
	switch shape.Form {
	case bridge.FormNothing:
		return g.null()
	case bridge.FormBool:
		return fmt.Sprint(g.oneIn(2))
	case bridge.FormInteger, bridge.FormInt64, bridge.FormID, bridge.FormPosition:
		return g.oddInteger()
	case bridge.FormFloat:
		return g.oddFloat()
	case bridge.FormText:
		return g.oddText()
	case bridge.FormWord:
		return g.text(anyOf(g, shape.Words))
	case bridge.FormBytes:
		return anyOf(g, []string{g.oddText(), g.oddText(), anyOf(g, g.buffers)})
	case bridge.FormUnits16, bridge.FormUnits32:
		return anyOf(g, []string{g.oddList(g.oddInteger), anyOf(g, g.vectors)})
	case bridge.FormVector:
		return anyOf(g, []string{g.oddList(g.oddFloat), anyOf(g, g.vectors)})
	case bridge.FormList:
		return g.oddList(item)
	case bridge.FormMap:
		return g.table(g.times(g.IntN(4), func() string { return g.entry(g.word(), item()) }))
	case bridge.FormOptional, bridge.FormNullable:
		if g.oneIn(6) {
			return g.null()
		}
		return item()
	case bridge.FormOneOf:
		return g.odd(anyOf(g, shape.Choices))
	case bridge.FormOptions, bridge.FormRecord:
		return g.table(g.oddFields(shape, nil))
	case bridge.FormObject:
		return "made." + shape.Class.Name
	case bridge.FormCallback:
		return g.function(item())
	case bridge.FormData:
		return g.odd(&bridge.Shape{Form: anyOf(g, dataForms), Item: dataShape})
	}
	panic(fmt.Sprint("there are no odd values yet for form ", shape.Form))
}

// oddFields sets about two of the optional fields, since with more one is nearly always refused.
func (g *generator) oddFields(shape *bridge.Shape, given map[string]any) (entries []string) {
	for _, field := range shape.Fields {
		_, isGiven := given[field.Name.Snake]
		if isGiven || field.Optional && g.IntN(len(shape.Fields)+2) >= 2 {
			continue
		}
		outer := g.hints
		g.hints = append(quotedIn(field.Doc), outer...)
		entries = append(entries, g.entry(g.spell(field.Name), g.odd(field.Shape)))
		g.hints = outer
	}
	return entries
}

// example writes a JSON value from a declaration's example. With mutate, some of its parts are changed.
func (g *generator) example(value any, shape *bridge.Shape, mutate bool) string {
	if mutate && g.oneIn(6) {
		return g.odd(shape)
	}
	for shape.Form == bridge.FormOptional || shape.Form == bridge.FormNullable {
		shape = shape.Item
	}
	inner := shape.Item
	if inner == nil {
		inner = dataShape
	}
	switch value := value.(type) {
	case nil:
		return g.null()
	case string:
		if mutate && g.oneIn(5) {
			cut := g.IntN(len(value) + 1)
			value = value[:cut] + anyOf(g, []string{"", g.word()}) + value[cut+g.IntN(len(value)-cut+1):]
		}
		return g.text(value)
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, g.example(item, inner, mutate))
		}
		for mutate && len(items) > 0 && g.oneIn(3) {
			at := g.IntN(len(items))
			items = slices.Replace(items, at, at+g.IntN(2), g.times(g.IntN(2), func() string { return anyOf(g, items) })...)
		}
		return g.list(items)
	case map[string]any:
		if shape.Form == bridge.FormObject {
			return g.makingCall(value)
		}
		var entries []string
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name, itemShape := key, inner
			for _, field := range shape.Fields {
				if field.Name.Snake == key {
					name, itemShape = g.spell(field.Name), field.Shape
				}
			}
			entries = append(entries, g.entry(name, g.example(value[key], itemShape, mutate)))
		}
		if mutate {
			entries = append(entries, g.oddFields(shape, value)...)
		}
		return g.table(entries)
	}
	return fmt.Sprint(value)
}

// makingCall writes the one call with which an example makes a handle.
func (g *generator) makingCall(call map[string]any) string {
	name := slices.Collect(maps.Keys(call))[0]
	args := each(call[name].([]any), func(arg any) string { return g.example(arg, dataShape, false) })
	return g.spell(bridge.NameOf(name)) + "(" + strings.Join(args, ", ") + ")"
}

func scriptParams(function *bridge.Function) []bridge.Field {
	if function.Method {
		return function.Params[1:]
	}
	return function.Params
}

// arguments gives the function's example. With mutate, it is changed and the arguments that it leaves out are odd.
func (g *generator) arguments(function *bridge.Function, mutate bool) (args []string) {
	var example []any
	if err := json.Unmarshal([]byte("["+function.Example+"]"), &example); err != nil {
		panic(fmt.Sprintf("the example of %s is not JSON: %v", function.Name.Snake, err))
	}
	g.hints = quotedIn(function.Doc + function.Example)
	keepExample := !mutate || !g.oneIn(3)
	for i, param := range scriptParams(function) {
		switch {
		case i < len(example) && keepExample:
			args = append(args, g.example(example[i], param.Shape, mutate))
		case mutate || !param.Optional:
			args = append(args, g.odd(param.Shape))
		}
	}
	return args
}

// sweep gives values of the shape that put each odd word and number in each position, so that a fault which needs
// only one of them is found without luck. In a list it is tried alone, and repeated after another item.
func (g *generator) sweep(shape *bridge.Shape) (values []string) {
	switch shape.Form {
	case bridge.FormInteger, bridge.FormInt64, bridge.FormID, bridge.FormPosition:
		return append(each(oddIntegers, g.number), g.wideIntegers...)
	case bridge.FormFloat:
		return each(oddFloats, g.number)
	case bridge.FormText, bridge.FormBytes:
		return each(oddTexts, g.text)
	case bridge.FormOptional, bridge.FormNullable:
		return g.sweep(shape.Item)
	case bridge.FormList:
		items := g.sweep(shape.Item)
		for _, item := range items {
			values = append(values, g.list([]string{item}), g.list([]string{anyOf(g, items), item, item}))
		}
	case bridge.FormOneOf:
		return slices.Concat(each(shape.Choices, g.sweep)...)
	case bridge.FormOptions:
		for _, field := range shape.Fields {
			for _, value := range g.sweep(field.Shape) {
				values = append(values, g.table([]string{g.entry(g.spell(field.Name), value)}))
			}
		}
	}
	return values
}

func each[T, R any](items []T, convert func(T) R) []R {
	converted := make([]R, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
