package stdlib

import (
	"errors"
	"maps"
	"weak"
)

// openFiles tracks the files that a script has open. It keeps a file alive only if collecting it would lose
// data, so the garbage collector closes the others, as in Lua.
type openFiles struct {
	all       map[weak.Pointer[file]]*file // the value is nil unless the file must be closed explicitly
	unflushed map[*file]struct{}
	pruneAt   int
}

func (o *openFiles) add(f *file) {
	if o.all == nil {
		o.all, o.unflushed = map[weak.Pointer[file]]*file{}, map[*file]struct{}{}
	}
	if len(o.all) >= o.pruneAt {
		maps.DeleteFunc(o.all, func(key weak.Pointer[file], _ *file) bool { return key.Value() == nil })
		o.pruneAt = 2*len(o.all) + 64
	}
	var held *file
	if f.needsClose {
		held = f
	}
	o.all[weak.Make(f)] = held
}

// flush runs before a file or a command is opened, which then sees all that was written.
func (o *openFiles) flush() {
	// A failure stays in the file's buffer, and closing reports it.
	maps.DeleteFunc(o.unflushed, func(f *file, _ struct{}) bool { return f.flush() == nil })
}

func (o *openFiles) close(f *file) error {
	delete(o.all, weak.Make(f))
	delete(o.unflushed, f)
	return f.close()
}

func (o *openFiles) closeAll() error {
	var failures []error
	for key := range o.all {
		if f := key.Value(); f != nil {
			failures = append(failures, o.close(f))
		}
	}
	return errors.Join(failures...)
}
