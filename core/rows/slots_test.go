package rows_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/rows"
)

var twoSlots = []rows.Slot{{Name: "ids", Type: rows.Uint64Slot}, {Name: "weights", Type: rows.FloatSlot}}

func writeSlots(sample []rows.SlotValues) string {
	var words []string
	for _, slot := range sample {
		words = append(words, fmt.Sprint(len(slot.IDs)+slot.Floats.Len()))
		for _, id := range slot.IDs {
			words = append(words, fmt.Sprint(id))
		}
		for i := range slot.Floats.Len() {
			words = append(words, sparseValue(slot.Floats, i))
		}
	}
	return strings.Join(words, " ")
}

func rewriteSlots(src io.Reader, o rows.SparseOptions) ([]string, error) {
	r, err := rows.NewSlotReader(src, twoSlots, o)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return drainSparse(r.Next, writeSlots)
}

func TestSlotsReadBack(t *testing.T) {
	checkSparseReadsBack(t, rewriteSlots, []string{"\n", "\r\n", "\r", " \t\n", "\n\n", "\r\n\r\n"},
		func(rng *rand.Rand, bits int) string {
			ids := make([]uint64, 1+rng.IntN(4))
			for i := range ids {
				ids[i] = rng.Uint64() >> rng.IntN(64)
			}
			return writeSlots([]rows.SlotValues{{IDs: ids}, {Floats: randomSparseValues(rng, 1+rng.IntN(4), bits)}})
		})
}

func FuzzSlots(f *testing.F) {
	fuzzSparse(f, rewriteSlots, "2 17 18446744073709551615 1 0.5\n1 0 2 nan -1e30 \n", "9999999999999 1", "1 1 0\n\n",
		"1 1 1 9007199254740992 x")
}

func TestSlotsAllocateByTheSlot(t *testing.T) {
	checkSparseAllocations(t, func(tokens int) {
		slot := fmt.Sprint(tokens) + strings.Repeat(" 9007199254740992", tokens)
		r, err := rows.NewSlotReader(strings.NewReader(slot+" "+slot), twoSlots, rows.SparseOptions{})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		if sample, err := r.Next(); err != nil || sample[1].Floats.Len() != tokens {
			t.Fatal(err)
		}
	})
}
