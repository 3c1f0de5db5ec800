package worker

import (
	"errors"

	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

// failure is a *script.Error in a message. Each Go error inside it travels as a wire.Failure.
type failure struct {
	script.Error
	// Cause and Thrown hide the fields of script.Error that hold interfaces, which cannot be encoded.
	Cause  *wire.Failure
	Thrown *wire.Snapshot
	// Sentinel is the cause's place in sentinels, from 1.
	Sentinel int
	// Chain and GoCauses stand in place of Cause for a *bridge.Causes.
	Chain    []bridge.Cause
	GoCauses []*wire.Failure
}

var sentinels = []error{script.ErrNoFunction, script.ErrIncomplete}

func encodeFailure(carrier *wire.Errors, err error) *failure {
	if err == nil {
		return nil
	}
	e := script.AsError(err)
	f := &failure{Error: *e}
	f.Thrown, _ = e.Thrown.(*wire.Snapshot)
	if causes, ok := e.Cause.(*bridge.Causes); ok {
		f.Chain = causes.Chain
		for _, cause := range causes.Errs {
			f.GoCauses = append(f.GoCauses, carrier.Encode(cause))
		}
		return f
	}
	f.Cause = carrier.Encode(e.Cause)
	for i, sentinel := range sentinels {
		if errors.Is(e.Cause, sentinel) {
			f.Sentinel = i + 1
		}
	}
	return f
}

func (f *failure) decode(carrier *wire.Errors) *script.Error {
	e := new(f.Error)
	e.Cause = carrier.Decode(f.Cause)
	if f.Thrown != nil {
		e.Thrown = f.Thrown
	}
	if f.Sentinel >= 1 && f.Sentinel <= len(sentinels) {
		e.Cause = sentinels[f.Sentinel-1]
	}
	if len(f.Chain) > 0 {
		causes := &bridge.Causes{Chain: f.Chain}
		for _, cause := range f.GoCauses[:min(len(f.GoCauses), bridge.MostGoCauses)] {
			if cause != nil {
				causes.Errs = append(causes.Errs, carrier.Decode(cause))
			}
		}
		e.Cause = causes
	}
	return e
}
