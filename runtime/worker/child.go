package worker

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// child is the worker's own side.
type child struct {
	setup    Setup
	main     *link
	side     *fileClient
	guest    *wirebind.Guest
	engine   script.Engine
	machine  script.Machine
	watchdog *watchdog
	// awaited says that the next output waits for its result; unheard, that some has not.
	awaited, unheard bool

	mutex sync.Mutex
	// ctx serves every turn until one is interrupted, which spares each call a context of its own.
	ctx    context.Context
	cancel context.CancelFunc
	// turn is the running one, and interrupted the latest that the host wants stopped.
	turn, interrupted uint64
}

func serveHost(setup Setup, marker string) (status int) {
	passed, err := adoptPipes(marker)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is for the host to act on
	c := &child{setup: setup, main: newLink(passed[mainIn], passed[mainOut])}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.side = &fileClient{link: newLink(passed[sideIn], passed[sideOut]), beforeWrite: c.syncOutput}
	c.guest = wirebind.NewGuest(func(values *wirebind.Message) (*wirebind.Message, error) {
		return c.request(&message{Verb: invoke, Values: values})
	})
	c.side.errors = &c.guest.Errors
	go func() {
		c.side.listen(c.interrupt)
		os.Exit(0) // the host has gone
	}()
	for memory := (*poller)(nil); ; {
		request := c.receive()
		c.beginTurn(request.Turn)
		if request.Verb == start {
			debug.SetMaxStack(request.Settings.Limits.Stack)
			c.watchdog = newWatchdog(request.Settings.Limits, c.reclaimCallbacks)
			memory = newPoller(func() { c.watchdog.check(false) })
		}
		memory.enter()
		c.answer(request)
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

func (c *child) beginTurn(turn uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.turn, c.awaited = turn, true; c.interrupted == turn {
		c.cancel()
	} else if c.ctx.Err() != nil {
		c.ctx, c.cancel = context.WithCancel(context.Background())
	}
}

func (c *child) interrupt(turn uint64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.interrupted = max(c.interrupted, turn); c.turn == turn {
		c.cancel()
	}
}

// request asks the host, and meanwhile runs the callbacks that the host calls.
func (c *child) request(m *message) (*wirebind.Message, error) {
	if err := c.main.send(m); err != nil {
		return nil, err
	}
	for c.unheard = false; ; {
		received := c.receive()
		if received.Verb == reply {
			return received.Values, nil
		}
		c.answer(received)
	}
}

func (c *child) answer(request *message) {
	answer := new(message)
	err := c.handle(request, answer)
	c.watchdog.check(true)
	answer.Failure = encodeFailure(&c.guest.Errors, err)
	if refusal, ok := c.main.send(answer).(*fault.Error); ok {
		_ = c.main.send(&message{Failure: encodeFailure(&c.guest.Errors, refusal)}) // the next receive finds a broken pipe
	}
}

func (c *child) handle(request, answer *message) (err error) {
	switch request.Verb {
	case start:
		return c.start(request.Settings, request.Values)
	case invoke:
		answer.Values, err = c.guest.Serve(c.ctx, request.Values)
		if _, outermost := err.(*script.Error); err != nil && !outermost {
			// Sent this way it is the script's own error again if the host hands it back.
			answer.Values, err = &wirebind.Message{Failure: c.guest.Encode(err)}, nil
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
	return c.machine.Instance().Do(c.ctx, func(ctx context.Context) (err error) {
		switch request.Verb {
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
			answer.Text, err = c.machine.Show(ctx, script.Entry{Name: request.Name, Source: request.Text, Prompt: request.Flag, CheckOnly: request.Verb == checkEntry})
			return c.completeOnCleanExit(err)
		}
		compiled, err := c.engine.Compile(request.Name, request.Text)
		if err == nil && request.Verb == run {
			err = c.completeOnCleanExit(c.machine.Run(ctx, compiled))
			answer.Names = c.machine.Exports()
		}
		return err
	})
}

// completeOnCleanExit cannot wait for the host to ask: an exit is an error, after which the call's writers are dropped.
func (c *child) completeOnCleanExit(err error) error {
	if exit, ok := err.(*script.Error); ok && exit.Code == script.Exit && exit.Status == 0 {
		if unfinished := c.machine.Complete(); unfinished != nil {
			return unfinished
		}
	}
	return err
}

func (c *child) start(s *settings, offer *wirebind.Message) (err error) {
	if err := confine(s.Limits); err != nil {
		return err
	}
	c.side.sandboxed = s.Limits.Sandbox
	config := script.Config{
		ModuleGlobals: s.ModuleGlobals, Args: s.Args, Env: s.Env, Exit: s.Exit, Trusted: s.Trusted, MaxDepth: s.MaxDepth, MaxBytes: s.MaxBytes,
		Stdin: &remoteReader{c.side, stdinHandle}, Stdout: c.output(s, writeStdout, os.Stdout), Stderr: c.output(s, writeStderr, os.Stderr),
	}
	if s.Direct[0] {
		config.Stdin = os.Stdin
	}
	if s.Imports {
		config.Imports = remoteImports{c.side}
	}
	if config.Modules, config.Globals, err = c.guest.Accept(offer); err != nil {
		return err
	}
	if len(s.Standard) > 0 {
		config.Modules = append(config.Modules, named(std.Modules(std.WithFiles(c.side)), s.Standard)...)
	}
	config.Modules = append(config.Modules, named(c.setup.Modules, s.Own)...)
	c.engine = c.setup.Engines[slices.IndexFunc(c.setup.Engines, func(e script.Engine) bool { return e.Name() == s.Engine })]
	if wrapped, ok := c.engine.(*engine); ok {
		c.engine = wrapped.Engine
	}
	if c.machine, err = c.engine.Start(config); err != nil {
		return err
	}
	instance := c.machine.Instance()
	instance.SetMaxBytes(s.MaxBytes)
	instance.OnCallback(func(ctx context.Context, callback func(context.Context) error) error {
		return instance.Do(ctx, func(ctx context.Context) error { return c.machine.Guard(ctx, callback) })
	})
	return nil
}

func named(modules []bindings.Module, names []string) []bindings.Module {
	return slices.DeleteFunc(slices.Clone(modules), func(m bindings.Module) bool { return !slices.Contains(names, m.Name()) })
}
