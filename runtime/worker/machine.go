package worker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/internal/alarm"
	"github.com/sennit/sennit/runtime/internal/vmutil"
	"github.com/sennit/sennit/runtime/script"
)

// machine is the host's side of a VM. It outlives its processes.
type machine struct {
	engine   *engine
	setup    *Setup
	config   script.Config
	instance *bridge.Instance
	process  *process
	exports  []string
	// backoff is shared by all that run the same program.
	backoff *backoff
	// retired is set once the death of the current process has been dealt with.
	retired bool
}

func (m *machine) Instance() *bindings.Instance { return (*bindings.Instance)(&m.instance.Public) }
func (m *machine) Exports() []string            { return m.exports }
func (m *machine) Lost() bool                   { return m.process.hasEnded() }

// controlTimeout is the timeout for requests that have no context of their own.
const controlTimeout = 30 * time.Second

func (p *process) sendControl(request *message) error {
	ctx := alarm.After(context.Background(), controlTimeout)
	defer ctx.Finish()
	return p.within(ctx, func() error { _, err := p.request(request); return err })
}

// sendLimited is like sendControl, but runs the request under the hard limits.
func (m *machine) sendLimited(request *message) error {
	ctx := alarm.After(context.Background(), controlTimeout)
	defer ctx.Finish()
	_, err := m.ask(ctx, request)
	return err
}

func (m *machine) spawn() error {
	s, kept, err := m.splitConfig()
	if err != nil {
		return err
	}
	p, err := m.startProcess(kept.direct, kept.granted)
	if err != nil {
		return fault.New(fault.IO, "cannot start a worker: %v", err).Because(err)
	}
	p.instance = m.instance
	p.instance.Supervisor, p.instance.RunDue = supervisor{m}, m.runDue
	offer, err := p.host.Offer(kept.modules, m.config.Globals)
	if err == nil {
		err = p.sendControl(&message{Verb: start, Settings: s, Values: offer})
	}
	if err != nil {
		p.stop()
		return err
	}
	m.process, m.exports, m.retired = p, nil, false
	return nil
}

// withProcess runs work under the hard limits, and first starts a new worker if the last one has died.
func (m *machine) withProcess(ctx context.Context, work func(*process) error) error {
	if m.Lost() {
		m.reportIdleDeath()
		if err := m.backoff.wait(ctx); err != nil {
			return err
		}
		if err := m.spawn(); err != nil {
			return err
		}
	}
	instance := m.instance
	if limit := m.engine.limits.Time; limit > 0 {
		deadline := alarm.After(ctx, limit)
		defer deadline.Finish()
		ctx = deadline
		defer instance.Restore(instance.ActFor(instance.Caller(), ctx))
	}
	p := m.process
	err := p.within(ctx, func() error { return work(p) })
	for _, leftover := range p.leftovers {
		if leftover != nil {
			m.config.OnError(leftover.decode(&p.host.Errors))
		}
	}
	instance.Unwound, p.unwound, p.leftovers = p.unwound, false, nil
	if err != nil && p.hasEnded() {
		m.backoff.deaths.Add(1)
		defer p.chargeLastCall()
		return m.retire(script.AsError(err))
	}
	p.files.endCall()
	return vmutil.SettleExit(instance, err)
}

// retire cleans up after a dead worker. The writers that its last call used are discarded, and the others are
// completed.
func (m *machine) retire(cause *script.Error) *script.Error {
	m.retired = true
	m.process.stop()
	m.process.instance.EndLifetime()
	dropped, err := m.process.files.settle(true)
	if err != nil {
		m.config.OnError(script.AsError(err))
	}
	failure := *cause
	failure.Dropped = slices.Concat(failure.Dropped, dropped)
	return &failure
}

// reportIdleDeath reports a worker that has died between calls, since no call's error will.
func (m *machine) reportIdleDeath() {
	if !m.retired {
		m.config.OnError(m.retire(m.process.exitError()))
	}
}

func (m *machine) ask(ctx context.Context, request *message) (answer *message, err error) {
	err = m.withProcess(ctx, func(p *process) (err error) {
		answer, err = p.request(request)
		return err
	})
	return answer, err
}

func (m *machine) Run(ctx context.Context, c script.Code) error {
	compiled, ok := c.(*code)
	if !ok {
		return fault.New(fault.Argument, "%s was compiled by another engine", fault.Quote(c.Name()))
	}
	m.backoff = &compiled.backoff
	if err := m.backoff.wait(ctx); err != nil {
		return err
	}
	request := &message{Verb: run, Name: compiled.name, Text: compiled.source}
	if plugin := m.instance.Plugin; plugin != nil {
		request.Flag, request.Names = true, plugin.Hooks
	}
	answer, err := m.ask(ctx, request)
	if err == nil {
		m.exports = answer.Names
	}
	return err
}

