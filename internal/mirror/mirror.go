// Package mirror checks that the structs through which we read an engine's private
// fields still match that engine. A host's go.mod can select any newer version of it.
package mirror

import (
	"fmt"
	"reflect"
	"runtime/debug"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// Same reports how our struct differs from the engine's. Ours must have the same fields in the same order, and their
// names may differ only in case. An unsafe.Pointer in ours matches any pointer.
func Same(ours, theirs reflect.Type) error { return SameFunc(ours, theirs, sameTypeIn(ours)) }

// SameFunc is Same with the caller's own test of whether a field's type stands for theirs.
func SameFunc(ours, theirs reflect.Type, standsFor func(our, their reflect.Type) bool) error {
	if theirs.Kind() != reflect.Struct || ours.NumField() != theirs.NumField() || ours.Size() != theirs.Size() {
		return fmt.Errorf("%s has gained or lost a field", theirs)
	}
	return compareFields(ours, theirs, standsFor)
}

// SameStart is like Same, for a struct of ours that mirrors only the first fields of the engine's.
func SameStart(ours, theirs reflect.Type) error { return compareFields(ours, theirs, sameTypeIn(ours)) }

func compareFields(ours, theirs reflect.Type, standsFor func(our, their reflect.Type) bool) error {
	if theirs.Kind() != reflect.Struct || ours.NumField() > theirs.NumField() {
		return fmt.Errorf("%s has lost a field", theirs)
	}
	for i := range ours.NumField() {
		our, their := ours.Field(i), theirs.Field(i)
		if !strings.EqualFold(our.Name, their.Name) || !standsFor(our.Type, their.Type) {
			return fmt.Errorf("%s has no field %s of the type %s", theirs, our.Name, our.Type)
		}
	}
	return nil
}

// sameTypeIn returns the usual test for the fields of owner, which may point to owner itself.
func sameTypeIn(owner reflect.Type) func(our, their reflect.Type) bool {
	return func(our, their reflect.Type) bool {
		anyPointer := our.Kind() == reflect.UnsafePointer || our == reflect.PointerTo(owner)
		return our == their || anyPointer && their.Kind() == reflect.Pointer
	}
}

// HasField returns an error unless the struct has a field, its own or embedded, of that name and of the type T.
func HasField[T any](theirs reflect.Type, name string) error {
	want := reflect.TypeFor[T]()
	if theirs.Kind() == reflect.Struct {
		if field, _ := theirs.FieldByName(name); field.Type == want {
			return nil
		}
	}
	return fmt.Errorf("%s has no field %s of the type %s", theirs, name, want)
}

// Unsupported returns the error for an engine whose private fields have changed, or nil if difference is nil.
func Unsupported(module string, tested []string, difference error) error {
	if difference == nil {
		return nil
	}
	return fault.New(fault.Host,
		"%s %s is not supported, as %v; Sennit is tested with %s, so select that in go.mod, or upgrade Sennit",
		module, version(module), difference, strings.Join(tested, ", "))
}

// version returns the version of a module that this program was built with, for an error message.
func version(module string) string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range build.Deps {
			switch {
			case dependency.Path != module:
			case dependency.Replace != nil:
				return strings.TrimSpace(dependency.Version + ", replaced by " + dependency.Replace.Path + " " +
					dependency.Replace.Version)
			default:
				return dependency.Version
			}
		}
	}
	return "of an unknown version"
}

// Recover is deferred by code that runs checks. A check may panic when it meets a changed engine, and Recover stores
// that panic as the difference.
func Recover(difference *error) {
	if recovered := recover(); recovered != nil {
		*difference = fmt.Errorf("a test of its private fields failed (%v)", recovered)
	}
}
