package std

import (
	"errors"
	"math"
	"sync"
	"syscall"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/fileop"
)

// firstDescriptor is above the numbers that a shell redirects, so that a script which writes to 3 in the hope of
// reaching its parent gets an error, and not a file of its own.
const firstDescriptor = 20

// descriptors is the files that one VM has opened through Node's fs. Their numbers are the VM's own, and mean nothing
// to the system. None is used twice, so a late call cannot reach another file.
type descriptors struct {
	mutex  sync.Mutex
	open   map[int]fileop.Descriptor
	issued int
	// tracked keeps the VM's handle on the table alive. It is nil while the table would not be closed with the VM.
	tracked *bridge.Object
}

var descriptorsState = b.State[descriptors]()

// closeWith has the table closed with the VM. A task cannot arrange that, as its caller is not the VM's own.
func (d *descriptors) closeWith(caller *b.Instance) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.tracked == nil {
		d.open, d.tracked = map[int]fileop.Descriptor{}, bridge.Of(caller).Track(&bridge.Class{Lasting: true}, d)
	}
}

// checkRoom comes before a file is opened, since opening may create or empty it.
func (d *descriptors) checkRoom() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if limit := bridge.MaxOpenFiles(); len(d.open) >= limit || d.issued >= math.MaxInt32-firstDescriptor {
		return fault.New(fault.Limit, "a script may have at most %d files open; close some", limit).Because(syscall.EMFILE)
	}
	return nil
}

func (d *descriptors) add(file fileop.Descriptor) (number int, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.tracked == nil { // the VM was closed while a task opened the file
		return 0, errors.Join(errNotOpen, file.Close())
	}
	number = firstDescriptor + d.issued
	d.open[number] = file
	d.issued++
	return number, nil
}

var errNotOpen = fault.New(fault.IO, "the descriptor is not open").Because(syscall.EBADF)

func (d *descriptors) find(number int) (fileop.Descriptor, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if file := d.open[number]; file != nil {
		return file, nil
	}
	return nil, errNotOpen
}

// remove frees a number, and returns its file for the caller to close.
func (d *descriptors) remove(number int) (fileop.Descriptor, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	file := d.open[number]
	if file == nil {
		return nil, errNotOpen
	}
	delete(d.open, number)
	return file, nil
}

func (d *descriptors) Close() (err error) {
	d.mutex.Lock()
	open := d.open
	d.open, d.tracked = nil, nil
	d.mutex.Unlock()
	for _, file := range open {
		err = errors.Join(err, file.Close())
	}
	return err
}
