package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/script"
)

// child is the worker process's side of a VM.
type child struct {
	setup    Setup
	main     *link
	side     *fileClient
	guest    *wire.Guest
	engine   script.Engine
	machine  script.Machine
	instance *bridge.Instance // that of the machine
	watchdog *watchdog
	// meter is nil until a call is metered.
	meter  *alarm.Meter
	maxCPU time.Duration
	// awaited says that the next write must wait for the host's reply. unacknowledged says that some output was sent
	// without waiting.
	awaited, unacknowledged bool
	// leftovers holds the failures for Config.OnError, until the next reply takes them along.
	leftovers []*failure
	scopes    scopeContexts
}

// serveHost is the whole life of a worker. It returns only if the process is no worker after all.
func serveHost(setup Setup, marker string) (status int) {
	passed, err := adoptPipes(marker)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	signal.Notify(leftToHost, os.Interrupt) // Ctrl-C is for the host to act on
	c := &child{setup: setup, main: newLink(passed[mainIn], passed[mainOut])}
	c.side = &fileClient{link: newLink(passed[sideIn], passed[sideOut]), beforeWrite: c.syncOutput}
	c.side.pipeWaits = make(chan struct{}, maxPipeWaits)
	c.guest = wire.NewGuest(func(values *wire.Message) (*wire.Message, error) {
		return c.request(&message{Verb: invoke, Values: values, Flag: c.instance.Position(c.instance.Caller()) < 0})
	})
	c.side.errors = &c.guest.Errors
	go func() {
		c.side.listen(c.scopes.interrupt)
		os.Exit(0) // the host has gone
	}()
	for memory := (*poller)(nil); ; {
		request := c.receive()
		ctx := c.scopes.beginOutermost(request.Scope, request.Deadline)
		c.awaited = true
		if request.Verb == start {
			debug.SetMaxStack(request.Settings.Limits.Stack)
			c.watchdog = newWatchdog(request.Settings.Limits, c.reclaimCallbacks)
			memory = newPoller(func() { c.watchdog.check(false) })
		}
		memory.enter()
		c.answer(ctx, request)
		memory.leave()
	}
}

func (c *child) reclaimCallbacks() bool {
	return c.guest.Reclaim(func() []uint64 {
		answer, _ := c.side.ask(&sideMessage{Verb: collectCallbacks}) // without an answer, nothing is freed
		return answer.Dropped
	})
}

func (c *child) receive() *message {
	received := new(message)
	if c.main.receive(received) != nil {
		os.Exit(0)
	}
	return received
}

// request asks the host, and meanwhile runs the callbacks that the host calls.
func (c *child) request(m *message) (*wire.Message, error) {
	if err := c.main.send(m); err != nil {
		return nil, err
	}
	for c.unacknowledged = false; ; {
		received := c.receive()
		if received.Verb == reply {
			if received.Scope != 0 { // the script must know this before it sees the Go function's error
				c.scopes.interrupt(received.Scope)
			}
			return received.Values, nil
		}
		c.answerNested(received)
	}
}

// answerNested runs a callback that arrives during a request of the worker's. Both sides have the same stack of running
// calls, so the request's Position finds the call that the callback works for.
func (c *child) answerNested(request *message) {
	if request.Scope == 0 {
		c.answer(c.instance.Context(), request)
		return
	}
	parent := cmp.Or(c.instance.ContextAt(request.Position), context.Background())
	ctx, end := c.scopes.beginNested(parent, request.Scope)
	defer end()
	c.answer(ctx, request)
}

func (c *child) keepLeftoverFailure(err error) {
	const maxLeftovers = 1000 // the host reports fewer, and counts the rest
	if len(c.leftovers) < maxLeftovers {
		c.leftovers = append(c.leftovers, encodeFailure(&c.guest.Errors, err))
	}
}

func (c *child) answer(ctx context.Context, request *message) {
	answer := new(message)
	var err error
	if request.Metered {
		err = c.handleMetered(ctx, request, answer)
	} else {
		err = c.handle(ctx, request, answer)
	}
	c.unmetered(func() { c.watchdog.check(true) })
	answer.Failure = encodeFailure(&c.guest.Errors, err)
	if c.machine != nil && c.instance.Outermost() == 0 {
		answer.Leftovers, c.leftovers = c.leftovers, nil
		answer.Due = nextDue(c.instance)
	}
	if err != nil && c.machine != nil {
		answer.Failure.Dropped, answer.Unwound = c.instance.TakeDropped(), c.instance.Unwound
	}
	if refusal, ok := c.main.send(answer).(*fault.Error); ok {
		_ = c.main.send(&message{Failure: encodeFailure(&c.guest.Errors, refusal)}) // the next receive finds a broken pipe
	}
}

