package private

import (
	"errors"
	"reflect"
	"sync"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
	"github.com/dop251/goja"
)

// regexp2 can end a match only after a timeout that is fixed when the match starts. A call may be canceled at any
// moment, so a Matcher keeps hold of the runner that does its matching, and can make the timeout expire early.

type matcherOffsets struct {
	code, runnerCode offset[*syntax.Code]
	pool             offset[*sync.Pool]
	options          offset[regexp2.OptimizationOptions]
	owner            offset[*regexp2.Regexp]
	ignoreTimeout    offset[bool]
	stack            offset[[]int]
	findStart        offset[func(*regexp2.Runner) bool]
}

// matcherFields is set by checkMatchers.
var matcherFields matcherOffsets

// Matcher is one runtime's own copy of a compiled pattern. It runs one match at a time.
type Matcher struct {
	regexp2.Regexp
	runner regexp2.Runner
	pool   sync.Pool
}

// NewMatcher copies program, and does not change it. maxStack is how many words backtracking may take.
//
// regexp2 cannot match at one position only, so for a sticky pattern it would search the rest of the subject. An
// anchored Matcher gives up as soon as it has failed at its starting position. It may still report a match further on,
// so the caller must check where the match begins.
func NewMatcher(program *regexp2.Regexp, anchored bool, maxStack int) *Matcher {
	l, m := &matcherFields, &Matcher{Regexp: *program}
	own, runner := unsafe.Pointer(&m.Regexp), unsafe.Pointer(&m.runner)
	if anchored {
		*l.findStart.in(own) = onlyAtStart
	}
	m.MatchTimeout = noTimeout
	l.options.in(own).MaxBacktrackingStackSize = maxStack
	*l.owner.in(runner), *l.runnerCode.in(runner) = &m.Regexp, *l.code.in(own)
	m.pool.New = func() any { return &m.runner }
	*l.pool.in(own) = &m.pool
	return m
}

// onlyAtStart replaces regexp2's search for the next position at which a match could begin.
func onlyAtStart(r *regexp2.Runner) bool {
	if r.Runtextpos > r.Runtextstart {
		r.Runtextpos = r.Runtextend
		return false
	}
	return true
}

const noTimeout = 1<<63 - 1

// StackWords returns the size of the backtracking stack that the Matcher is keeping for its next match.
func (m *Matcher) StackWords() int { return len(*matcherFields.stack.in(unsafe.Pointer(&m.runner))) }

// Expire makes a match that is running on another goroutine fail with a timeout.
//
// It writes one bool without a lock, which regexp2 reads before each step, so it is exempt from the race detector. A
// match that is just starting overwrites the bool, and one that starts soon after may see it. The caller must therefore
// repeat Expire until the match has ended, and retry a match that expires when nothing has stopped it.
//
//go:norace
//go:noinline
func (m *Matcher) Expire() {
	*(*bool)(unsafe.Add(unsafe.Pointer(&m.runner), matcherFields.ignoreTimeout)) = false
}

func checkMatchers(*goja.Runtime) error {
	program, runner := reflect.TypeFor[regexp2.Regexp](), reflect.TypeFor[regexp2.Runner]()
	matcherFields = matcherOffsets{
		code:          offsetOf[*syntax.Code](program, "code"),
		pool:          offsetOf[*sync.Pool](program, "runnerPool"),
		options:       offsetOf[regexp2.OptimizationOptions](program, "optimizations"),
		owner:         offsetOf[*regexp2.Regexp](runner, "re"),
		runnerCode:    offsetOf[*syntax.Code](runner, "code"),
		ignoreTimeout: offsetOf[bool](runner, "ignoreTimeout"),
		stack:         offsetOf[[]int](runner, "runtrack"),
		findStart:     offsetOf[func(*regexp2.Runner) bool](program, "findFirstChar"),
	}
	compiled, err := regexp2.Compile("b+", regexp2.ECMAScript)
	if err != nil {
		return err
	}
	matcher := NewMatcher(compiled, true, 100)
	found, err := matcher.MatchRunes([]rune("ab"))
	if found || err != nil || matcher.StackWords() == 0 || matcher.runner.CheckTimeout() != nil {
		return errors.New("its regexp2 runs a match in another way")
	}
	if matcher.Expire(); matcher.runner.CheckTimeout() == nil {
		return errors.New("its regexp2 times a match in another way")
	}
	return nil
}
