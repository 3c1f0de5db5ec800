// A host that survives a script which would kill it in-process.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/worker"
)

func main() {
	worker.Main(worker.Setup{Engines: []script.Engine{jsvm.Engine()}}) // first; in tests, in TestMain
	engine := worker.Engine(jsvm.Engine(), worker.Limits{Memory: 64 << 20})
	vm, err := script.New(engine, script.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for _, source := range []string{`let s = "x"; for (;;) (s += s).indexOf("y")`, `1 + 1`} {
		fmt.Println(vm.Eval(context.Background(), source))
	}
	if err := vm.Close(); err != nil {
		log.Fatal(err)
	}
}
