package bindings_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

// run runs a script that may require module, and prints to standard output.
func run(engine script.Engine, module bindings.Module, source string) {
	var output strings.Builder
	vm, err := script.New(engine, script.Config{Modules: []bindings.Module{module}, Stdout: &output})
	if err != nil {
		log.Fatal(err)
	}
	if err := vm.Run(context.Background(), "example", source); err != nil {
		log.Fatal(err)
	}
	if err := vm.Close(); err != nil {
		log.Fatal(err)
	}
	fmt.Print(output.String())
}

// A script holds a Go object and calls its methods.
func ExampleHandle() {
	type counter struct{ total int }
	add := func(c *counter, n int) int {
		c.total += n
		return c.total
	}
	counterType := bindings.Handle("Counter", "A running total.", func(self bindings.Param[*counter]) []bindings.Member {
		return []bindings.Member{
			bindings.Func2("add", "Adds n, and gives the total.", bindings.Pure2(add),
				self, bindings.Int.Arg("n"), bindings.Int),
		}
	})
	module := bindings.NewModule("tally", "Counting.",
		bindings.Func0("counter", "Starts at zero.", func() (*counter, error) { return &counter{}, nil }, counterType))

	run(luavm.Engine(), module, `local c = require("sennit.tally").counter(); c:add(2); print(c:add(3))`)
	run(jsvm.Engine(), module, `const c = require("sennit/tally").counter(); c.add(4); console.log(c.add(5))`)
	// Output:
	// 5
	// 9
}

// countdown is a bindings.Source of the numbers from left down to 1.
type countdown struct{ left int }

func (c *countdown) Next() (int, error) {
	if c.left <= 0 {
		return 0, io.EOF
	}
	c.left--
	return c.left + 1, nil
}

func (c *countdown) Close() error { return nil }

// A script's for loop takes items from Go, one at a time.
func ExampleIterator() {
	countdownType := bindings.Iterator[int, *countdown]("Countdown", "Falling numbers.", bindings.Int, nil)
	start := func(n int) *countdown { return &countdown{left: n} }
	module := bindings.NewModule("launch", "Rocketry.",
		bindings.Func1("countdown", "Counts from n to 1.", bindings.Pure1(start), bindings.Int.Arg("n"), countdownType))

	run(luavm.Engine(), module, `for n in require("sennit.launch").countdown(2) do print(n) end`)
	run(jsvm.Engine(), module, `console.log([...require("sennit/launch").countdown(3)])`)
	// Output:
	// 2
	// 1
	// [ 3, 2, 1 ]
}

// A table or object fills a Go struct. Fields that the script leaves out stay zero.
func ExampleOptions() {
	type style struct{ upperCase bool }
	styleType := bindings.Options("Style",
		bindings.NewField("upper_case", "Use capitals.", bindings.Bool, func(s *style) *bool { return &s.upperCase }))
	greet := func(name string, s style) string {
		if s.upperCase {
			return strings.ToUpper("hello, " + name)
		}
		return "hello, " + name
	}
	module := bindings.NewModule("door", "Greetings.",
		bindings.Func2("greet", "Greets someone.", bindings.Pure2(greet),
			bindings.String.Arg("name"), styleType.Arg("options"), bindings.String))

	run(luavm.Engine(), module, `print(require("sennit.door").greet("Ada"))`)
	run(luavm.Engine(), module, `print(require("sennit.door").greet("Ada", {upper_case = true}))`)
	run(jsvm.Engine(), module, `console.log(require("sennit/door").greet("Ada", {upperCase: true}))`)
	// Output:
	// hello, Ada
	// HELLO, ADA
	// HELLO, ADA
}

// Two calls run at once. Lua waits for tasks, and JavaScript for promises.
func ExampleAsync() {
	price := func(caller *bindings.Instance, item string) (int, error) {
		return len(item), caller.Context().Err() // a real lookup would pass the context on
	}
	module := bindings.NewModule("shop", "Prices.", bindings.Async(
		bindings.Func2("price", "Looks up a price.", price, bindings.Caller, bindings.String.Arg("item"), bindings.Int)))

	run(luavm.Engine(), module, `
		local shop = require("sennit.shop")
		local tea, milk = shop.price("tea"), shop.price("milk")
		print(tea:wait() + milk:wait())`)
	run(jsvm.Engine(), module, `
		const shop = require("sennit/shop");
		Promise.all([shop.price("tea"), shop.price("milk")]).then(console.log);`)
	// Output:
	// 7
	// [ 3, 4 ]
}
