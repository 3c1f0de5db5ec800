package script_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/sennit/sennit/runtime/jsvm"
	"github.com/sennit/sennit/runtime/luavm"
	"github.com/sennit/sennit/runtime/script"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleCall() {
	ctx := context.Background()
	type Quote struct{ NetPrice, Tax float64 }
	vm, err := script.New(luavm.Engine(), script.Config{
		Globals: map[string]any{"rates": map[string]float64{"books": 0.25}},
	})
	check(err)
	check(vm.Run(ctx, "quote.lua", `function quote(kind, price)
		return {net_price = price, tax = price * rates[kind]}
	end`))
	quote, err := script.Call[Quote](ctx, vm, "quote", "books", 40)
	fmt.Printf("%+v %v\n", quote, err)
	check(vm.Close())
	// Output: {NetPrice:40 Tax:10} <nil>
}

func ExampleNewPool() {
	ctx := context.Background()
	program, err := script.Compile(jsvm.Engine(), "double.js", `exports.double = n => 2 * n`)
	check(err)
	pool, err := script.NewPool(ctx, program, script.Config{Timeout: time.Second}, 4)
	check(err)
	fmt.Println(script.Call[int](ctx, pool, "double", 21))
	check(pool.Close())
	// Output: 42 <nil>
}

type Basket struct{ Items []string }

func (b *Basket) AddItem(name string) { b.Items = append(b.Items, name) }

func ExampleConfig_globals() {
	basket := &Basket{}
	vm, err := script.New(jsvm.Engine(), script.Config{Globals: map[string]any{"basket": basket}})
	check(err)
	check(vm.Run(context.Background(), "shop.js", `basket.addItem("tea")`))
	fmt.Println(basket.Items)
	check(vm.Close())
	// Output: [tea]
}

func ExampleConfig_callback() {
	ctx := context.Background()
	var handler func(context.Context, string) (int, error)
	vm, err := script.New(luavm.Engine(), script.Config{Globals: map[string]any{
		"subscribe": func(f func(context.Context, string) (int, error)) { handler = f },
	}})
	check(err)
	check(vm.Run(ctx, "events.lua", `subscribe(function(event) return #event end)`))
	fmt.Println(handler(ctx, "started"))
	check(vm.Close())
	// Output: 7 <nil>
}

func ExampleAsync() {
	ctx := context.Background()
	price := func(ctx context.Context, item string) (int, error) { return len(item), ctx.Err() }
	vm, err := script.New(luavm.Engine(), script.Config{Globals: map[string]any{"price": script.Async(price)}})
	check(err)
	fmt.Println(vm.Eval(ctx, `local tea, milk = price("tea"), price("milk")
		return tea:wait() + milk:wait()`))
	check(vm.Close())
	// Output: 7 <nil>
}

func ExampleError() {
	errSoldOut := errors.New("sold out")
	vm, err := script.New(luavm.Engine(), script.Config{
		Globals: map[string]any{"buy": func() error { return errSoldOut }},
	})
	check(err)
	err = vm.Run(context.Background(), "shop.lua", "buy()")
	if failure, ok := errors.AsType[*script.Error](err); ok {
		fmt.Println(failure.Code, failure.File, failure.Line, errors.Is(err, errSoldOut))
	}
	check(vm.Close())
	// Output: host shop.lua 1 true
}

func ExampleError_Decode() {
	vm, err := script.New(luavm.Engine(), script.Config{})
	check(err)
	w := httptest.NewRecorder()
	failure := script.AsError(vm.Run(context.Background(), "limit.lua", `error({status = 429, message = "slow down"})`))
	var refusal struct {
		Status  int
		Message string
	}
	if failure.Decode(&refusal) == nil {
		http.Error(w, refusal.Message, refusal.Status)
	}
	fmt.Print(w.Code, " ", w.Body)
	check(vm.Close())
	// Output: 429 slow down
}

func ExampleVM_Eval() {
	vm, err := script.New(jsvm.Engine(), script.Config{})
	check(err)
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err = vm.Eval(ctx, "for (;;);")
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	fmt.Println(vm.Eval(context.Background(), "[1, 'two']"))
	check(vm.Close())
	// Output:
	// true
	// [1 two] <nil>
}
