package files

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/lines"
	"github.com/sennit/sennit/core/utf"
)

func granted(t *testing.T) Access {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return Access{Read: root.FS(), Write: root}
}

func write(a Access, path, text string, o WriteOptions) error {
	w, err := a.Create(path, o)
	if err != nil {
		return err
	}
	for i := range len(text) {
		_, _ = w.Write([]byte{text[i]}) // Close repeats the error
	}
	return w.Close()
}

func has(err error, code fault.Code) bool {
	e, ok := errors.AsType[*fault.Error](err)
	return ok && e.Code == code
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	a := granted(t)
	for _, path := range []string{"./a", "x.gz", "x.zst", strings.Repeat("n", 255)} {
		err := write(a, path, "é😀\r\n", WriteOptions{Encode: true, Encoding: utf.UTF16})
		data, readErr := a.ReadBytes(path, 1000)
		text, textErr := lines.ReadAll(bytes.NewReader(data), lines.Options{}, 1000)
		if err = errors.Join(err, readErr, textErr); err != nil || string(text) != "é😀\r\n" ||
			(data[0] == 0xff) == (path[0] == 'x') {
			t.Errorf("%s: got %q, %v", path, data, err)
		}
	}
}

func TestLinksAndFailures(t *testing.T) {
	a := granted(t)
	if err := errors.Join(a.Write.Symlink("file", "link"), a.Write.Symlink("../out", "escape")); err != nil {
		t.Skip(err)
	}
	good, bad := write(a, "link", "old", WriteOptions{}), write(a, "link", "new\xff", WriteOptions{Encode: true})
	data, _ := a.ReadBytes("file", 3)
	if left, _ := fs.ReadDir(a.Read, "."); good != nil || !has(bad, fault.Encoding) || string(data) != "old" ||
		len(left) != 3 {
		t.Errorf("got %v, %v, %q, %v", good, bad, data, left)
	}
	for path, access := range map[string]Access{"escape": a, "../out": a, t.TempDir(): a, "file": {}, "-": a} {
		if _, err := access.Open(path); !has(err, fault.Denied) ||
			!has(write(access, path, "", WriteOptions{}), fault.Denied) {
			t.Errorf("%s is not denied", path)
		}
	}
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestTextReadsBackInEveryEncoding(t *testing.T) {
	a, random := granted(t), rand.New(rand.NewPCG(7, 3))
	for _, known := range utf.Descriptions() {
		encoding, err := utf.Lookup(known.Name)
		w, createErr := a.Create("x", WriteOptions{Encode: true, Encoding: encoding})
		check(t, err, createErr)
		want, symbols := []byte("a"), []rune("\r\n\\~¥‾〜～−－¢￠包═▓╝ў\ue000\ue5e5\ufeff\ufffd𠂇")
		for range 4000 {
			r := symbols[random.IntN(len(symbols))]
			if random.IntN(4) > 0 {
				r = random.Int32N(1 << (7 + random.IntN(11)))
			}
			if _, err := utf.Convert(nil, []byte(string(r)), utf.UTF8, encoding); err == nil {
				want = append(want, string(r)...)
			}
		}
		for piece := range slices.Chunk(want, 1+random.IntN(50)) {
			_, err = w.Write(piece)
			check(t, err)
		}
		check(t, w.Close())
		file, err := a.Open("x")
		check(t, err)
		got, err := lines.ReadAll(file, lines.Options{Encoding: encoding}, 0)
		if check(t, err, file.Close()); !bytes.Equal(got, want) {
			t.Errorf("%s: the text does not come back", encoding)
		}
	}
}

func TestAnyTextReadsBack(t *testing.T) {
	a, random := granted(t), rand.New(rand.NewPCG(4, 3))
	pieces := []string{"a", "0.5 ", "é", "語", "😀", "\n", "\r\n", "\x00"}
	for round := range 60 {
		path := []string{"x", "x.gz", "x.zst"}[round%3]
		encoding, err := utf.Lookup([]string{"utf-8", "utf-16", "utf-16be", "utf-32le", "gb18030"}[round%5])
		w, createErr := a.Create(path, WriteOptions{Encode: true, Encoding: encoding, BOM: round%2 == 0})
		check(t, err, createErr)
		var want []byte
		for range random.IntN(1 << random.IntN(17)) {
			want = append(want, pieces[random.IntN(len(pieces))]...)
		}
		for piece := range slices.Chunk(want, 1+random.IntN(len(want)+1)) {
			_, err = w.Write(piece)
			check(t, err)
		}
		check(t, w.Close())
		file, err := a.Open(path)
		check(t, err)
		got, err := lines.ReadAll(file, lines.Options{Encoding: encoding}, 0)
		if check(t, err, file.Close()); !bytes.Equal(got, want) {
			t.Fatalf("%s in %s: got %.40q, want %.40q", path, encoding, got, want)
		}
	}
}
