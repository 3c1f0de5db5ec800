package describe

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sennit/sennit/internal/bridge"
)

// direction says whether a value goes to or comes from a script. Scripts may pass more kinds of value than
// they get.
type direction bool

const (
	toScript   direction = false
	fromScript direction = true
)

// namedType is a type that needs a declaration of its own: options, a record or a class, as used in one direction.
type namedType struct {
	shape     *bridge.Shape
	direction direction
	name      string
}

// typeWriter spells the types of one module, and records the named types that they use, to be written afterwards.
type typeWriter struct {
	Language
	// prefix keeps Lua's class names, which are global, apart.
	prefix string
	named  []namedType
	// visited counts the named types that have been written.
	visited int
	// second is set while an overload is written. A one-of that depends on an option is then its second choice.
	second bool
	// modules, in a host's stubs, are those whose types it may refer to.
	modules []*bridge.Module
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

	bridge.FormNull:       {{"userdata"}, {"null"}},
	bridge.FormFalse:      {{"false"}, {"false"}},
	bridge.FormNever:      {{"nil"}, {"never"}},
	bridge.FormHandle:     {{"userdata|table"}, {"object"}},
	bridge.FormTime:       {{"string"}, {"string", "string | Date"}},
	bridge.FormTypedArray: {{"sennit.Vector"}, {"(ArrayBufferView & ArrayLike<number>)"}},
}

// importedTypes spells in full what a module's stub imports, since a host's types stand outside any module.
var importedTypes = strings.NewReplacer("Bytes", `import("sennit").Bytes`, "Vector", `import("sennit").Vector`)

func (w *typeWriter) isHost() bool { return w.prefix == hostPrefix }

func (w *typeWriter) simpleType(spellings [2]string, d direction) string {
	text := spellings[0]
	if d == fromScript {
		text = cmp.Or(spellings[1], text)
	}
	if w.isHost() && w.Language == JavaScript {
		return importedTypes.Replace(text)
	}
	return text
}

func (w *typeWriter) typeOf(shape *bridge.Shape, d direction) string {
	if simple, ok := simpleTypes[shape.Form]; ok {
		return w.simpleType(simple[w.Language], d)
	}
	switch shape.Form {
	case bridge.FormWord:
		return w.union(len(shape.Words), func(i int) string { return w.quote(shape.Words[i]) })
	case bridge.FormList:
		return w.listType(shape, d)
	case bridge.FormMap:
		return w.mapType(shape, d)
	case bridge.FormPair:
		pair := w.typeOf(shape.Choices[0], d) + ", " + w.typeOf(shape.Choices[1], d)
		return w.pick(pair, "["+pair+"]")
	case bridge.FormTask:
		if w.Language == Lua && w.prefix != "" {
			// LuaLS reports a missing field only for a class, so each task gets one.
			return w.nameOf(shape, toScript)
		}
		return w.pick("Task<", "Promise<") + w.typeOf(shape.Item, d) + ">"
	case bridge.FormOptional:
		if w.isHost() && d == fromScript {
			return w.typeOf(shape.Item, d) + w.pick("|nil", " | null | undefined")
		}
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
		return w.functionType(shape, d)
	case bridge.FormObject:
		if name := w.moduleType(shape.Class); name != "" {
			return name
		}
		if w.isHost() && w.Language == Lua && shape.Class.Item != nil {
			return "(" + w.luaIterator(shape) + ")"
		}
		return w.nameOf(shape, toScript)
	}
	return w.nameOf(shape, d)
}

// luaIterator adds a function type to the class, since only through one does LuaLS find the type of a loop's variable.
func (w *typeWriter) luaIterator(shape *bridge.Shape) string {
	return w.nameOf(shape, toScript) + "|fun(): " + w.typeOf(shape.Class.Item, toScript)
}

// maxTupleLength bounds the arrays of fixed length whose items are written out.
const maxTupleLength = 16

func (w *typeWriter) listType(shape *bridge.Shape, d direction) string {
	item, modifier := w.typeOf(shape.Item, d), ""
	if d == fromScript {
		modifier = w.pick("", "readonly ")
	}
	if w.Language == JavaScript && shape.Length > 0 && shape.Length <= maxTupleLength {
		return modifier + "[" + strings.Join(slices.Repeat([]string{item}, shape.Length), ", ") + "]"
	}
	if strings.ContainsAny(item, "| ") {
		item = "(" + item + ")"
	}
	return modifier + item + "[]"
}

func (w *typeWriter) mapType(shape *bridge.Shape, d direction) string {
	item := w.typeOf(shape.Item, d)
	if w.Language == Lua || !w.isHost() {
		return w.pick("table", "Record") + "<string, " + item + ">"
	}
	// A recursive alias cannot go through Record, and a host may have a Record of its own.
	object := "{ [key: string]: " + item + " }"
	switch {
	case d == toScript:
		return object
	case shape.IntegerKeys:
		return object + " | ReadonlyMap<string | number, " + item + ">"
	}
	return object + " | ReadonlyMap<string, " + item + ">"
}

