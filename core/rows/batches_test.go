package rows

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

// choppy gives reads of random sizes, so that blocks end anywhere.
type choppy struct {
	*strings.Reader
	random *rand.Rand
}

func (c choppy) Read(p []byte) (int, error) {
	return c.Reader.Read(p[:1+c.random.IntN(min(len(p), 3000))])
}

func randomTable(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	sep, end, oddness := pick(",", ",", "\t", " ", ";"), pick("\n", "\n", "\r\n", "\r"),
		[]int{5, 100, 5000}[random.IntN(3)]
	var text strings.Builder
	text.WriteString(strings.Join([]string{"x", "word", "y", "z"}, sep) + end)
	for line := range 1100 + random.IntN(1500) {
		cells := []string{fmt.Sprint(line), pick("a", "bé", "a_longer_word_than_most"),
			fmt.Sprintf("%.3f", random.NormFloat64()), fmt.Sprint(random.IntN(9))}
		if line > 1000 && sep != " " && random.IntN(oddness) == 0 {
			switch random.IntN(4) {
			case 0:
				cells[1] = pick(`"a"`, `"a`+sep+`b"`, `"a""b"`, `""`, "", " a ", `5" disk`, `"a" `)
			case 1:
				cells[1] = `"one` + strings.Repeat(end+"1"+sep+"and"+sep+"2", 1+random.IntN(400)) + end + `two"`
			case 2:
				cells[pick("\x00", "\x02", "\x03")[0]] = pick("", "NA", " 7", `"8"`, "1e5")
			default:
				cells = []string{pick("", "# note", strings.Repeat(sep, 3))}
			}
		}
		if random.IntN(4000) == 0 {
			cells[len(cells)-1] = pick("oops", `"open`, "1"+sep+"2", "\xff")
		}
		text.WriteString(strings.Join(cells, sep) + end)
	}
	return strings.TrimSuffix(text.String(), pick("", end))
}

func TestBatchesAgreeWithNext(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 3))
		runtime.GOMAXPROCS(1 + random.IntN(5))
		text, o := randomTable(random), Options{Bits: []int{64, 32}[random.IntN(2)]}
		if random.IntN(5) == 0 {
			wide, _ := utf.Recode(nil, []byte(text), utf.UTF8, utf.UTF16LE, utf.Options{Replace: true, BOM: true})
			text = string(wide)
		} else if random.IntN(5) == 0 && !strings.Contains(text, `"`) {
			o.Lines.Range = &lines.Range{Start: int64(random.IntN(len(text))), Stop: -1}
		}
		var want, got strings.Builder
		plain, _ := NewReader(strings.NewReader(text), o)
		row, wantErr := plain.Next()
		for ; wantErr == nil; row, wantErr = plain.Next() {
			fmt.Fprintln(&want, row.Line, row.Labels[0], row.Values.F64, row.Values.F32)
		}
		batched, _ := NewReader(choppy{strings.NewReader(text), random}, o)
		gotErr := batched.Batches(func(b *Batch) error {
			for i := range b.Rows {
				wide, narrow := b.Values.F64, b.Values.F32
				if o.Bits == 64 {
					wide = wide[3*i:][:3]
				} else {
					narrow = narrow[3*i:][:3]
				}
				fmt.Fprintln(&got, b.Line(i), string(b.Label(i, 0)), wide, narrow)
			}
			return nil
		})
		if gotErr == nil {
			gotErr = io.EOF
		}
		if got.String() != want.String() || gotErr.Error() != wantErr.Error() {
			t.Fatalf("seed %d: got %d bytes and %v, want %d and %v", seed, got.Len(), gotErr, want.Len(), wantErr)
		}
		plain.Close()
		batched.Close()
	}
}

func TestSummarizeGroupsInOrderOfAppearance(t *testing.T) {
	var text strings.Builder
	text.WriteString("kind,size,n\n")
	want := map[string]*floats.Stats{}
	for i := range 5000 {
		kind, size, n := []string{"ab", "a"}[i%2], []string{"c", "bc", "d"}[i%3], float64(i)/7
		fmt.Fprintf(&text, "%s,%s,%v\n", kind, size, n)
		if want[kind+"/"+size] == nil {
			want[kind+"/"+size] = new(floats.Stats)
		}
		_ = want[kind+"/"+size].Add(floats.Vector{F64: []float64{n}})
	}
	summarize := func(src io.Reader, maxBytes int) ([]*Group, error) {
		r, _ := NewReader(src, Options{})
		defer r.Close()
		return r.Summarize(t.Context(), SummaryOptions{By: []string{"kind", "size"}, MaxBytes: maxBytes})
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	groups, err := summarize(choppy{strings.NewReader(text.String()), rand.New(rand.NewPCG(1, 2))}, 1<<20)
	var order []string
	for _, group := range groups {
		key := strings.Join(group.Key, "/")
		if order = append(order, key); group.Std.F64[0] != want[key].Std().F64[0] {
			t.Errorf("%s: got %v", key, group.Std)
		}
	}
	if err != nil || strings.Join(order, " ") != "ab/c a/bc ab/d a/c ab/bc a/d" {
		t.Errorf("got %v, %v", order, err)
	}
	_, err = summarize(strings.NewReader(text.String()), 7000)
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || refusal.Code != fault.Limit || refusal.Line != 5 {
		t.Errorf("got %v", err)
	}
	broken := errors.New("broken")
	if _, err = summarize(io.MultiReader(strings.NewReader(text.String()), iotest.ErrReader(broken)),
		1<<20); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

// endless repeats a row, and cancels after some reads.
type endless struct {
	reads  int
	cancel context.CancelFunc
}

func (e *endless) Read(p []byte) (int, error) {
	if e.reads++; e.reads == 10 {
		e.cancel()
	}
	return copy(p, strings.Repeat("1,2\n", len(p)/4)), nil
}

func TestSummarizeEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, _ := NewReader(&endless{cancel: cancel}, Options{Sep: ","})
	defer r.Close()
	if _, err := r.Summarize(ctx, SummaryOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
