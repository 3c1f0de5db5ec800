package stubs

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/internal/bridge"
)

// direction matters because scripts may pass more kinds of value than they are given.
type direction bool

const (
	toScript   direction = false
	fromScript direction = true
)

// namedType is options, a record or a class, as used in one direction.
type namedType struct {
	shape     *bridge.Shape
	direction direction
	name      string
}

// typeWriter spells the types of one module, and notes the named ones that it meets.
type typeWriter struct {
	Language
	// prefix keeps Lua's class names, which are global, apart.
	prefix string
	named  []namedType
	// second picks the other side of a one-of that depends on an option.
	second bool
}

// simpleTypes holds, for Lua and then JavaScript, the type to and from a script.
var simpleTypes = map[bridge.Form][2][2]string{
	bridge.FormNothing:  {{"nil"}, {"void"}},
	bridge.FormBool:     {{"boolean"}, {"boolean"}},
	bridge.FormInteger:  {{"integer"}, {"number"}},
	bridge.FormInt64:    {{"integer|string"}, {"number | bigint"}},
	bridge.FormPosition: {{"integer"}, {"number"}},
	bridge.FormID:       {{"string", "string|integer"}, {"bigint", "bigint | number"}},
	bridge.FormFloat:    {{"number"}, {"number"}},
	bridge.FormText:     {{"string"}, {"string"}},
	bridge.FormBytes:    {{"string"}, {"Uint8Array", "Bytes"}},
	bridge.FormUnits16:  {{"integer[]"}, {"Uint16Array", "Uint16Array | readonly number[]"}},
	bridge.FormUnits32:  {{"integer[]"}, {"Uint32Array", "Uint32Array | readonly number[]"}},
	bridge.FormVector:   {{"sennit.Vector", "sennit.Vector|number[]"}, {"Vector", "Vector | readonly number[]"}},
	bridge.FormData:     {{"any"}, {"any", "unknown"}},
}

func (w *typeWriter) typeOf(shape *bridge.Shape, d direction) string {
	if simple, ok := simpleTypes[shape.Form]; ok {
		if d == fromScript {
			return cmp.Or(simple[w.Language][1], simple[w.Language][0])
		}
		return simple[w.Language][0]
	}
	switch shape.Form {
	case bridge.FormWord:
		return w.union(len(shape.Words), func(i int) string { return w.quote(shape.Words[i]) })
	case bridge.FormList:
		item := w.typeOf(shape.Item, d)
		if strings.ContainsAny(item, "| ") {
			item = "(" + item + ")"
		}
		if d == fromScript {
			return w.pick("", "readonly ") + item + "[]"
		}
		return item + "[]"
	case bridge.FormMap:
		return w.pick("table", "Record") + "<string, " + w.typeOf(shape.Item, d) + ">"
	case bridge.FormOptional:
		return w.typeOf(shape.Item, d) + w.pick("|nil", " | null")
	case bridge.FormNullable:
		if d == toScript {
			return w.typeOf(shape.Item, d)
		}
		return w.typeOf(shape.Item, d) + w.pick("|userdata", " | null")
	case bridge.FormOneOf:
		if shape.Option != "" && w.second {
			return w.typeOf(shape.Choices[1], d)
		} else if shape.Option != "" {
			return w.typeOf(shape.Choices[0], d)
		}
		return w.union(len(shape.Choices), func(i int) string { return w.typeOf(shape.Choices[i], d) })
	case bridge.FormCallback:
		return w.pick("(fun(", "((") + w.parameters(shape.Fields, !d) + w.pick("): ", ") => ") + w.typeOf(shape.Item, d) + ")"
	case bridge.FormObject:
		return w.nameOf(shape, toScript)
	}
	return w.nameOf(shape, d)
}

func (w *typeWriter) union(count int, choice func(int) string) string {
	choices := make([]string, count)
	for i := range choices {
		choices[i] = choice(i)
	}
	return strings.Join(choices, w.pick("|", " | "))
}

func (w *typeWriter) nameOf(shape *bridge.Shape, d direction) string {
	name := w.prefix + shape.Name
	for i := 2; ; i++ {
		taken := slices.IndexFunc(w.named, func(known namedType) bool { return known.name == name })
		if taken < 0 {
			w.named = append(w.named, namedType{shape, d, name})
			return name
		}
		if w.named[taken].shape == shape && w.named[taken].direction == d {
			return name
		}
		name = w.prefix + shape.Name + strconv.Itoa(i)
	}
}

// eachNamed also visits the types that visiting brings to light.
func (w *typeWriter) eachNamed(visit func(namedType)) {
	for i := 0; i < len(w.named); i++ {
		visit(w.named[i])
	}
}

// field gives "name?: type". A field that goes to a script is always there, if only as no answer.
func (w *typeWriter) field(name string, field bridge.Field, d direction) string {
	shape := field.Shape
	if field.Optional && d == fromScript {
		if name += "?"; shape.Form == bridge.FormOptional {
			shape = shape.Item
		}
	}
	return name + ": " + w.typeOf(shape, d)
}

func (w *typeWriter) parameters(fields []bridge.Field, d direction) string {
	list := make([]string, len(fields))
	for i, field := range fields {
		// Only the last parameters can be left out.
		field.Optional = !slices.ContainsFunc(fields[i:], func(later bridge.Field) bool { return !later.Optional })
		list[i] = w.field(w.variable(field.Name), field, d)
	}
	return strings.Join(list, ", ")
}

// signature gives "(a: type): type".
func (w *typeWriter) signature(function *bridge.Function) string {
	return "(" + w.parameters(scriptParams(function), fromScript) + "): " + w.typeOf(function.Result, toScript)
}

// usualResult is the result's type when no option changes it.
func usualResult(function *bridge.Function) *bridge.Shape {
	if function.Result.Option != "" {
		return function.Result.Choices[0]
	}
	return function.Result
}

func scriptParams(function *bridge.Function) []bridge.Field {
	if function.Method {
		return function.Params[1:]
	}
	return function.Params
}

var keywords = [2][]string{
	strings.Fields("and break do else elseif end false for function goto if in local nil not or repeat return then true until while"),
	strings.Fields("await break case catch class const continue debugger default delete do else enum export extends false finally for " +
		"function if implements import in instanceof interface let new null package private protected public return static super " +
		"switch this throw true try typeof var void while with yield arguments eval"),
}

func (l Language) isKeyword(word string) bool { return slices.Contains(keywords[l], word) }

// variable spells a name so that it can be declared.
func (l Language) variable(name bridge.Name) string {
	if l.isKeyword(l.spell(name)) {
		return l.spell(name) + "_"
	}
	return l.spell(name)
}

// quote writes a string literal.
func (l Language) quote(text string) string {
	var out strings.Builder
	if l == JavaScript {
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(text) // any string can be encoded
		return strings.ReplaceAll(strings.TrimSpace(out.String()), `\u0000`, `\x00`)
	}
	for i := range len(text) {
		switch c := text[i]; {
		case strings.IndexByte("\"\\\n\r\t", c) >= 0:
			out.WriteString(`\` + string(`"\nrt`[strings.IndexByte("\"\\\n\r\t", c)]))
		case c < ' ' || c == 0x7F:
			digits := strconv.Itoa(int(c))
			if i+1 < len(text) && text[i+1]-'0' <= 9 {
				digits = strings.Repeat("0", 3-len(digits)) + digits
			}
			out.WriteString(`\` + digits)
		default:
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

// prose puts a description on one line, in the language's spelling of names.
func (l Language) prose(doc string) string {
	return l.dialect().Respell(strings.Join(strings.Fields(doc), " "))
}
