// Package fileop represents operations on files, folders and programs as plain values, so that one method can
// perform them all and a worker can send them to its host.
package fileop

import (
	"context"
	"io/fs"
	"time"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// Op names a method of files.Access.
type Op uint8

// The operations.
const (
	Stat Op = iota
	List
	ReadLink
	RealPath
	Mkdir
	Temp
	Copy
	Rename
	Remove
	Symlink
	HardLink
	SetTimes
	SetMode
	SetOwner
	Merge
	Unlink
	Rmdir
	Truncate
	SameFile
	// Sync is only for a Descriptor.
	Sync
)

// Request is a call.
type Request struct {
	Op Op
	// Path is the file that is examined, made or changed. Source is what is copied, renamed or linked to.
	Path, Source                        string
	Follow, Parents, Replace, Recursive bool
	Mode                                fs.FileMode
	Accessed, Modified                  time.Time
	Size                                int64
	User, Group                         int
	Merging                             files.MergeOptions
	// POSIX is as in files.Access.
	POSIX bool
}

// Result is what a call gives.
type Result struct {
	Info   *files.Info
	Names  []string
	Path   string
	Same   bool
	Merged files.Merged
	// Cleanup removes a temporary folder. It stays in the process that made the folder.
	Cleanup func() error `cbor:"-"`
}

// Performer is a std.Files that can also carry out a Request and open a Descriptor, and that obeys every field of
// files.WriteOptions.
type Performer interface {
	Perform(ctx context.Context, r Request) (Result, error)
	OpenFile(stop Stop, path string, o files.OpenOptions) (Descriptor, error)
}

// For returns granted, which is a std.Files, as a Performer. If it is not one, the error refuses the call on path.
func For(granted any, path string) (Performer, error) {
	if performer, ok := granted.(Performer); ok {
		return performer, nil
	}
	refusal := fault.New(fault.Denied,
		"this call is not granted, since the host's own files can only be read, replaced and searched")
	refusal.Path = path
	return nil, refusal
}

// CheckOptions refuses the options that a host's own std.Files may ignore. Ignoring Append, for example, would replace
// the file that was to be added to.
func CheckOptions(granted any, path string, o files.WriteOptions) (err error) {
	if o.Append || o.Exclusive || o.Sync || o.Mode != nil {
		_, err = For(granted, path)
	}
	return err
}

// Perform makes a call under the host's grants.
func (l *Local) Perform(ctx context.Context, r Request) (result Result, err error) {
	blocking.FlushOutput() // the file may be the one that output goes to
	a := l.Access
	a.POSIX = r.POSIX
	switch r.Op {
	case Stat:
		result.Info, err = a.Stat(r.Path, r.Follow)
	case List:
		result.Names, err = a.List(r.Path)
	case ReadLink:
		result.Path, err = a.ReadLink(r.Path)
	case RealPath:
		result.Path, err = a.RealPath(r.Path)
	case Mkdir:
		err = a.Mkdir(r.Path, r.Mode, r.Parents)
	case Temp:
		result.Path, result.Cleanup, err = a.Temp()
	case Copy:
		err = a.Copy(ctx, r.Source, r.Path, r.Replace)
	case Rename:
		err = a.Rename(ctx, r.Source, r.Path, r.Replace)
	case Remove:
		err = a.Remove(r.Path, r.Recursive)
	case Symlink:
		err = a.Symlink(r.Source, r.Path)
	case HardLink:
		err = a.HardLink(r.Source, r.Path)
	case SetTimes:
		err = a.SetTimes(r.Path, r.Accessed, r.Modified)
	case SetMode:
		err = a.SetMode(r.Path, r.Mode)
	case SetOwner:
		err = a.SetOwner(r.Path, r.User, r.Group, r.Follow)
	case Merge:
		result.Merged, err = a.Merge(ctx, r.Source, r.Path, r.Merging)
	case Unlink, Rmdir:
		err = a.Unlink(r.Path, r.Op == Rmdir)
	case Truncate:
		err = a.Truncate(r.Path, r.Size)
	case SameFile:
		result.Same = a.SameFile(r.Source, r.Path)
	default:
		err = fault.New(fault.Argument, "there is no file operation %d", r.Op)
	}
	return result, err
}
