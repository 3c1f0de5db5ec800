package bindings_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
	"github.com/sennit/sennit/runtime/scripttest"
)

var words = bindings.NewModule("words", "Word tools.",
	bindings.Func2("has_prefix", "Reports whether s starts with prefix.", bindings.Pure2(strings.HasPrefix),
		bindings.String.Arg("s"), bindings.String.Arg("prefix"), bindings.Bool),
)

func Example() {
	show := func(engine script.Engine, source string) {
		vm, err := script.New(engine, script.Config{Modules: []bindings.Module{words}})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(vm.Eval(context.Background(), source))
		if err := vm.Close(); err != nil {
			log.Fatal(err)
		}
	}
	show(luavm.Engine(), `require("sennit.words").has_prefix("sennit", "sen")`)
	show(jsvm.Engine(), `require("sennit/words").hasPrefix("sennit", "nit")`)
	// Output:
	// true <nil>
	// false <nil>
}

func TestWords(t *testing.T) {
	scripttest.Run(t, []script.Engine{luavm.Engine(), jsvm.Engine()},
		script.Config{Modules: []bindings.Module{words}},
		scripttest.Case{Call: "words.has_prefix", Args: []any{"sennit", "sen"}, Want: true},
		scripttest.Case{Call: "words.has_prefix", Args: []any{"sennit", 1}, Code: fault.Argument},
	)
}
