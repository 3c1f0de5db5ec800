package dimname_test

import (
	"errors"
	"testing"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
)

func TestRestOutsideAPatternIsRefused(t *testing.T) {
	names := dimname.List{{}}
	for _, pattern := range []dimname.Pattern{{HasRest: true, RestAt: -1}, {HasRest: true, RestAt: 2}} {
		_, refineErr := dimname.Refine(names, pattern)
		_, alignErr := dimname.AlignTo(names, pattern)
		_, permuteErr := dimname.Permutation(names, pattern)
		for _, err := range []error{refineErr, alignErr, permuteErr} {
			if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.Argument {
				t.Errorf("%v with RestAt %d: got %v", pattern, pattern.RestAt, err)
			}
		}
	}
}
