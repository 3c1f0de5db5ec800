package std

import (
	"io/fs"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/internal/fileop"
	"github.com/sennit/sennit/internal/sys/blocking"
)

// pipeReadSize is the most that read_later gives, which is all that a pipe holds by default.
const pipeReadSize = 64 << 10

// maxWaitingOpens bounds the calls of one VM that wait for the other end of a named pipe. Further ones wait their turn.
const maxWaitingOpens = 16

type newDescriptor struct {
	number  int
	mayWait bool
}

// descriptorCalls declares the calls on open files. A position of -1 stands for the file's own offset.
func (g *grants) descriptorCalls() []b.Member {
	number, position, size := b.Int.Arg("fd"), b.Int64.Arg("position"), b.Int.Arg("size")
	options := openOptions().Arg("options")
	result := b.Record("Opened",
		b.NewField("fd", "", b.Int, func(o *newDescriptor) *int { return &o.number }),
		flag("may_wait", func(o *newDescriptor) *bool { return &o.mayWait }))
	open := func(caller *b.Instance, d *descriptors, folder *workingFolder, path string,
		o files.OpenOptions) (newDescriptor, error) {
		d.closeWith(caller)
		return withDescriptor(g, caller, func() (newDescriptor, error) {
			return g.openDescriptor(caller, d, folder, path, o)
		})
	}
	opening := make(chan struct{}, maxWaitingOpens)
	openLater := func(caller *b.Instance, d *descriptors, folder *workingFolder, path string,
		o files.OpenOptions) (newDescriptor, error) {
		select {
		case opening <- struct{}{}:
			defer func() { <-opening }()
			return g.openDescriptor(caller, d, folder, path, o)
		case <-caller.Context().Done():
			return newDescriptor{}, caller.Err()
		}
	}
	readLater := func(caller *b.Instance, d *descriptors, number, size int, position int64) ([]byte, error) {
		data := make([]byte, min(max(size, 0), pipeReadSize))
		count, err := g.readDescriptor(caller, d, number, data, position)
		return data[:count], err
	}
	change := b.Options("Change",
		b.NewField("size", "", b.Int64, func(r *fileop.Request) *int64 { return &r.Size }),
		b.NewField("mode", "", modeType, func(r *fileop.Request) *fs.FileMode { return &r.Mode }),
		b.NewField("accessed", "", timeType, func(r *fileop.Request) *time.Time { return &r.Accessed }),
		b.NewField("modified", "", timeType, func(r *fileop.Request) *time.Time { return &r.Modified }),
		userField(), groupField(),
	).Arg("change")
	perform := func(name string, op fileop.Op) b.Member {
		return b.Func4(name, "", func(caller *b.Instance, d *descriptors, number int, r fileop.Request) (*files.Info, error) {
			file, err := d.find(number)
			if err != nil {
				return nil, err
			}
			defer g.unpin(caller)()
			r.Op = op
			result, err := file.Perform(r)
			return result.Info, err
		}, b.Caller, descriptorsState, number, change, b.Optional(exactStatType()))
	}
	return []b.Member{
		b.Func3("may_wait", "", g.mayWait, b.Caller, descriptorsState, pathArg, b.Bool),
		b.Func5("open", "", open, b.Caller, descriptorsState, workingFolderState, pathArg, options, result),
		b.Async(b.Func5("open_later", "", openLater,
			b.Caller, descriptorsState, workingFolderState, pathArg, options, result)),
		b.Func5("read_into", "", g.readDescriptor, b.Caller, descriptorsState, number, dataArg, position, b.Int),
		b.Async(b.Func5("read_later", "", readLater, b.Caller, descriptorsState, number, size, position, b.Bytes)),
		b.Func5("write_from", "", g.writeDescriptor, b.Caller, descriptorsState, number, dataArg, position, b.Int),
		b.Async(b.Func5("write_later", "", g.writeDescriptor, b.Caller, descriptorsState, number, dataArg, position, b.Int)),
		perform("fstat", fileop.Stat), perform("fsync", fileop.Sync), perform("ftruncate", fileop.Truncate),
		perform("fchmod", fileop.SetMode), perform("futimes", fileop.SetTimes), perform("fchown", fileop.SetOwner),
		b.Func3("close", "", g.closeDescriptor, b.Caller, descriptorsState, number, b.Nothing),
	}
}

func openOptions() b.Type[files.OpenOptions] {
	type options = files.OpenOptions
	return b.Options("Open",
		flag("read", func(o *options) *bool { return &o.Read }),
		flag("write", func(o *options) *bool { return &o.Write }),
		flag("create", func(o *options) *bool { return &o.Create }),
		flag("exclusive", func(o *options) *bool { return &o.Exclusive }),
		flag("truncate", func(o *options) *bool { return &o.Truncate }),
		flag("append", func(o *options) *bool { return &o.Append }),
		flag("sync", func(o *options) *bool { return &o.Sync }),
		flag("no_follow", func(o *options) *bool { return &o.NoFollow }),
		flag("folder", func(o *options) *bool { return &o.Folder }),
		flag("no_wait", func(o *options) *bool { return &o.NoWait }),
		b.NewField("mode", "", modeType, func(o *options) *fs.FileMode { return &o.Mode }))
}

// mayWait reports whether path is known to be a pipe or a device. If so, it readies the table for open_later.
func (g *grants) mayWait(caller *b.Instance, d *descriptors, path string) (bool, error) {
	info, _ := g.stat(caller, path, changeOptions{}) // the call that follows reports what is wrong with the path
	if info == nil || info.Mode.IsDir() || blocking.IsStored(info.Mode) {
		return false, nil
	}
	d.closeWith(caller)
	return true, nil
}

func (g *grants) openDescriptor(caller *b.Instance, d *descriptors, folder *workingFolder, path string,
	o files.OpenOptions) (newDescriptor, error) {
	performer, err := fileop.For(g.backend, path)
	if err == nil {
		err = d.checkRoom()
	}
	if err != nil {
		return newDescriptor{}, err
	}
	resolved := folder.resolveName(path)
	file, err := performer.OpenFile(caller, resolved, o)
	if err != nil {
		return newDescriptor{}, respell(err, resolved, path)
	}
	number, err := d.add(file)
	return newDescriptor{number, file.MayWait()}, err
}

// readDescriptor fills into, which is the memory of the script's own buffer.
func (g *grants) readDescriptor(caller *b.Instance, d *descriptors, number int, into []byte, at int64) (int, error) {
	if number == 0 {
		return g.readInput(caller, into)
	}
	file, err := d.find(number)
	if err != nil {
		return 0, err
	}
	defer g.unpin(caller)()
	return file.Read(caller, into, at)
}

func (g *grants) writeDescriptor(caller *b.Instance, d *descriptors, number int, data []byte, at int64) (int, error) {
	file, err := d.find(number)
	if err != nil {
		return 0, err
	}
	return file.Write(caller, data, at)
}

func (g *grants) closeDescriptor(caller *b.Instance, d *descriptors, number int) (b.None, error) {
	file, err := d.remove(number)
	if err != nil {
		return b.None{}, err
	}
	defer g.unpin(caller)()
	return b.None{}, file.Close()
}
