// Package scripttest runs one table of cases through any number of engines, to
// test a module or a host's globals in both languages.
package scripttest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// Case is a call, or a piece of source, and what should come of it.
type Case struct {
	// Call names a function in snake_case, as in "text.erase_spaces", to call with Args.
	Call string
	Args []any
	// Source, in place of Call, holds source to evaluate, by the engine's name.
	// An engine with no entry is skipped. Modules are globals there.
	Source map[string]string

	// Want is the result. Any Go number or slice matches a script's with the same
	// values, a string matches bytes, and NaN matches NaN.
	Want any
	// Code, if set, is that of the error wanted instead, and Message a part of its text.
	Code    fault.Code
	Message string
}

// Fields is options or a record, with snake_case names that each language sees in its own spelling.
type Fields map[string]any

// Run runs the cases in order, in one VM for each engine.
func Run(t *testing.T, engines []script.Engine, c script.Config, cases ...Case) {
	t.Helper()
	c.ModuleGlobals = true
	for _, engine := range engines {
		vm, err := script.New(engine, c)
		if err != nil {
			t.Fatalf("%s: %v", engine.Name(), err)
		}
		for _, one := range cases {
			if problem := one.check(t, vm, engine.Name()); problem != "" {
				t.Errorf("%s: %s: %s", engine.Name(),
					cmp.Or(one.Source[engine.Name()], fmt.Sprintf("%s%.200q", one.Call, fmt.Sprint(one.Args))), problem)
			}
		}
		if err := vm.Close(); err != nil {
			t.Errorf("%s: %v", engine.Name(), err)
		}
	}
}

func (c Case) check(t *testing.T, vm *script.VM, language string) (problem string) {
	var got any
	var err error
	if text, ok := c.Source[language]; ok {
		got, err = vm.Eval(t.Context(), text)
	} else if c.Source == nil {
		got, err = script.Call[any](t.Context(), vm, c.Call, argument(c.Args).([]any)...)
	} else {
		return ""
	}
	switch {
	case c.Code == "" && err != nil:
		return err.Error()
	case c.Code == "" && !matches(got, c.Want):
		return fmt.Sprintf("got %#v, want %#v", got, c.Want)
	case c.Code != "" && err == nil:
		return fmt.Sprintf("got %#v, want an error of the code %s", got, c.Code)
	case c.Code != "" && (script.AsError(err).Code != c.Code || !strings.Contains(err.Error(), c.Message)):
		return fmt.Sprintf("got the %s error %q, want the %s error %q", script.AsError(err).Code, err, c.Code, c.Message)
	}
	return ""
}

// argument turns Fields into structs, whose field names the engines respell.
func argument(x any) any {
	switch x := x.(type) {
	case []any:
		items := make([]any, len(x))
		for i, item := range x {
			items[i] = argument(item)
		}
		return items
	case Fields:
		names := slices.Sorted(maps.Keys(x))
		fields := make([]reflect.StructField, len(names))
		for i, name := range names {
			fields[i] = reflect.StructField{Name: strings.ToUpper(name[:1]) + name[1:], Type: reflect.TypeFor[any]()}
		}
		record := reflect.New(reflect.StructOf(fields)).Elem()
		for i, name := range names {
			if x[name] != nil {
				record.Field(i).Set(reflect.ValueOf(argument(x[name])))
			}
		}
		return record.Interface()
	}
	return x
}

func matches(got, want any) bool {
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	if data, ok := got.([]byte); ok && w.Kind() == reflect.String {
		return string(data) == w.String()
	}
	if number, ok := got.(float64); ok && w.IsValid() && w.CanConvert(g.Type()) {
		wanted := w.Convert(g.Type()).Float()
		return math.Float64bits(number) == math.Float64bits(wanted) || math.IsNaN(number) && math.IsNaN(wanted)
	}
	switch {
	case g.Kind() == reflect.Float32:
		return matches(g.Float(), want)
	case g.CanInt() || g.CanUint():
		return fmt.Sprint(got) == fmt.Sprint(want)
	case g.Kind() == reflect.Slice && w.Kind() == reflect.Slice && g.Len() == w.Len():
		for i := range g.Len() {
			if !matches(g.Index(i).Interface(), w.Index(i).Interface()) {
				return false
			}
		}
		return true
	case g.Kind() == reflect.Map && w.Kind() == reflect.Map:
		return matchesMap(got.(map[string]any), w)
	}
	return reflect.DeepEqual(got, want)
}

// matchesMap takes an absent entry for nil, as Lua does.
func matchesMap(got map[string]any, want reflect.Value) bool {
	keys := slices.Collect(maps.Keys(got))
	for key, value := range want.Seq2() {
		name := key.String()
		if spelling, ok := bridge.Respelled(name, keys); ok && want.Type() == reflect.TypeFor[Fields]() {
			name = spelling
		}
		if !matches(got[name], value.Interface()) {
			return false
		}
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == name })
	}
	return !slices.ContainsFunc(keys, func(key string) bool { return got[key] != nil })
}
