package jsvm

import (
	"context"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/js/inspect"
	"github.com/sennit/sennit/internal/js/resolve"
	"github.com/sennit/sennit/runtime/script"
)

// scripts is what a machine keeps of the scripts that it has run.
type scripts struct {
	// published holds the getters that stand for earlier runs' top-level names.
	published map[string]goja.Value
	// describe is the stock Object.getOwnPropertyDescriptor, once keepDescriber has saved it.
	describe goja.Callable

	graph
	// modules is require.cache, and main is require.main.
	modules, main *goja.Object
	mainAt        location
	resolved      map[resolution]location
	// filenames has the filename of each module, by its name in errors.
	filenames map[string]string
	// scopes holds the package that each folder lies in, or nil for none.
	scopes map[location]*packageFolder
	// running names the entry or snippet under way, and scope is what it gave to the scope hook.
	running string
	scope   *goja.Object
}

// enter runs an entry or a snippet, gives its value to use, and publishes its names, even after a failure.
func (m *machine) enter(ctx context.Context, c *code, use func(value goja.Value, module *goja.Object) error) error {
	err := m.Guard(ctx, func(ctx context.Context) error {
		m.running, m.wholeScript = c.name, c.entry
		var at location
		var module *goja.Object
		if c.wrapped {
			at = m.entryLocation(c.name)
			module = m.newModule(at, goja.Null())
		}
		if c.entry {
			m.setMain(at, module)
		}
		var value goja.Value
		err := m.turn(func() (err error) {
			if value, err = m.executeRoot(c, at, module); c.entry {
				return m.offerException(err)
			}
			return err
		})
		if err == nil && (c.async || !c.entry || c.linkage != nil && promiseOf(value) != nil) {
			value, err = m.await(ctx, value)
		}
		if rejected, ok := err.(*thrown); ok && c.entry {
			err = m.offerRejection(rejected)
		}
		if err != nil {
			return err
		}
		return use(value, module)
	})
	m.publish(c)
	return err
}

func (m *machine) Run(ctx context.Context, c script.Code) error {
	compiled, ok := c.(*code)
	if !ok {
		return fault.New(fault.Argument, "%s was compiled by another engine", fault.Quote(c.Name()))
	}
	if !compiled.lowered && m.isModule(m.entryLocation(compiled.name)) { // Compile could not see the package.json
		var failure *script.Error
		if compiled, failure = m.engine.compileModule(compiled.name, compiled.text, resolve.RoleEntry); failure != nil {
			return failure
		}
	}
	return m.enter(ctx, compiled, func(_ goja.Value, module *goja.Object) error {
		if err := m.finish(ctx); err != nil {
			return err
		}
		if exported, ok := module.Get("exports").(*goja.Object); ok {
			if byDefault, ok := exported.Get("default").(*goja.Object); ok {
				m.rememberExports(byDefault)
			}
			m.rememberExports(exported)
		}
		return nil
	})
}

// rememberExports lets the host call an object's own functions by name, and the methods of its classes.
func (m *machine) rememberExports(exported *goja.Object) {
	names := exported.Keys()
	if _, isFunction := goja.AssertFunction(exported); !isFunction && exported.ClassName() == "Object" {
		for owner, inherited := range plainChain(exported.Prototype()) {
			if owner.Prototype() != nil { // Object.prototype's methods are not exports
				m.keepDescriber()
				names = append(names, slices.DeleteFunc(inherited, func(name string) bool {
					return name == "constructor" || m.ownValue(owner, m.vm.ToValue(name)) == nil
				})...)
			}
		}
	}
	for _, name := range names {
		if call, ok := goja.AssertFunction(exported.Get(name)); ok {
			m.exports[name] = export{call, exported}
		}
	}
}

// compileSnippet compiles source for Eval or Show. It reads {a: 1} as an object, where the language would see a block.
func (m *machine) compileSnippet(name, text string) (*code, *script.Error) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "{") && strings.HasSuffix(trimmed, "}") {
		if compiled, err := m.engine.compile(name, "("+text+")", resolve.RoleSnippet); err == nil {
			return compiled, nil
		}
	}
	return m.engine.compile(name, text, resolve.RoleSnippet)
}

func (m *machine) Eval(ctx context.Context, text string, result any) error {
	compiled, err := m.compileSnippet(evalName, text)
	if err != nil {
		return err
	}
	return m.enter(ctx, compiled, func(value goja.Value, _ *goja.Object) error {
		return m.binding.FromJS("the result", value, result)
	})
}

func (m *machine) Show(ctx context.Context, entry script.Entry) (shown string, err error) {
	compiled, failure := m.compileSnippet(entry.Name, entry.Source)
	if failure != nil {
		return "", failure
	} else if entry.CheckOnly {
		return "", nil
	}
	m.keepDescriber()
	err = m.enter(ctx, compiled, func(value goja.Value, _ *goja.Object) error {
		if !entry.Prompt {
			shown = inspect.Value(m.vm, value, inspect.Style{})
			return m.finish(ctx)
		}
		if !goja.IsUndefined(value) {
			shown = inspect.Value(m.vm, value, inspect.Style{Quote: true, Cut: true, Summary: m.binding.Summary})
			if err := m.vm.GlobalObject().DefineDataProperty("_", value, goja.FLAG_TRUE, goja.FLAG_TRUE,
				goja.FLAG_TRUE); err != nil {
				return err
			}
		}
		return m.runDueTimers(ctx)
	})
	return shown, err
}