// functionType spells a function that goes in the direction d, and whose arguments go the other way.
func (w *typeWriter) functionType(shape *bridge.Shape, d direction) string {
	params, result := w.parameters(shape.Fields, !d), w.typeOf(shape.Item, d)
	if w.Language == Lua {
		return "(fun(" + params + "): " + result + ")"
	}
	if w.isHost() && d == fromScript {
		if shape.Item.Form == bridge.FormOptional {
			result += " | void"
		}
		result += " | Promise<" + result + ">"
	}
	return "((" + params + ") => " + result + ")"
}

func (w *typeWriter) union(count int, choice func(int) string) string {
	choices := make([]string, count)
	for i := range choices {
		choices[i] = choice(i)
	}
	return strings.Join(choices, w.pick("|", " | "))
}

// builtInTypes are those that a host's stubs refer to, which its own types must not hide.
var builtInTypes = strings.Fields("ArrayBufferView ArrayLike Date IteratorObject Promise ReadonlyMap Uint8Array")

func (w *typeWriter) nameOf(shape *bridge.Shape, d direction) string {
	name := w.prefix + shape.Name
	for i := 2; ; i++ {
		if w.isHost() && slices.Contains(builtInTypes, strings.TrimPrefix(name, hostPrefix)) {
			name += "_"
		}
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

// eachNamed visits the named types, including those that are first met during the visit.
func (w *typeWriter) eachNamed(visit func(namedType)) {
	for ; w.visited < len(w.named); w.visited++ {
		visit(w.named[w.visited])
	}
}

// fieldType returns the type, and "?" if the field may be left out. A field that goes to a script is always there,
// though it may be nil or null.
func (w *typeWriter) fieldType(field bridge.Field, d direction) (mark, typeName string) {
	shape := field.Shape
	if !field.Optional || d == toScript {
		return "", w.typeOf(shape, d)
	}
	// A host's record must take back the null that it was given with.
	keepsNull := w.isHost() && w.Language == JavaScript
	if shape.Form == bridge.FormOptional && !keepsNull {
		shape = shape.Item
	}
	return "?", w.typeOf(shape, d)
}

func (w *typeWriter) parameters(fields []bridge.Field, d direction) string {
	list := make([]string, len(fields))
	for i, field := range fields {
		if field.Variadic {
			list[i] = w.restParameter(field, d)
			continue
		}
		// Only the last parameters can be left out.
		field.Optional = !slices.ContainsFunc(fields[i:], func(later bridge.Field) bool { return !later.Optional })
		mark, typeName := w.fieldType(field, d)
		list[i] = w.variable(field.Name) + mark + ": " + typeName
	}
	return strings.Join(list, ", ")
}

func (w *typeWriter) restParameter(field bridge.Field, d direction) string {
	if w.Language == Lua {
		return "...: " + w.typeOf(field.Shape, d)
	}
	return "..." + w.variable(field.Name) + ": " + w.listType(&bridge.Shape{Item: field.Shape}, d)
}

// signature returns "(a: type): type".
func (w *typeWriter) signature(function *bridge.Function) string {
	return "(" + w.parameters(scriptParams(function), fromScript) + "): " + w.typeOf(callResult(function), toScript)
}

// callResult is what a call gives at once, which for an async function is a task.
func callResult(function *bridge.Function) *bridge.Shape {
	if !function.Async {
		return function.Result
	}
	name := strings.ToUpper(function.Name.Camel[:1]) + function.Name.Camel[1:] + "Task"
	return &bridge.Shape{Form: bridge.FormTask, Name: name, Item: function.Result}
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

// LuaKeywords lists the words that Lua reserves.
var LuaKeywords = strings.Fields(`and break do else elseif end false for function goto if in local nil not or repeat
	return then true until while`)

var keywords = [2][]string{
	LuaKeywords,
	strings.Fields(`await break case catch class const continue debugger default delete do else enum export extends
		false finally for function if implements import in instanceof interface let new null package private protected
		public return static super switch this throw true try typeof var void while with yield arguments eval`),
}

func (l Language) isKeyword(word string) bool { return slices.Contains(keywords[l], word) }

func (l Language) isVariable(name string) bool {
	return !l.isKeyword(name) && (plainKey.MatchString(name) || l == JavaScript && jsIdentifier.MatchString(name))
}

var jsIdentifier = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)

// luaScopes are the words that LuaLS reads as a field's visibility.
var luaScopes = []string{"public", "protected", "private", "package"}

// key spells the name of a field, which a json tag can make any text.
func (l Language) key(name bridge.Name) string {
	text := l.spell(name)
	if plainKey.MatchString(text) && (l == JavaScript || !slices.Contains(luaScopes, text)) {
		return text
	}
	return l.pick("["+l.quote(text)+"]", l.quote(text))
}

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
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return l.dialect().Respell(strings.Join(strings.FieldsFunc(doc, isGap), " "))
}

var commentEscapes = [...]*strings.Replacer{
	Lua:        strings.NewReplacer("@", `\@`),
	JavaScript: strings.NewReplacer("@", `\@`, "*/", `*\/`),
}

// comment is prose that can neither end its comment nor pass for an annotation.
func (l Language) comment(doc string) string { return commentEscapes[l].Replace(l.prose(doc)) }
