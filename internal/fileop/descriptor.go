package fileop

import (
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// Stop ends a wait, as in files.Access.
type Stop = interface{ Err() error }

// Descriptor is a files.File, in this process or in a worker's host.
type Descriptor interface {
	Read(stop Stop, into []byte, position int64) (int, error)
	Write(stop Stop, data []byte, position int64) (int, error)
	// Perform takes the operations Stat, Sync, Truncate, SetMode, SetOwner and SetTimes, without a path.
	Perform(r Request) (Result, error)
	MayWait() bool
	Close() error
}

// LocalDescriptor is a Descriptor of this process.
type LocalDescriptor struct{ *files.File }

// Perform makes a call on the open file.
func (d LocalDescriptor) Perform(r Request) (result Result, err error) {
	blocking.FlushOutput() // the file may be the one that output goes to
	switch r.Op {
	case Stat:
		result.Info, err = d.Stat()
	case Sync:
		err = d.Sync()
	case Truncate:
		err = d.Truncate(r.Size)
	case SetMode:
		err = d.SetMode(r.Mode)
	case SetOwner:
		err = d.SetOwner(r.User, r.Group)
	case SetTimes:
		err = d.SetTimes(r.Accessed, r.Modified)
	default:
		err = fault.New(fault.Argument, "there is no operation %d on an open file", r.Op)
	}
	return result, err
}

// OpenFile opens a granted file.
func (l *Local) OpenFile(stop Stop, path string, o files.OpenOptions) (Descriptor, error) {
	a := l.Access
	a.Stop = stop
	file, err := a.OpenFile(path, o)
	if err != nil {
		return nil, err
	}
	return LocalDescriptor{file}, nil
}