// Check compiles the source, in a worker that it starts for the purpose.
func (c *code) Check() error {
	started, err := c.engine.Start(script.Config{MaxDepth: script.DefaultMaxDepth, MaxBytes: script.DefaultMaxBytes,
		OnError: func(error) {}})
	if err != nil {
		return err
	}
	err = started.(*machine).sendLimited(&message{Verb: check, Name: c.name, Text: c.source})
	return cmp.Or(err, started.Close())
}

func (m *machine) Eval(ctx context.Context, source string, result any) error {
	return m.withProcess(ctx, func(p *process) error { return m.evaluate(p, &message{Verb: eval, Text: source}, result) })
}

func (m *machine) Call(ctx context.Context, function string, args []any, result any) error {
	before := m.process
	err := m.withProcess(ctx, func(p *process) error {
		values, err := p.host.Arguments(args)
		if err != nil {
			return err
		}
		return m.evaluate(p, &message{Verb: call, Name: function, Values: values}, result)
	})
	if m.process != before && errors.Is(err, script.ErrNoFunction) {
		return &script.Error{Code: fault.Argument, Message: "the function " + fault.Quote(function) +
			" went with a worker that has died; run its script again", Cause: script.ErrLost}
	}
	return err
}

func (m *machine) evaluate(p *process, request *message, result any) error {
	_, unwanted := result.(*struct{})
	request.Flag = result != nil && !unwanted
	answer, err := p.request(request)
	if answer != nil && m.backoff.deaths.Load() != 0 {
		m.backoff.deaths.Store(0)
	}
	if err != nil || !request.Flag {
		return err
	}
	return p.host.Result(answer.Values, result)
}

func (m *machine) Show(ctx context.Context, entry script.Entry) (string, error) {
	request := &message{Verb: show, Name: entry.Name, Text: entry.Source, Flag: entry.Prompt}
	if entry.CheckOnly {
		request.Verb = checkEntry
	}
	answer, err := m.ask(ctx, request)
	if err != nil {
		return "", err
	}
	return answer.Text, nil
}

func (m *machine) Members(ctx context.Context, path []string) (script.Members, error) {
	answer, err := m.ask(ctx, &message{Verb: members, Names: path})
	if err != nil {
		return script.Members{}, err
	}
	return script.Members{Found: answer.Flag, Type: answer.Name, Names: answer.Names}, nil
}

// Guard starts no new worker: the callback belongs to the one that it came from.
func (m *machine) Guard(ctx context.Context, work func(context.Context) error) error {
	if m.Lost() {
		return m.process.exitError()
	}
	return m.withProcess(ctx, func(*process) error { return work(ctx) })
}

// runDue starts no new worker either, since the timers and tasks have gone with the old one.
func (m *machine) runDue(ctx context.Context) error {
	if m.Lost() {
		m.reportIdleDeath()
		return nil
	}
	_, err := m.ask(ctx, &message{Verb: runDue})
	return err
}

func (m *machine) Complete() error {
	if m.Lost() {
		m.reportIdleDeath()
	} else if m.process.files.hasWriters() {
		if err := m.sendLimited(&message{Verb: complete}); err != nil {
			return err
		}
	}
	return m.instance.Complete()
}

func (m *machine) Close() error {
	var err error
	if !m.Lost() && m.config.Trusted { // its own io library may hold output yet to be written
		err = m.process.sendControl(&message{Verb: finish})
	}
	m.process.stop()
	_, _ = m.process.files.settle(false) // dropping cannot fail, and the caller asked for it
	return errors.Join(err, m.instance.Close())
}

// backoff counts the workers that have died in a row, with no call answered between them.
type backoff struct{ deaths atomic.Int64 }

const (
	freeDeaths = 2
	firstPause = 20 * time.Millisecond
	maxPause   = 2 * time.Second
)

// wait delays the next start, so that a script which always kills its worker cannot overload the machine with
// restarts.
func (b *backoff) wait(ctx context.Context) error {
	extra := b.deaths.Load() - freeDeaths
	if extra <= 0 {
		return nil
	}
	pause := min(firstPause<<min(extra-1, 10), maxPause)
	if deadline, ok := ctx.Deadline(); ok {
		pause = min(pause, time.Until(deadline)/2) // the pause alone must not fail a healthy call
	}
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return script.Stopped(ctx)
	}
}
