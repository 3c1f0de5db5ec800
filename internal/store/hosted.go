package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/bridge"
	"github.com/sennit/sennit/internal/plainjson"
)

// Storage is plugins.Store.
type Storage interface {
	Get(ctx context.Context, plugin, key string) ([]byte, error)
	Update(ctx context.Context, plugin, key string, change func(old []byte) ([]byte, error)) error
}

// maxKeyBytes keeps a script from putting in a key what is too large for a value.
const maxKeyBytes = 1024

const (
	// commitGrace is how long a commit outlasts its context. An Update that is cut short may or may not have been made.
	commitGrace = time.Second
	// undoTimeout bounds the undoing of a commit, whose own time may have run out.
	undoTimeout = 5 * time.Second
)

type hosted struct {
	storage Storage
	plugin  string
	limit   int
}

// Hosted returns one plugin's part of the host's storage. The JSON of one value may take limit bytes.
func Hosted(storage Storage, plugin string, limit int) Store { return &hosted{storage, plugin, limit} }

func (h *hosted) maxBytes() int { return h.limit }

// expansion is greatest for lists inside lists, each of which is two bytes of JSON.
func (*hosted) expansion() int { return 40 }

func (h *hosted) get(c caller, key string) (any, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	stored, err := h.storage.Get(c.Context(), h.plugin, key)
	if err != nil {
		return nil, storageFailure(c, "read", key, err)
	}
	return decode(c, key, stored)
}

// set does not read the old value, so that it can replace a damaged one.
func (h *hosted) set(c caller, key string, value any) error {
	stored, err := h.encode(key, value)
	if err != nil {
		return err
	}
	return h.update(c, key, func([]byte) ([]byte, error) { return stored, nil })
}

func (h *hosted) add(c caller, key string, number float64) (total float64, err error) {
	err = h.update(c, key, func(old []byte) ([]byte, error) {
		before, err := decode(c, key, old)
		if err != nil {
			return nil, err
		}
		if total, err = sum(key, before, number); err != nil {
			return nil, err
		}
		return h.encode(key, total)
	})
	return total, err
}

// update tells the errors of change from those of the storage. The storage may call change several times, and the last
// one counts.
func (h *hosted) update(c caller, key string, change func(old []byte) ([]byte, error)) error {
	if err := checkKey(key); err != nil {
		return err
	}
	var refusal error
	called := false
	err := h.storage.Update(c.Context(), h.plugin, key, func(old []byte) (changed []byte, _ error) {
		changed, refusal = change(old)
		called = true
		return changed, refusal
	})
	if refusal == nil && (err != nil || !called) {
		return storageFailure(c, "write", key, cmp.Or(err, errors.New("its Update did not call change")))
	}
	return refusal
}

// hold gives as the cost what the write takes in memory.
func (h *hosted) hold(c caller, key string, value any) (any, int, error) {
	stored, err := h.encode(key, value)
	if err = cmp.Or(checkKey(key), err); err != nil {
		return nil, 0, err
	}
	value, err = decode(c, key, stored)
	return value, len(stored), err
}

func (h *hosted) checkRoom(key string, cost, others int) error {
	if limit := max(maxHeldBytes, h.limit); cost > limit-others {
		return fault.New(fault.Limit, "with %s, the plugin writes more than %d bytes as it loads; write them in a hook",
			fault.Quote(key), limit)
	}
	return nil
}

// applied is a write that the storage has taken.
type applied struct {
	*write
	before, after []byte
}

// apply undoes the earlier writes if one fails, since the storage has no transaction over several keys.
func (h *hosted) apply(c caller, writes []*write) error {
	callers := c.Context()
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(callers))
	defer cancel(nil)
	defer context.AfterFunc(callers, func() { time.AfterFunc(commitGrace, func() { cancel(callers.Err()) }) })()
	c = committer{ctx}
	var done []applied
	for _, w := range writes {
		step := applied{write: w}
		err := h.updateOrRecover(c, w.key, func(old []byte) (_ []byte, err error) {
			step.before = bytes.Clone(old)
			step.after, err = h.rewrite(c, w, step.before)
			return bytes.Clone(step.after), err
		})
		if err != nil {
			return h.undo(c, done, err)
		}
		done = append(done, step)
	}
	return nil
}

