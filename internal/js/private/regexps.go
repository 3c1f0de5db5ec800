package private

import (
	"cmp"
	"errors"
	"reflect"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/sennit/sennit/internal/mirror"
)

// RegExpObject mirrors goja's regexpObject.
type RegExpObject struct {
	baseObject baseObject
	// Pattern changes when a script calls compile.
	Pattern *Pattern
	Source  goja.String

	standard bool
}

// Pattern mirrors goja's regexpPattern.
type Pattern struct {
	// Src is the text that goja gave regexp2. After that, goja only copies it.
	Src                                                    string
	Global, IgnoreCase, Multiline, DotAll, Sticky, Unicode bool

	regexp2Wrapper unsafe.Pointer
}

// These are set by checkRegExps.
var (
	regExpType, guardedType reflect.Type
	compiledProgram         offset[*regexp2.Regexp]
)

// RegExpOf returns nil unless the value is a RegExp.
func RegExpOf(value goja.Value) *RegExpObject {
	return (*RegExpObject)(implementedBy(value, regExpType))
}

// IsStandard reports whether exec and the getters of the flags are still the built-in ones, by goja's own test.
func (r *RegExpObject) IsStandard() bool {
	// RegExp.prototype alone is of a type that watches those properties, and only until one of them changes.
	return r.standard && r.baseObject.prototype != nil && selfOf(r.baseObject.prototype).Type() == guardedType
}

// lastIndex returns the stored property. The language does not let it be deleted, or become a getter.
func (r *RegExpObject) lastIndex() *valueProperty {
	held := r.baseObject.values["lastIndex"]
	return (*valueProperty)(wordsOf(&held).data)
}

// LastIndex returns the property of that name.
func (r *RegExpObject) LastIndex() goja.Value { return r.lastIndex().value }

// SetLastIndex assigns the property, and throws if it is read-only.
func (r *RegExpObject) SetLastIndex(value goja.Value) {
	if property := r.lastIndex(); property.writable {
		property.value = value
	} else if err := r.baseObject.val.Set("lastIndex", value); err != nil {
		panic(err)
	}
}

// Program returns the compiled pattern, which is shared by every runtime that runs the same literal.
func (p *Pattern) Program() *regexp2.Regexp { return *compiledProgram.in(p.regexp2Wrapper) }

// Options returns the options with which goja compiled the pattern.
func (p *Pattern) Options() regexp2.RegexOptions {
	options := regexp2.ECMAScript
	for option, set := range map[regexp2.RegexOptions]bool{
		regexp2.IgnoreCase: p.IgnoreCase, regexp2.Multiline: p.Multiline, regexp2.Singleline: p.DotAll,
		regexp2.Unicode: p.Unicode,
	} {
		if set {
			options |= option
		}
	}
	return options
}

// MatchArray makes the result of exec.
func (m *Maker) MatchArray(captures []goja.Value, index, input, groups goja.Value) *goja.Object {
	array := m.ShortArray(captures)
	self := (*baseObject)(open(array).self.data)
	self.values["index"], self.values["input"], self.values["groups"] = index, input, groups
	self.propNames = append(self.propNames, "index", "input", "groups")
	return array
}

// literalPattern and literalSource are set by checkRegExpLiterals.
var (
	literalPattern offset[unsafe.Pointer]
	literalSource  offset[goja.String]
)

// LiteralOf opens an instruction named newRegexp. Each RegExp that it makes has that source.
func LiteralOf(instruction Instruction) (compiled *Pattern, source *goja.String) {
	fields := reflect.ValueOf(instruction).UnsafePointer()
	return (*Pattern)(*literalPattern.in(fields)), literalSource.in(fields)
}

// StepByCodePoint makes an iterator from matchAll step over a whole code point after an empty match.
func StepByCodePoint(iterator *goja.Object) {
	*privateField[bool](implementation(iterator), "fullUnicode") = true
}

// GetterOf returns the getter of one of RegExp.prototype's properties. No script may have run yet.
func GetterOf(prototype *goja.Object, name unistring.String) *goja.Object {
	held := storedProperties(prototype)[name]
	return (*valueProperty)(wordsOf(&held).data).getterFunc
}

// Construct is the Go code that runs when a native constructor is called with new.
type Construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// ConstructOf returns a pointer to that code, so that it can be wrapped.
func ConstructOf(constructor *goja.Object) *Construct {
	return privateField[Construct](implementation(constructor), "construct")
}

func checkRegExps(vm *goja.Runtime) error {
	sample := evaluate(vm, `Object.assign(/a/iy, {lastIndex: 7})`)
	regExpType = selfOf(sample).Type()
	pattern, _ := regExpType.Elem().FieldByName("pattern")
	wrapper, _ := pattern.Type.Elem().FieldByName("regexp2Wrapper")
	err := cmp.Or(
		mirror.Same(reflect.TypeFor[Pattern](), pattern.Type.Elem()),
		mirror.SameFunc(reflect.TypeFor[RegExpObject](), regExpType.Elem(), func(our, their reflect.Type) bool {
			return our == their || our == reflect.TypeFor[*Pattern]() || their == ordinaryType.Elem()
		}),
	)
	if err != nil {
		return err
	}
	compiledProgram = offsetOf[*regexp2.Regexp](wrapper.Type.Elem(), "rx")
	guardedType = selfOf(sample.Prototype()).Type()
	regExp := RegExpOf(sample)
	if *ConstructOf(evaluate(vm, `RegExp`)) == nil ||
		reflect.TypeOf(storedProperties(sample)["lastIndex"]) != wrapperType ||
		regExp.LastIndex().ToInteger() != 7 || regExp.Pattern.Program().String() != "a" || !regExp.Pattern.Sticky ||
		!regExp.IsStandard() || RegExpOf(evaluate(vm, `new class extends RegExp {}`)).IsStandard() {
		return errors.New("a regular expression keeps its state in another way")
	}
	if reflect.TypeOf(storedProperties(sample.Prototype())["flags"]) != wrapperType ||
		GetterOf(sample.Prototype(), "flags") == nil {
		return errors.New("RegExp.prototype keeps its getters in another way")
	}
	iterator := implementation(evaluate(vm, `/a/g[Symbol.matchAll]("")`))
	if err := mirror.HasField[bool](iterator.Type(), "fullUnicode"); err != nil {
		return err
	}
	if evaluate(vm, `Object.assign(RegExp.prototype, {exec: RegExp.prototype.exec})`); regExp.IsStandard() {
		return errors.New("it notices a change to RegExp.prototype in another way")
	}
	return nil
}

func checkRegExpLiterals(vm *goja.Runtime) error {
	program := goja.MustCompile("", "/a/", false)
	Rewrite(program, func(name string, stock Instruction) Instruction {
		if name == "newRegexp" {
			kind := reflect.TypeOf(stock).Elem()
			literalPattern, literalSource = offsetOf[unsafe.Pointer](kind, "pattern"), offsetOf[goja.String](kind, "src")
			compiled, source := LiteralOf(stock)
			compiled.Src, *source = "b", vm.ToValue("c").(goja.String)
		}
		return stock
	})
	made, err := vm.RunProgram(program)
	if err == nil && (RegExpOf(made).Pattern.Src != "b" || RegExpOf(made).Source.String() != "c") {
		return errors.New("it makes a regular expression from a literal in another way")
	}
	return err
}
