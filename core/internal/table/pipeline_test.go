package table

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/internal/linereader"
)

// continued is a format whose row is a line, together with the next for as long as it ends in a backslash.
type continued struct{}

func (continued) Infer([]Line, bool) (Result, error) { return Result{FirstRow: 1, HasRows: true}, nil }
func (continued) Adopt(*Result, []Line) error        { return nil }
func (continued) Expects([]byte) bool                { return true }

func (continued) Parse(c *Cursor, into *[]string) error {
	for *into = (*into)[:0]; c.Next(); {
		row := string(c.Line().Text)
		for strings.HasSuffix(row, `\`) {
			line, err := c.More()
			if err != nil {
				return err
			}
			row += line.Break + string(line.Text)
		}
		*into = append(*into, row)
	}
	return nil
}

// watched gives reads of random sizes, and notes whether any was made off the goroutine of readContinued.
type watched struct {
	*strings.Reader
	random    *rand.Rand
	readAhead bool
}

func (w *watched) Read(p []byte) (int, error) {
	// The count of goroutines would not do, since it is inexact while the collector frees their stacks.
	w.readAhead = w.readAhead || !bytes.Contains(debug.Stack(), []byte("readContinued"))
	return w.Reader.Read(p[:1+w.random.IntN(min(len(p), 300))])
}

func readContinued(t *testing.T, src io.Reader, o linereader.Options) (rows []string) {
	p, _ := NewPipeline(src, o, nil, continued{})
	defer p.Close()
	for {
		batch, err := p.Next()
		if errors.Is(err, io.EOF) {
			return rows
		} else if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, *batch...)
	}
}

func TestRowsOfSeveralLinesKeepTheirLineEnds(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		runtime.GOMAXPROCS(1 + random.IntN(4))
		ends, o := []string{"\n", "\n", "\r\n", "\r"}[:1+seed%4], linereader.Options{}
		if seed%4 == 1 {
			ends, o.Delimiter = []string{"<>"}, "<>"
		}
		var want []string
		var text strings.Builder
		for range 4000 {
			row := strings.Repeat("a", 1+random.IntN(9))
			for random.IntN(3) == 0 {
				row += `\` + ends[random.IntN(len(ends))] + "b"
			}
			want = append(want, row)
			text.WriteString(row + ends[random.IntN(len(ends))])
		}
		got := readContinued(t, &watched{Reader: strings.NewReader(text.String()), random: random}, o)
		if !slices.Equal(got, want) {
			t.Errorf("seed %d: the %d rows differ from the %d that were written", seed, len(got), len(want))
		}
	}
}

func TestOnlyLongInputStartsGoroutines(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, count := range []int{2 * HeadLines, 20 * HeadLines} {
		src := &watched{Reader: strings.NewReader(strings.Repeat("a row\n", count)), random: rand.New(rand.NewPCG(1, 1))}
		rows := readContinued(t, src, linereader.Options{})
		if len(rows) != count || src.readAhead != (count > 2*HeadLines) {
			t.Errorf("%d of %d rows, and reading ahead is %t", len(rows), count, src.readAhead)
		}
	}
}
