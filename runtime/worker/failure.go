package worker

import (
	"errors"

	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/runtime/script"
)

// failure is a *script.Error.
type failure struct {
	Code                  fault.Code
	Message, File, Source string
	Line, Column, Status  int
	Stack, Dropped        []string
	Cause                 *wirebind.Failure
	// Sentinel is the cause's place in sentinels, from 1.
	Sentinel int
	// Chain and GoCauses stand in place of Cause for a *bridge.Causes.
	Chain    []bridge.Cause
	GoCauses []*wirebind.Failure
	Thrown   *wirebind.Snapshot
}

var sentinels = []error{script.ErrNoFunction, script.ErrIncomplete}

func encodeFailure(carrier *wirebind.Errors, err error) *failure {
	if err == nil {
		return nil
	}
	e := script.AsError(err)
	f := &failure{
		Code: e.Code, Message: e.Message, File: e.File, Source: e.Source, Line: e.Line, Column: e.Column,
		Status: e.Status, Stack: e.Stack, Dropped: e.Dropped,
	}
	f.Thrown, _ = e.Thrown.(*wirebind.Snapshot)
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

func (f *failure) decode(carrier *wirebind.Errors) *script.Error {
	e := &script.Error{
		Code: f.Code, Message: f.Message, File: f.File, Source: f.Source, Line: f.Line, Column: f.Column,
		Status: f.Status, Stack: f.Stack, Dropped: f.Dropped, Cause: carrier.Decode(f.Cause),
	}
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