// updateOrRecover is update outside any call of a script, which is what catches a panic elsewhere.
func (h *hosted) updateOrRecover(c caller, key string, change func(old []byte) ([]byte, error)) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = bridge.Panicked(recovered)
		}
	}()
	return h.update(c, key, change)
}

// rewrite is write.result for stored forms.
func (h *hosted) rewrite(c caller, w *write, old []byte) (_ []byte, err error) {
	var before any
	if w.adds || w.isDefault {
		if before, err = decode(c, w.key, old); err != nil {
			return nil, err
		}
	}
	if before != nil && !w.adds { // a default gives way, and the host's JSON stays as it is spelled
		return old, nil
	}
	after, err := w.result(before)
	if err != nil {
		return nil, err
	}
	return h.encode(w.key, after)
}

// undo takes back writes after a failure, and keeps what other VMs have done to the same keys since.
func (h *hosted) undo(c caller, done []applied, failure error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c.Context()), undoTimeout)
	defer cancel()
	c = committer{ctx}
	var kept []string
	for _, step := range slices.Backward(done) {
		err := h.updateOrRecover(c, step.key, func(old []byte) ([]byte, error) {
			switch {
			case bytes.Equal(old, step.after):
				return step.before, nil
			case step.adds:
				return h.rewrite(c, &write{key: step.key, adds: true, number: -step.number}, old)
			}
			return old, nil
		})
		if err != nil {
			kept = append(kept, step.key)
		}
	}
	if len(kept) > 0 {
		return fault.New(fault.IO, "%v; %d earlier writes of this load, such as that to %s, could not be undone",
			failure, len(kept), fault.Quote(kept[0])).Because(failure)
	}
	return failure
}

func checkKey(key string) error {
	switch {
	case len(key) > maxKeyBytes:
		return fault.New(fault.Limit, "the key has %d bytes, and may have %d; use a shorter one", len(key), maxKeyBytes)
	case !utf8.ValidString(key):
		return fault.New(fault.Argument, "the key %s is not UTF-8; write its bytes in hexadecimal", fault.Quote(key))
	}
	return nil
}

func storageFailure(c caller, verb, key string, err error) error {
	code := fault.IO
	if errors.Is(c.Context().Err(), context.DeadlineExceeded) || context.Cause(c.Context()) == context.DeadlineExceeded {
		code = fault.Limit
	}
	return fault.New(code, "the host's store failed to %s %s: %v", verb, fault.Quote(key), err).Because(err)
}

// encode gives the stored form of a value, which is format v1 of docs/plugins.md.
func (h *hosted) encode(key string, value any) ([]byte, error) {
	if value == nil {
		return nil, nil
	}
	fits := func(count, size int) error {
		if count*size > h.limit {
			return fault.New(fault.Limit, "as JSON, the value for %s takes more than the store's %d bytes; keep less, or "+
				"the host can raise StoreBytes", fault.Quote(key), h.limit)
		}
		return nil
	}
	text, err := plainjson.Encode(value, plainjson.Style{Exponents: true}, fits)
	switch failure, _ := errors.AsType[*fault.Error](err); {
	case err == nil:
		return []byte(text), fits(len(text), 1)
	case failure != nil && failure.Code == fault.Number: // its advice is for the module json
		return nil, fault.New(fault.Number, "the value for %s has NaN or an infinity, which the store's JSON cannot "+
			"hold; put a string in its place", fault.Quote(key))
	}
	return nil, err
}

func decode(c caller, key string, stored []byte) (any, error) {
	if stored == nil {
		return nil, nil
	}
	value, err := plainjson.Decode(stored, plainjson.Options{BigInts: true}, plainjson.Limit{Check: c.Reserve})
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code != fault.Limit {
		return nil, fault.New(fault.Format, "the host's store holds bad JSON under %s, at byte %d; `set` or `delete` it",
			fault.Quote(key), failure.Offset).Because(err)
	}
	return value, err
}