// nextDue returns the time at which the host should call again. The host cannot see a task finish inside the
// worker, so it has to poll.
func nextDue(in *bridge.Instance) int64 {
	const interval = 5 * time.Millisecond
	due := in.Due
	if in.UnfinishedHere() > 0 && (due.IsZero() || time.Until(due) > interval) {
		due = time.Now().Add(interval)
	}
	if due.IsZero() {
		return 0
	}
	return due.UnixNano()
}

func (c *child) handle(ctx context.Context, request, answer *message) (err error) {
	switch request.Verb {
	case start:
		return c.start(request.Settings, request.Values)
	case invoke:
		answer.Values, err = c.guest.Serve(ctx, request.Values)
		if err != nil && c.instance.Outermost() != 0 {
			// Encoded like this, the error becomes the script's own again if the host hands it back.
			answer.Values, err = &wire.Message{Failure: c.guest.Encode(err)}, nil
		}
		return err
	case complete:
		return c.machine.Complete()
	case finish:
		return c.machine.Close()
	}
	var result any
	if request.Flag {
		result = c.guest.Result(&answer.Values)
	}
	return c.instance.Do(ctx, func(ctx context.Context) (err error) {
		switch request.Verb {
		case runDue:
			if c.instance.RunDue != nil {
				return c.instance.RunDueBeforeCall(ctx) // in the background, no task ends with a call
			}
			return nil
		case eval:
			return c.machine.Eval(ctx, request.Text, result)
		case call:
			args, err := c.guest.Arguments(request.Values)
			if err != nil {
				return err
			}
			return c.machine.Call(ctx, request.Name, args, result)
		case members:
			found, err := c.machine.Members(ctx, request.Names)
			answer.Flag, answer.Name, answer.Names = found.Found, found.Type, found.Names
			return err
		case show, checkEntry:
			answer.Text, err = c.machine.Show(ctx, script.Entry{Name: request.Name, Source: request.Text, Prompt: request.Flag,
				CheckOnly: request.Verb == checkEntry})
			return err
		}
		var compiled script.Code
		c.unmetered(func() { compiled, err = c.engine.Compile(request.Name, request.Text) })
		if err == nil && request.Verb == run {
			if request.Flag {
				c.instance.Plugin = &bridge.Plugin{Hooks: request.Names}
			}
			err = c.machine.Run(ctx, compiled)
			answer.Names = c.machine.Exports()
		}
		return err
	})
}

// start confines the process, and then builds the engine that the settings describe.
func (c *child) start(s *settings, offer *wire.Message) (err error) {
	if err := confine(s.Limits); err != nil {
		return err
	}
	c.side.sandboxed = s.Limits.Sandbox
	config, err := c.joinConfig(s, offer)
	if err != nil {
		return err
	}
	c.engine = c.setup.Engines[slices.IndexFunc(c.setup.Engines,
		func(e script.Engine) bool { return e.Name() == s.Engine })]
	if wrapped, ok := c.engine.(*engine); ok {
		c.engine = wrapped.Engine
	}
	config.MaxMemory = 0 // the watchdog enforces it
	if c.machine, err = c.engine.Start(config); err != nil {
		return err
	}
	instance := bridge.Of(c.machine.Instance())
	c.instance, c.maxCPU = instance, config.MaxCPU
	instance.MaxBytes, instance.Background, instance.OnError = config.MaxBytes, config.Background, config.OnError
	instance.Advice = config.Advice
	instance.Outside = func(ctx context.Context, callback func(context.Context) error) error {
		return instance.Do(ctx, func(ctx context.Context) error { return c.machine.Guard(ctx, callback) })
	}
	return nil
}

// adoptPipes takes the files that the host has passed, and hides the signs of being a worker from scripts.
// It takes on the host's time zone too.
func adoptPipes(marker string) ([]*os.File, error) {
	var passed []*os.File
	for number := range strings.SplitSeq(marker, ",") {
		if descriptor, err := strconv.ParseUint(number, 10, 64); err == nil {
			passed = append(passed, adoptFile(uintptr(descriptor)))
		}
	}
	if len(passed) < realStderr || os.Unsetenv(childMarker) != nil {
		return nil, fmt.Errorf("%s is set, but this is no worker; unset it", childMarker)
	}
	hideOwnSetting()
	adoptZone()
	if len(passed) > realStderr {
		os.Stderr = passed[realStderr] // the runtime's own reports still go to the host
	}
	return passed, nil
}

// hideOwnSetting gives scripts, and the programs that they start, the host's GODEBUG. The runtime has read it by now.
func hideOwnSetting() {
	if hosts, found := strings.CutSuffix(os.Getenv("GODEBUG"), ","+pauseToCollect); found && hosts == "" {
		_ = os.Unsetenv("GODEBUG") // the name is valid
	} else if found {
		_ = os.Setenv("GODEBUG", hosts)
	}
}
