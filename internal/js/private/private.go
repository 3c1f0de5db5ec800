// Package private is the one place that knows goja's private layout. Nothing else
// in it may be used unless Check has returned nil.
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
	checkObject, checkKinds, checkProperties, checkOrdinary, checkBodies, checkIterators,
	checkFrames, checkThrows, checkArrays, checkRegExps, checkMaker, checkInstructions, checkStackGrowth, checkNumbers,
	checkLengths, checkInterrupts, checkMatchers, checkStrings, checkCollectionIterators, checkJobs,
}

// Check reports whether the goja in this program is laid out as this package expects. It does its work once.
func Check() error { return checkOnce() }

var checkOnce = sync.OnceValue(func() error {
	return mirror.Unsupported(module, testedVersions, firstDifference(checks))
})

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

// evaluate makes a sample for a check. Check reports its panic as a difference.
func evaluate(vm *goja.Runtime, expression string) *goja.Object {
	value, err := vm.RunString(expression)
	if err != nil {
		panic(err)
	}
	return value.(*goja.Object)
}

func doNothing(goja.FunctionCall) goja.Value { return goja.Undefined() }
