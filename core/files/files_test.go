package files

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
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
		if err = errors.Join(err, readErr, textErr); err != nil || string(text) != "é😀\r\n" || (data[0] == 0xff) == (path[0] == 'x') {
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
	if left, _ := fs.ReadDir(a.Read, "."); good != nil || !has(bad, fault.Encoding) || string(data) != "old" || len(left) != 3 {
		t.Errorf("got %v, %v, %q, %v", good, bad, data, left)
	}
	for path, access := range map[string]Access{"escape": a, "../out": a, t.TempDir(): a, "file": {}, "-": a} {
		if _, err := access.Open(path); !has(err, fault.Denied) || !has(write(access, path, "", WriteOptions{}), fault.Denied) {
			t.Errorf("%s is not denied", path)
		}
	}
}
