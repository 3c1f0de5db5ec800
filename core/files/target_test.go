package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// cloudDrive reports its files as Go does those of a cloud drive on Windows.
type cloudDrive struct{ everywhere }

type irregular struct{ fs.FileInfo }

func (i irregular) Mode() fs.FileMode { return i.FileInfo.Mode() | fs.ModeIrregular }

func (cloudDrive) Stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(name)
	return irregular{info}, err
}

func TestAnIrregularFileIsReplacedWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte("a long old text"), 0o600))
	target, err := Access{}.openTarget(cloudDrive{}, path, WriteOptions{})
	check(t, err)
	_, err = target.file.WriteString("new")
	check(t, err, target.complete())
	if got, _ := os.ReadFile(path); string(got) != "new" {
		t.Errorf("got %q", got)
	}
}

func TestAFileIsReplacedUnderItsReader(t *testing.T) {
	a := granted(t)
	t.Chdir(a.Write.Name())
	for _, access := range []Access{a, {All: true}, {Read: os.DirFS("."), Write: a.Write}} {
		check(t, write(access, "file", "old", WriteOptions{}))
		reader, err := access.Open("file")
		check(t, err, write(access, "file", "new", WriteOptions{}))
		before, err := readAll(reader, "file", 0)
		check(t, err, reader.Close())
		after, err := access.ReadBytes("file", 0)
		left, _ := os.ReadDir(".")
		if check(t, err); string(before) != "old" || string(after) != "new" || len(left) != 1 {
			t.Errorf("got %q, then %q, and left %v", before, after, left)
		}
	}
}

func BenchmarkReadASmallFile(b *testing.B) {
	root, err := os.OpenRoot(b.TempDir())
	if err != nil || root.WriteFile("file", make([]byte, 1000), 0o600) != nil {
		b.Fatal("cannot make the file", err)
	}
	defer func() { _ = root.Close() }()
	for b.Loop() {
		if _, err := (Access{Read: root.FS()}).ReadBytes("file", 0); err != nil {
			b.Fatal(err)
		}
	}
}
