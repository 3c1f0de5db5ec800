package rows

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

func useCores(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

type readFunc func([]byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// longRows is enough for several batches.
const longRows = 12000

func longTable(rows int) string {
	var b strings.Builder
	for i := range rows {
		fmt.Fprintf(&b, "é%d,%d.25,-0.%d,%de-3\n", i, i, i*7919, i)
	}
	return b.String()
}

func TestAheadAgreesWithOneCore(t *testing.T) {
	table := longTable(longRows)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, table)
	_ = w.Close()
	wide, _ := utf.Convert(nil, []byte("\ufeff"+table+"é,1,x,3\n"), utf.UTF8, utf.UTF16LE)
	for name, c := range map[string]struct {
		data    string
		options Options
		fails   bool
	}{
		"whole":      {data: table},
		"narrow":     {data: table, options: Options{Bits: 32, Ragged: true}},
		"shard":      {data: table, options: Options{Lines: lines.Options{Range: &lines.Range{Start: 999, Stop: -1}}}},
		"odd rows":   {data: table + "\n# note\n\"a\nb\",1,NA,\n" + table},
		"huge row":   {data: table + strings.Repeat("a", 4<<20) + ",1,2,3\n" + table},
		"gzip":       {data: packed.String()},
		"cut gzip":   {data: packed.String()[:packed.Len()-99], fails: true},
		"bad number": {data: table + "é,1,x,3\n" + table, fails: true},
		"bad byte":   {data: table + "a\xff,1,2,3\n", fails: true},
		"UTF-16":     {data: string(wide), fails: true},
		"miscounted": {data: fmt.Sprintln(longRows-1, 3) + strings.ReplaceAll(table, ",", " "), fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			useCores(t, 1)
			want, wantErr := readAll(c.data, c.options)
			if len(want) < longRows/2 || (wantErr != nil) != c.fails {
				t.Fatalf("%d rows, then %v", len(want), wantErr)
			}
			runtime.GOMAXPROCS(4)
			got, err := readAll(c.data, c.options)
			if fmt.Sprint(got) != fmt.Sprint(want) || !reflect.DeepEqual(err, wantErr) {
				t.Errorf("got %d rows and %v, want %d and %v", len(got), err, len(want), wantErr)
			}
		})
	}
}

func skipRows(t *testing.T, r *Reader, n int) {
	t.Helper()
	for i := range n {
		if _, err := r.Next(); err != nil {
			t.Fatalf("row %d: %v", i, err)
		}
	}
}

// In a bubble, waiting for ever and leaving a goroutine behind both fail the test.
func TestAheadOfASlowPipe(t *testing.T) {
	useCores(t, 2)
	synctest.Test(t, func(t *testing.T) {
		src, producer := io.Pipe()
		var reads atomic.Int64
		r, _ := NewReader(readFunc(func(p []byte) (int, error) { reads.Add(1); return src.Read(p) }), Options{})
		for _, n := range []int{longRows, 1, 1, 3} {
			go func() { _, _ = io.WriteString(producer, longTable(n)) }()
			skipRows(t, r, n)
		}
		synctest.Wait()
		r.Close()
		r.Close()
		before := reads.Load()
		_, _ = io.WriteString(producer, "half a li") // only a blocked read takes this
		synctest.Wait()
		if _, err := r.Next(); !errors.Is(err, io.EOF) || reads.Load() != before {
			t.Errorf("after Close: %v and %d more reads", err, reads.Load()-before)
		}
	})
}

func TestAheadIsBounded(t *testing.T) {
	useCores(t, 2)
	table := longTable(10 * longRows)
	synctest.Test(t, func(t *testing.T) {
		src := strings.NewReader(table)
		r, _ := NewReader(src, Options{})
		skipRows(t, r, 1)
		if synctest.Wait(); len(table)-src.Len() > 64<<10 {
			t.Errorf("one row took %d bytes", len(table)-src.Len())
		}
		skipRows(t, r, longRows)
		synctest.Wait()
		if read := len(table) - src.Len(); read < len(longTable(longRows))+128<<10 || read > len(table)/4 {
			t.Errorf("read %d of %d bytes", read, len(table))
		}
	}) // dropped without Close
}

func TestCloseLeavesTheSourceAlone(t *testing.T) {
	useCores(t, 2)
	table := longTable(longRows)
	for i := range 20 {
		src := strings.NewReader(table)
		r, _ := NewReader(src, Options{})
		skipRows(t, r, 2000+i*97)
		r.Close()
		src.Reset("x") // the race detector sees any later read
		if runtime.Gosched(); src.Len() != 1 {
			t.Fatal("the source was read after Close")
		}
	}
}

func TestSourceFailsAhead(t *testing.T) {
	useCores(t, 2)
	broken := errors.New("broken")
	for name, tail := range map[string]io.Reader{
		"error": iotest.ErrReader(broken),
		"panic": readFunc(func([]byte) (int, error) { panic(broken) }),
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := NewReader(io.MultiReader(strings.NewReader(longTable(longRows)), tail), Options{})
			defer r.Close()
			skipRows(t, r, longRows)
			var err error
			defer func() {
				if p := recover(); name == "panic" && p != broken || name == "error" && !errors.Is(err, broken) {
					t.Errorf("got the error %v and the panic %v", err, p)
				}
			}()
			_, err = r.Next()
		})
	}
}

func TestRowsDoNotShareRoom(t *testing.T) {
	rows, _ := readAll(longTable(3), Options{})
	want := fmt.Sprint(rows[1])
	_, _ = append(rows[0].Values.F64, 9), append(rows[0].Labels, "x")
	if got := fmt.Sprint(rows[1]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkNarrow(b *testing.B) {
	table := longTable(200000)
	b.SetBytes(int64(len(table)))
	b.ReportAllocs()
	for b.Loop() {
		r, err := NewReader(strings.NewReader(table), Options{})
		for err == nil {
			_, err = r.Next()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}
