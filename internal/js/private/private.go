// Package private is the only code that reads or writes the private fields of goja, and of regexp2 beneath it. A host's
// go.mod can select a newer goja, so every assumption has a check, and nothing here may be used unless [Check] has
// returned nil.
//
// The files are:
//
//   - private.go runs the checks. object.go reaches a field by name or by offset, and structs.go mirrors whole structs.
//   - kinds.go, properties.go, lengths.go, strings.go and collection_iterators.go inspect values without running any
//     script code.
//   - functions.go finds the Go code inside a built-in function, so that it can be wrapped.
//   - instructions.go replaces instructions in compiled code, and numbers.go does arithmetic for the replacements.
//   - interpreter.go, interrupts.go and frames.go reach the promise jobs, the stack, the interrupt flag and stack
//     frames. sampling.go has the interpreter copy its stack for a profiler.
//   - regexps.go opens a RegExp, and matchers.go stops a match that is running.
//   - maker.go, template.go, ordinary.go, arrays.go, awaits.go and plain_data.go exist only for speed, as does the
//     arithmetic in numbers.go. Such code stays only if it saves a fifth of the time on two different jobs.
package private

import (
	"sync"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/mirror"
)

const module = "github.com/dop251/goja"

var testedVersions = []string{"v0.0.0-20261203221755-2444fb574d84"}

// checks run in order until one reports a difference, so each may rely on those before it. They share one
// runtime, since making its built-in objects is most of the cost. A file that reads more of goja adds its check here.
var checks = []func(vm *goja.Runtime) error{
	checkObject, checkKinds, checkProperties, checkOrdinary, checkBodies, checkIterators, checkTemplates,
	checkFrames, checkThrows, checkArrays, checkRegExps, checkMaker, checkInstructions, checkStackGrowth, checkNumbers,
	checkLengths, checkInterrupts, checkMatchers, checkStrings, checkCollectionIterators, checkJobs, checkRecords,
	checkRegExpLiterals, checkAwaits, checkPlainData,
}

// Check returns an error unless the goja in this program has the private fields that this package expects. It does its
// work once.
func Check() error { return checkOnce() }

var checkOnce = sync.OnceValue(func() error {
	return mirror.Unsupported(module, testedVersions, firstDifference(checks))
})

// firstDifference runs the checks, and returns the first error or panic.
func firstDifference(checks []func(*goja.Runtime) error) (difference error) {
	defer mirror.Recover(&difference)
	vm := goja.New()
	for _, check := range checks {
		if err := check(vm); err != nil {
			return err
		}
	}
	return nil
}

// evaluate makes a sample object for a check. It panics on an error, which Check reports as a difference.
func evaluate(vm *goja.Runtime, expression string) *goja.Object {
	value, err := vm.RunString(expression)
	if err != nil {
		panic(err)
	}
	return value.(*goja.Object)
}

func doNothing(goja.FunctionCall) goja.Value { return goja.Undefined() }
