package jslayout

import (
	"errors"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
)

type regExpOffsets struct {
	self                    reflect.Type
	pattern, wrapper, cache offset[unsafe.Pointer]
	source                  offset[string]
	flags                   map[regexp2.RegexOptions]offset[bool]
	matcher                 offset[*regexp2.Regexp]
	subject                 offset[goja.String]
}

var regExpLayout = sync.OnceValue(func() *regExpOffsets {
	sample, err := goja.New().RunString(`/a/`)
	if err != nil {
		panic(err)
	}
	behind := func(owner reflect.Type, name string) reflect.Type {
		field, _ := owner.FieldByName(name)
		return field.Type.Elem()
	}
	self := selfOf(sample.(*goja.Object)).Type()
	pattern := behind(self.Elem(), "pattern")
	wrapper := behind(pattern, "regexp2Wrapper")
	return &regExpOffsets{
		self:    self,
		pattern: offsetOf[unsafe.Pointer](self.Elem(), "pattern"),
		wrapper: offsetOf[unsafe.Pointer](pattern, "regexp2Wrapper"),
		cache:   offsetOf[unsafe.Pointer](wrapper, "cache"),
		source:  offsetOf[string](pattern, "src"),
		matcher: offsetOf[*regexp2.Regexp](wrapper, "rx"),
		subject: offsetOf[goja.String](behind(wrapper, "cache"), "target"),
		flags: map[regexp2.RegexOptions]offset[bool]{
			regexp2.IgnoreCase: offsetOf[bool](pattern, "ignoreCase"),
			regexp2.Multiline:  offsetOf[bool](pattern, "multiline"),
			regexp2.Singleline: offsetOf[bool](pattern, "dotAll"),
			regexp2.Unicode:    offsetOf[bool](pattern, "unicode"),
		},
	}
})

// Pattern is the compiled part of a RegExp. goja copies a literal's each time, so it belongs to one runtime.
type Pattern struct{}

// PatternOf returns nil unless the value is a RegExp.
func PatternOf(value goja.Value) *Pattern {
	layout := regExpLayout()
	if object := implementedBy(value, layout.self); object != nil {
		return (*Pattern)(*layout.pattern.in(object))
	}
	return nil
}

func (p *Pattern) wrapper() unsafe.Pointer { return *regExpLayout().wrapper.in(unsafe.Pointer(p)) }

// TakeSource returns the text that goja compiled the first time, and "" after that.
// goja never reads it again: a script's source property is another field.
func (p *Pattern) TakeSource() string {
	field := regExpLayout().source.in(unsafe.Pointer(p))
	source := *field
	*field = ""
	return source
}

// Options are those with which goja compiled the pattern.
func (p *Pattern) Options() regexp2.RegexOptions {
	options := regexp2.ECMAScript
	for option, flag := range regExpLayout().flags {
		if *flag.in(unsafe.Pointer(p)) {
			options |= option
		}
	}
	return options
}

// SetMatcher replaces the compiled program.
func (p *Pattern) SetMatcher(matcher *regexp2.Regexp) {
	*regExpLayout().matcher.in(p.wrapper()) = matcher
}

// CompareSubjectByAddress lets the next match recognize the last match's text in constant time.
// goja keeps that text decoded, but compares all of it to find that out, unless it is ASCII.
func (p *Pattern) CompareSubjectByAddress() {
	layout := regExpLayout()
	if cache := *layout.cache.in(p.wrapper()); cache != nil {
		const worthWrapping = 64
		subject := layout.subject.in(cache)
		if reflect.TypeOf(*subject).Kind() == reflect.Slice && (*subject).Length() >= worthWrapping {
			*subject = addressedString{*subject}
		}
	}
}

// anyString is embedded under a name that does not hide its String method.
type anyString = goja.String

// addressedString holds one of goja's UTF-16 strings, which are slices that never change.
type addressedString struct{ anyString }

func (s addressedString) SameAs(other goja.Value) bool {
	ours, theirs := reflect.ValueOf(s.anyString), reflect.ValueOf(other)
	return ours.Type() == theirs.Type() && ours.Len() == theirs.Len() && ours.UnsafePointer() == theirs.UnsafePointer() ||
		s.anyString.SameAs(other)
}

// Construct is the Go code behind new.
type Construct = func(args []goja.Value, newTarget *goja.Object) *goja.Object

// ConstructOf points at the code by which a native constructor makes an object.
func ConstructOf(constructor *goja.Object) *Construct {
	return privateField[Construct](implementation(constructor), "construct")
}

func checkRegExps(vm *goja.Runtime) error {
	regExp := evaluate(vm, `/a/i`)
	pattern := PatternOf(regExp)
	if *ConstructOf(evaluate(vm, `RegExp`)) == nil ||
		pattern.TakeSource() != "a" || pattern.Options() != regexp2.ECMAScript|regexp2.IgnoreCase {
		return errors.New("a regular expression keeps its pattern in another way")
	}
	pattern.SetMatcher(regexp2.MustCompile("b"))
	test, _ := goja.AssertFunction(regExp.Get("test"))
	if found, err := test(regExp, vm.ToValue("b")); err != nil || !found.ToBoolean() {
		return errors.New("a regular expression is matched in another way")
	}
	return nil
}
