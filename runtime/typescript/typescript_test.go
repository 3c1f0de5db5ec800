package typescript_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"testing"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/typescript"
)

func ExampleTransform() {
	ctx := context.Background()
	vm, err := script.New(jsvm.Engine(jsvm.WithTransform(typescript.Transform)), script.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	if err := vm.Run(ctx, "scale.ts", `
		const factor: number = await Promise.resolve(3)
		export function scale(n: number) { return n * factor }`); err != nil {
		log.Fatal(err)
	}
	fmt.Println(script.Call[int](ctx, vm, "scale", 2))
	fmt.Println(vm.Eval(ctx, "await factor"))
	// Output:
	// 6 <nil>
	// 3 <nil>
}

func TestUnfinishedSource(t *testing.T) {
	engine := jsvm.Engine(jsvm.WithTransform(typescript.Transform))
	for source, want := range map[string]bool{"f(": true, "await f(": true, "if (a) {": true, "`a": true, "f())": false, "}; {": false} {
		if _, err := engine.Compile("a.js", source); err == nil || errors.Is(err, script.ErrIncomplete) != want {
			t.Errorf("%s: %v; want unfinished to be %t", source, err, want)
		}
	}
}
