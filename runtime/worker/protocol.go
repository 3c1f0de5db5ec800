package worker

import (
	"errors"

	"github.com/sennit/sennit/bindings/wirebind"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
)

// A worker has two links. On the main one the sides take turns, and requests nest
// as calls do, so no goroutine stands between a caller and its answer. The side link
// carries what can happen at any time: files, and interrupts.

type verb uint8

const (
	reply verb = iota
	// From the host:
	start
	check
	run
	eval
	call
	show
	checkEntry
	members
	complete
	finish
	// From either side, for wirebind:
	invoke
	// From the worker. Only output that asks for one gets a reply.
	writeStdout
	writeStderr
)

type message struct {
	_    struct{} `cbor:",toarray"`
	Verb verb
	// Turn numbers the host's outermost requests, so that an interrupt cannot hit a later one.
	Turn uint64
	// Name is a script's or function's. Text is source, output or a value shown.
	Name, Text string
	// Flag asks for a result, a prompt's style, or a reply to output.
	Flag     bool
	Values   *wirebind.Message
	Settings *settings
	// Names holds exports, members, or the path to them.
	Names   []string
	Failure *failure
}

// settings is the part of a Config that can cross.
type settings struct {
	Engine string
	Limits Limits
	// Standard and Own name the modules that the worker builds, from std and from the Setup.
	Standard, Own                []string
	Args                         []string
	Env                          map[string]string
	ModuleGlobals, Exit, Trusted bool
	MaxDepth, MaxBytes           int
	Imports                      bool
	// Direct says which of standard input, output and error the worker has as its own.
	Direct [3]bool
	// Muted says which of output and error go nowhere.
	Muted [2]bool
}

// failure is a *script.Error.
type failure struct {
	Code                  fault.Code
	Message, File, Source string
	Line, Column, Status  int
	Stack                 []string
	Cause                 *wirebind.Failure
	// Sentinel is the cause's place in causes, from 1.
	Sentinel int
}

var causes = []error{script.ErrNoFunction, script.ErrIncomplete}

func encodeFailure(carrier *wirebind.Errors, err error) *failure {
	if err == nil {
		return nil
	}
	e := script.AsError(err)
	f := &failure{e.Code, e.Message, e.File, e.Source, e.Line, e.Column, e.Status, e.Stack, carrier.Encode(e.Cause), 0}
	for i, cause := range causes {
		if errors.Is(e.Cause, cause) {
			f.Sentinel = i + 1
		}
	}
	return f
}

func (f *failure) decode(carrier *wirebind.Errors) *script.Error {
	e := &script.Error{
		Code: f.Code, Message: f.Message, File: f.File, Source: f.Source, Line: f.Line, Column: f.Column,
		Status: f.Status, Stack: f.Stack, Cause: carrier.Decode(f.Cause),
	}
	if f.Sentinel >= 1 && f.Sentinel <= len(causes) {
		e.Cause = causes[f.Sentinel-1]
	}
	return e
}

type sideVerb uint8

const (
	sideReply sideVerb = iota
	interrupt
	openFile
	openImport
	createFile
	globFiles
	readFile
	seekFile
	writeFile
	closeFile
	discardFile
	collectCallbacks
)

// stdinHandle is Config.Stdin, which needs no opening.
const stdinHandle = 0

type sideMessage struct {
	_    struct{} `cbor:",toarray"`
	Verb sideVerb
	// ID pairs a reply with its request. In an interrupt it is the turn.
	ID     uint64
	Handle uint64
	Path   string
	// Number is a count or an offset, and Whence is as for io.Seeker.
	Number  int64
	Whence  int
	Data    []byte
	Paths   []string
	Dropped []uint64
	Writing *files.WriteOptions
	// In a reply, Flag says that a file can seek, that a read met the end, or that an import is a folder.
	Flag     bool
	Identity fileIdentity
	Failure  *wirebind.Failure
}

// fileIdentity is zero where the system has none to give.
type fileIdentity [2]uint64
