package private

import (
	"testing"

	"github.com/dop251/goja"
)

func TestTheLinkedEngineIsSupported(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
}

func TestACheckThatPanicsIsADifference(t *testing.T) {
	err := firstDifference([]func(*goja.Runtime) error{func(vm *goja.Runtime) error {
		privateField[int](implementation(vm.NewObject()), "renamed")
		return nil
	}})
	if err == nil {
		t.Error("a missing field went unreported")
	}
}

func BenchmarkCheck(b *testing.B) {
	for b.Loop() {
		if err := firstDifference(checks); err != nil {
			b.Fatal(err)
		}
	}
}
