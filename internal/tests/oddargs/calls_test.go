package oddargs

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/web"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/store"
	"github.com/sennit/sennit/runtime/script"
)

var (
	rounds = flag.Int("rounds", 60, "how many random calls each function gets")
	seed   = flag.Uint64("seed", 1, "the seed of the random calls")
)

// samples holds the files that the declarations' examples read.
const samples = "../project/testdata/manual"

// offlineHTTP dials nothing, whatever the URL.
var offlineHTTP = web.Module(&http.Client{Transport: echo{}}, "*")

// echo answers a request with its own headers and body, so that odd ones reach the code for responses too.
type echo struct{}

func (echo) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Header: r.Header.Clone(), Body: r.Body}, nil
}

func TestNoArgumentReachesAPanic(t *testing.T) {
	for _, l := range languages {
		for _, module := range append(std.Modules(), offlineHTTP, store.ForCommand()) {
			for _, function := range bridge.ModuleRef(module).Module().Functions {
				t.Run(l.engine.Name()+"/"+function.Owner+"."+function.Name.Snake, func(t *testing.T) {
					t.Parallel()
					for _, finding := range search(t, l, function) {
						t.Error(finding)
					}
				})
			}
		}
	}
}

type brittleSource struct{}

func (brittleSource) Next() (int, error) { panic("planted in a step") }
func (brittleSource) Close() error       { return nil }

func TestPlantedPanicsAreFound(t *testing.T) {
	steps := b.Iterator[int, brittleSource]("Steps", "", b.Int, nil)
	handle := b.Handle("Brittle", "", func(self b.Param[int]) []b.Member {
		scale := func(_ int, k float64) (brittleSource, error) {
			if k == math.MaxFloat64 {
				panic("planted in a method")
			}
			return brittleSource{}, nil
		}
		return []b.Member{b.Func2("scale", "", scale, self, b.Float.Arg("k"), steps).Example(`2`)}
	})
	open := func(names []string) ([]int, error) {
		if slices.Contains(names, "") {
			panic("planted in a function")
		}
		return []int{1}, nil
	}
	module := b.NewModule("planted", "",
		b.Func1("open", "", open, b.Strings.Arg("names"), b.List(handle)).Example(`["a"]`))
	for _, l := range languages {
		found := strings.Join(search(t, l, bridge.ModuleRef(module).Module().Functions[0], module), "\n")
		for _, where := range []string{"a function", "a method", "a step"} {
			if !strings.Contains(found, "planted in "+where) {
				t.Errorf("%s: the panic in %s was missed; found:\n%s", l.engine.Name(), where, found)
			}
		}
	}
}

// caller makes odd calls in one VM.
type caller struct {
	generator
	t  *testing.T
	vm *script.VM
	// findings holds the first call that gave each bad outcome.
	findings map[string]string
	// swept holds the classes whose methods have had every misfit.
	swept map[*bridge.Class]bool
	// history has the calls made since the module's function was last called. Repeating a finding takes all of them.
	history []string
}

// search calls a module's function, and whatever it returns, and describes the calls that went wrong.
func search(t *testing.T, l language, function *bridge.Function, extra ...b.Module) []string {
	c := &caller{t: t, findings: map[string]string{}, swept: map[*bridge.Class]bool{}}
	name := function.Owner + "." + l.spell(function.Name)
	c.generator = generator{language: l, Rand: rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(name)))))}
	c.start(extra)
	call := func(args []string) error {
		c.history = nil
		return c.call(name, args, function.Result, 0)
	}

	// If the example failed, no call would get far, and the search would prove nothing.
	if err := call(c.arguments(function, false)); err != nil && script.AsError(err).Code != fault.Denied {
		t.Errorf("the example fails: %v", err)
	}
	for _, args := range c.sweptArguments(function) {
		_ = call(args)
	}
	for range *rounds {
		_ = call(c.arguments(function, true))
	}
	return slices.Sorted(maps.Values(c.findings))
}

// start makes a VM whose files are a copy of the samples.
func (c *caller) start(extra []b.Module) {
	must := func(err error) {
		if err != nil {
			c.t.Fatal(err)
		}
	}
	dir := c.t.TempDir()
	must(os.CopyFS(dir, os.DirFS(samples)))
	entries, err := os.ReadDir(dir)
	must(err)
	for _, entry := range entries {
		c.fileNames = append(c.fileNames, entry.Name())
	}
	root, err := os.OpenRoot(dir)
	must(err)
	modules := std.Modules(std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root),
		std.Stdio(strings.NewReader("1 2\n"), io.Discard))
	c.vm, err = script.New(c.engine, script.Config{
		Modules: append(append(modules, offlineHTTP, store.ForCommand()), extra...), ModuleGlobals: true, MaxBytes: 1 << 20,
	})
	must(err)
	c.t.Cleanup(func() {
		_ = c.vm.Close() // writers with odd names and content may well fail to complete
		// A folder with an odd mode could not be removed.
		must(os.Chmod(dir, 0o700))
		must(fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, _ error) error {
			if entry == nil || entry.IsDir() {
				_ = os.Chmod(filepath.Join(dir, name), 0o700) // the removal reports what is left
			}
			return nil
		}))
		must(root.Close())
	})
	_, err = c.vm.Eval(c.t.Context(), c.prelude+";"+c.pick("return 0", "0"))
	must(err)
}

