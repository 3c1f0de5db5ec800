package worker

import (
	"time"

	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/stdio"
	"github.com/sennit/sennit/internal/wire"
	"github.com/sennit/sennit/runtime/script"
)

// A worker has two links. On the main link only one side runs at a time, and requests nest as calls do, so no goroutine
// stands between a caller and its answer. The side link carries what can happen at any time: files, and interrupts.

// verb says what a message on the main link asks for.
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
	runDue
	complete
	finish
	// From either side, for package wire:
	invoke
	// From the worker. Only output that asks for one gets a reply.
	writeStdout
	writeStderr
)

type message struct {
	_    struct{} `cbor:",toarray"`
	Verb verb
	// Scope numbers the host's requests, so that an interrupt cannot hit a later one. In a nested request
	// it is zero unless the callback has a context of its own. In the host's reply it is a scope that has ended.
	Scope uint64
	// Deadline is that of an outermost request, in nanoseconds since 1970, or zero.
	Deadline int64
	// Level is set for output that has a level other than its stream's.
	Level *stdio.Level
	// Position is the index, among the running calls, of the one that a nested scope works for.
	Position int
	// Name is a script's or function's. Text is source, output or a value shown.
	Name, Text string
	// Flag asks for a result, a prompt's style, a reply to output, or a plugin's load. In a worker's
	// call of a Go function, it says that the call which the script is working for has ended.
	Flag     bool
	Values   *wire.Message
	Settings *settings
	// Names holds exports, members, the path to them, or a plugin's hooks.
	Names   []string
	Failure *failure
	// Unwound says, after a failure, that the script finished by itself. See bridge.Instance.
	Unwound bool
	// Due is when the engine next has work of its own, in nanoseconds since 1970, or zero.
	Due int64
	// Metered asks for the processor time of an outermost request, and CPU is that time.
	Metered bool
	CPU     time.Duration
	// Leftovers holds the failures that belong to no caller.
	Leftovers []*failure
}

// sideVerb says what a message on the side link asks for.
type sideVerb uint8

const (
	sideReply sideVerb = iota
	interrupt
	openFile
	openImport
	followImport
	createFile
	globFiles
	readFile
	seekFile
	writeFile
	closeFile
	discardFile
	openDescriptor
	readDescriptor
	writeDescriptor
	performOnDescriptor
	collectCallbacks
	homeFolder
	controlProgram
	performFileOp
	compareInputs
	passedCPU
)

// stdinHandle is Config.Stdin, which needs no opening.
const stdinHandle = 0

type sideMessage struct {
	_    struct{} `cbor:",toarray"`
	Verb sideVerb
	// ID pairs a reply with its request. In an interrupt it is the scope.
	ID     uint64
	Handle uint64
	Path   string
	// Opening and Position are as for a fileop.Descriptor.
	Opening  *files.OpenOptions
	Position int64
	// Number is a count or an offset, and Whence is as for io.Seeker.
	Number     int64
	Whence     int
	Data       []byte
	Paths      []string
	Dropped    []uint64
	Writing    *files.WriteOptions
	Program    *fileop.ProgramRequest
	Controlled *fileop.ProgramResult
	FileOp     *fileOpMessage
	// In a reply, Flag says that a file can seek, that a read met the end, that an import is a folder,
	// or that a writer holds nothing back.
	Flag     bool
	Identity fileIdentity
	Failure  *wire.Failure
}

// fileIdentity is zero where the system has none to give.
type fileIdentity [2]uint64

// failure is a *script.Error in a message. Each Go error inside it travels as a wire.Failure.
type failure struct {
	script.Error
	// Cause and Thrown hide the fields of script.Error that hold interfaces, which cannot be encoded.
	Cause  *wire.Failure
	Thrown *wire.Snapshot
}

func encodeFailure(carrier *wire.Errors, err error) *failure {
	if err == nil {
		return nil
	}
	e := script.AsError(err)
	thrown, _ := e.Thrown.(*wire.Snapshot)
	return &failure{*e, carrier.Encode(e.Cause), thrown}
}

func (f *failure) decode(carrier *wire.Errors) *script.Error {
	e := new(f.Error)
	e.Cause = carrier.Decode(f.Cause)
	if f.Thrown != nil {
		e.Thrown = f.Thrown
	}
	return e
}
