// Package regexps runs a VM's regular expressions. goja still parses them, and regexp2 still matches, but the methods
// between the two are replaced. goja's own cannot be stopped, collect every match before they use one, and search the
// whole subject for a sticky pattern.
//
// A RegExp whose exec or flags a script has replaced is left to goja's general code, which comes back here through
// exec. The algorithms are those of https://tc39.es/ecma262/#sec-regexp-regular-expression-objects.
//
// The files are:
//
//   - regexps.go installs the methods, which are in methods.go. replacing.go builds the result of replace.
//   - constructor.go compiles a pattern, and properties.go has the getters of its source and flags.
//   - flags.go adds the flags d and v, which goja lacks. For v, translate.go and classes.go read the pattern, sets.go
//     writes its classes for regexp2, and emoji.go has the properties of strings.
//   - patterns.go runs a compiled pattern, and subjects.go decodes the text that it searches.
//   - surrogates.go rewrites a pattern for regexp2, and size.go refuses one that would take too long to compile.
//   - last_match.go has RegExp.$1 and the like.
package regexps

import (
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/private"
)

// Limits are those of the VM.
type Limits interface {
	MaxBytes() int
	// Check throws if a value of that size is not allowed.
	Check(bytes float64)
	// Announce throws if the process has no room for an allocation.
	Announce(bytes float64)
	// Refuse throws the error of a limit.
	Refuse(format string, args ...any)
	// Poll ends the script if its call has been stopped.
	Poll()
}

// slotSize is the size in bytes of one element of an array.
const slotSize = 16

type native = func(goja.FunctionCall) goja.Value

// Engine holds the state of one VM's regular expressions.
type Engine struct {
	vm        *goja.Runtime
	limits    Limits
	interrupt private.Interrupt
	maker     private.Maker
	// class and construct are the stock RegExp.
	class     *goja.Object
	construct private.Construct
	// exec is RegExp.prototype.exec.
	exec native

	patterns map[*regexp2.Regexp]*pattern
	// patternBytes is the total length of the sources of those patterns.
	patternBytes int
	recent       recentSubjects
	last         lastMatch
	// running is the matcher that is at work, if any. Stop reads it from another goroutine.
	running atomic.Pointer[private.Matcher]
}

// Install replaces the methods of class, which is the RegExp of vm. It must be called before any script runs.
func Install(vm *goja.Runtime, class *goja.Object, limits Limits) *Engine {
	prototype := class.Get("prototype").(*goja.Object)
	e := &Engine{vm: vm, limits: limits, interrupt: private.InterruptOf(vm), maker: private.NewMaker(vm), class: class}
	replace := func(function goja.Value, with func(*Engine, native, goja.FunctionCall) goja.Value) native {
		body := private.BodyOf(function.(*goja.Object))
		stock := *body
		*body = func(call goja.FunctionCall) goja.Value { return with(e, stock, call) }
		return *body
	}
	e.exec = replace(prototype.Get("exec"), (*Engine).execMethod)
	replace(prototype.Get("test"), (*Engine).test)
	replace(prototype.GetSymbol(goja.SymSearch), (*Engine).search)
	replace(prototype.GetSymbol(goja.SymMatch), (*Engine).match)
	replace(prototype.GetSymbol(goja.SymReplace), (*Engine).replace)
	replace(prototype.GetSymbol(goja.SymSplit), (*Engine).split)
	replace(prototype.GetSymbol(goja.SymMatchAll), (*Engine).matchAll)
	replace(prototype.Get("toString"), (*Engine).toString)
	replace(private.GetterOf(prototype, "source"), (*Engine).source)
	replace(private.GetterOf(prototype, "flags"), (*Engine).flags)
	replace(private.GetterOf(prototype, "unicode"), (*Engine).unicode)
	e.defineFlag(prototype, "hasIndices", "d")
	e.defineFlag(prototype, "unicodeSets", "v")
	replace(prototype.Get("compile"), (*Engine).compile)
	replace(class, (*Engine).callRegExp)
	construct := private.ConstructOf(class)
	e.construct, *construct = *construct, e.newRegExp
	return e
}

// Stop ends the match that is running, if any. It may be called on any goroutine, after the runtime's Interrupt. It
// repeats itself until the match has ended, since a match that is just starting can miss the signal.
func (e *Engine) Stop() {
	if matcher := e.running.Load(); matcher != nil && e.interrupt.Pending() {
		matcher.Expire()
		time.AfterFunc(time.Millisecond, e.Stop)
	}
}
