package jsvm

import (
	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/js/bounds"
	"github.com/sennit/sennit/internal/js/regexps"
	"github.com/sennit/sennit/internal/js/repair"
)

// builtins holds what makes the language's own functions stoppable.
type builtins struct {
	guard   *bounds.Guard
	regexps *regexps.Engine
	// hasCoroutines is set once a script has made a generator function or an async one.
	hasCoroutines bool
}

// prepareBuiltins must come before any script runs.
func (m *machine) prepareBuiltins() {
	repairBuiltins(m.vm)
	regExp := m.vm.GlobalObject().Get("RegExp").(*goja.Object) // the guard must see only a script read it
	m.guard = bounds.Install(m.vm, m.binding, m.config.MaxBytes, m.config.MaxDepth)
	m.regexps = regexps.Install(m.vm, regExp, m.guard)
	m.guard.BeforeRegExp = m.regexps.OfferLastMatch
	repair.JSONParse(m.vm, m.guard)
	m.watchEvals()
}

// interrupt stops the script, also in the middle of a match. It may be called on any goroutine.
func (m *machine) interrupt() {
	m.vm.Interrupt(nil)
	m.regexps.Stop()
}
