//go:build unix

package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"
)

func expectNames(t *testing.T, dir string, want ...string) {
	t.Helper()
	if got, err := (Access{All: true}).List(dir); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s holds %q, %v; want %q", dir, got, err, want)
	}
}

func TestRenameAcrossDevices(t *testing.T) {
	all, near := Access{All: true}, t.TempDir()
	far, err := os.MkdirTemp("/dev/shm", "sennit-test")
	if err != nil {
		t.Skip("this system lacks a second device:", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(far) })
	then := time.Unix(1e9, 0)
	err = errors.Join(os.Mkdir(near+"/d", 0o750), os.WriteFile(near+"/d/a", []byte("a"), 0o600),
		os.Chmod(near+"/d/a", 0o767),
		os.Chtimes(near+"/d/a", then, then), os.Symlink("a", near+"/d/link"), syscall.Mkfifo(near+"/d/pipe", 0o600))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Link(near+"/d/a", far+"/a"); !isAcrossDevices(err) {
		t.Skip("this system lacks a second device")
	}

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, want := range map[context.Context]error{t.Context(): syscall.EINVAL, ended: context.Canceled} {
		if err := all.Rename(ctx, near+"/d", far+"/d", false); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		expectNames(t, near+"/d", "a", "link", "pipe")
		expectNames(t, far)
	}

	if err := errors.Join(os.Remove(near+"/d/pipe"), all.Rename(t.Context(), near+"/d", far+"/d", false)); err != nil {
		t.Fatal(err)
	}
	expectNames(t, near)
	expectNames(t, far+"/d", "a", "link")
	if info, err := os.Stat(far + "/d/link"); err != nil || info.Mode() != 0o767 || !info.ModTime().Equal(then) {
		t.Errorf("the moved file is %v, %v", info, err)
	}
}

func TestRenameAgreesWithThePortableVersion(t *testing.T) {
	for _, move := range []func(folder, string, string, bool) error{rename, renamePortably} {
		t.Chdir(t.TempDir())
		err := errors.Join(os.WriteFile("a", nil, 0o600), os.WriteFile("b", nil, 0o600),
			os.Mkdir("d", 0o700), os.Mkdir("e", 0o700))
		if err != nil {
			t.Fatal(err)
		}
		for _, pair := range [][2]string{{"a", "b"}, {"d", "e"}} {
			if err := move(everywhere{}, pair[0], pair[1], false); !errors.Is(err, syscall.EEXIST) {
				t.Errorf("%v: %v", pair, err)
			}
			if err := move(everywhere{}, pair[0], pair[1], true); err != nil {
				t.Error(err)
			}
		}
		if err := move(everywhere{}, "b", "c", false); err != nil {
			t.Error(err)
		}
		expectNames(t, ".", "c", "e")
	}
}

func TestExclusiveWriteYieldsToALaterFile(t *testing.T) {
	t.Chdir(t.TempDir())
	writer, err := Access{All: true}.Create("a", WriteOptions{Exclusive: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("a", []byte("theirs"), 0o600); err != nil {
		t.Fatal(err)
	}
	err = writer.Close()
	if content, _ := os.ReadFile("a"); !errors.Is(err, fs.ErrExist) || string(content) != "theirs" {
		t.Errorf("got %v, and the file holds %q", err, content)
	}
	expectNames(t, ".", "a")
}
