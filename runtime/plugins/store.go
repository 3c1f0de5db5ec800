package plugins

import (
	"errors"

	b "github.com/sennit/sennit/bindings"
)

type store struct{}

func (s *store) get(string) (any, error)              { return nil, errors.ErrUnsupported }
func (s *store) set(string, any) (b.None, error)      { return b.None{}, errors.ErrUnsupported }
func (s *store) delete(string) (b.None, error)        { return b.None{}, errors.ErrUnsupported }
func (s *store) add(string, float64) (float64, error) { return 0, errors.ErrUnsupported }

// newStoreModule declares the module over one plugin's store, which may be nil if no function is called.
func newStoreModule(s *store) b.Module {
	key := b.String.Arg("key")
	return b.NewModule("store", "Plain data of this plugin's own, which outlives reloads and restarts.",
		b.Func1("get", "Gives a copy of the value under key, or no answer.", s.get, key, b.Data),
		b.Func2("set", "Keeps a copy of value under key.", s.set, key, b.Data.Arg("value"), b.Nothing),
		b.Func1("delete", "Removes key, if it is there.", s.delete, key, b.Nothing),
		b.Func2("add", "Adds to the number under key, which starts at 0, in one step. Gives the new total.",
			s.add, key, b.Float.Arg("number"), b.Float),
	)
}