// sweptArguments gives the example with each misfit and odd value in each position, cut short, and made too long.
func (c *caller) sweptArguments(function *bridge.Function) (calls [][]string) {
	count := len(scriptParams(function))
	example := c.arguments(function, false)
	example = append(example, slices.Repeat([]string{c.pick("nil", "undefined")}, count-len(example))...)
	for at, param := range scriptParams(function) {
		calls = append(calls, example[:at])
		for _, value := range slices.Concat(c.misfits, c.sweep(param.Shape)) {
			calls = append(calls, slices.Concat(example[:at], []string{value}, example[at+1:]))
		}
	}
	return append(calls, append(example, "1"))
}

// run notes any failure that is not an orderly refusal.
func (c *caller) run(statement string) error {
	c.history = append(c.history, statement)
	_, err := c.vm.Eval(c.t.Context(), statement+";"+c.pick("return 0", "0"))
	if err == nil {
		return nil
	}
	failure := script.AsError(err)
	byEngine := failure.Code == script.Syntax ||
		failure.Code == script.Runtime && !strings.Contains(failure.Message, thrown)
	crashed := failure.Code == fault.Panic || strings.Contains(failure.Message, "runtime error:")
	if (byEngine || crashed || errors.Is(err, context.DeadlineExceeded)) && c.findings[failure.Message] == "" {
		calls := slices.Compact(slices.Concat(c.history[:1], c.history[max(len(c.history)-8, 0):]))
		c.findings[failure.Message] = fmt.Sprintf("%s: %s, after\n%.3000s",
			failure.Code, failure.Message, strings.Join(calls, "\n"))
	}
	return err
}

func (c *caller) call(callee string, args []string, result *bridge.Shape, depth int) error {
	return c.evaluate(callee+"("+strings.Join(args, ", ")+")", result, depth)
}

// evaluate goes on to use the handles that the expression gives.
func (c *caller) evaluate(expression string, result *bridge.Shape, depth int) error {
	variable := fmt.Sprint("made.result", depth)
	err := c.run(variable + " = touch(" + expression + ")")
	if err == nil {
		c.findHandles(variable, result, depth)
	}
	return err
}

func (c *caller) findHandles(expression string, shape *bridge.Shape, depth int) {
	switch shape.Form {
	case bridge.FormObject:
		if c.holds(expression, shape.Class) {
			c.useHandle(expression, shape.Class, depth+1)
		}
	case bridge.FormOptional, bridge.FormNullable:
		c.findHandles(expression, shape.Item, depth)
	case bridge.FormList:
		c.findHandles(expression+c.pick("[1]", "[0]"), shape.Item, depth)
	case bridge.FormMap:
		c.findHandles(fmt.Sprintf(c.pick("select(2, next(%s))", "Object.values(%s)[0]"), expression), shape.Item, depth)
	case bridge.FormOneOf:
		for _, choice := range shape.Choices {
			c.findHandles(expression, choice, depth)
		}
	case bridge.FormRecord:
		for _, field := range shape.Fields {
			c.findHandles(expression+"."+c.spell(field.Name), field.Shape, depth)
		}
	}
}

// holds tells whether a handle is there, since a result may be absent, empty or of another choice.
func (c *caller) holds(expression string, class *bridge.Class) bool {
	test := c.pick("type("+expression+") == 'userdata'", "typeof "+expression+" === 'object'")
	for _, method := range class.Methods {
		test += c.pick(" and ", " && ") + expression + "." + c.spell(method.Name) + c.pick(" ~= nil", " !== undefined")
	}
	answer, _ := c.vm.Eval(c.t.Context(), test)
	return answer == true
}

// useHandle calls methods and takes steps in a random order, so also after the end and after close.
// The first handle of each class also gets every method with every misfit.
func (c *caller) useHandle(expression string, class *bridge.Class, depth int) {
	_ = c.run("made." + class.Name + " = " + expression)
	const deepest = 2
	if c.swept[class] && depth > deepest {
		return
	}
	callMethod := func(method *bridge.Function, args []string) {
		_ = c.call(expression+c.pick(":", ".")+c.spell(method.Name), args, method.Result, depth)
	}
	step := func() {
		if class.Item != nil {
			_ = c.evaluate(expression+c.pick("()", "[Symbol.iterator]().next().value"), class.Item, depth)
		}
	}
	if !c.swept[class] {
		c.swept[class] = true
		step()
		for _, method := range class.Methods {
			callMethod(method, c.arguments(method, false))
			for _, args := range c.sweptArguments(method) {
				callMethod(method, args)
			}
			unbound := expression + "." + c.spell(method.Name) + c.pick("", ".call")
			for _, receiver := range c.misfits {
				_ = c.call(unbound, append([]string{receiver}, c.arguments(method, false)...), method.Result, depth)
			}
		}
	}
	for range 6 {
		step()
		if len(class.Methods) > 0 && (class.Item == nil || c.oneIn(3)) {
			method := anyOf(&c.generator, class.Methods)
			callMethod(method, c.arguments(method, true))
		}
	}
}
