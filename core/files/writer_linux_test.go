package files

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/sennit/sennit/core/fault"
)

var all = Access{All: true}

func withOldFile(t *testing.T, mode fs.FileMode) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("file", []byte("old"), mode), os.Chmod("file", mode))
}

func wantOnlyOldFile(t *testing.T) {
	t.Helper()
	data, _ := os.ReadFile("file")
	if left, _ := os.ReadDir("."); string(data) != "old" || len(left) != 1 {
		t.Errorf("got %.20q among %v", data, left)
	}
}

func TestPermissionsAndLinksAreKept(t *testing.T) {
	withOldFile(t, 0o751)
	check(t, os.Symlink("file", "link"), write(all, "link", "new", WriteOptions{}))
	data, _ := os.ReadFile("file")
	link, _ := os.Readlink("link")
	if info, err := os.Stat("file"); err != nil || info.Mode() != 0o751 || string(data) != "new" || link != "file" {
		t.Errorf("got %v, %q, %q, %v", info, data, link, err)
	}
}

func TestAReadOnlyFileIsRefused(t *testing.T) {
	withOldFile(t, 0o444)
	if err := write(all, "file", "new", WriteOptions{}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	wantOnlyOldFile(t)
}

func TestAFullDiskLeavesTheOldFile(t *testing.T) {
	withOldFile(t, 0o644)
	var usual syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	// The limit binds the whole process, so it must leave room for the log that `go test` keeps.
	const room = 16 << 20
	for _, size := range []int{room + 1000, room + 3*writeBlock} {
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: usual.Max}))
		err := write(all, "file", strings.Repeat("x", size), WriteOptions{})
		check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))
		if !has(err, fault.IO) || !errors.Is(err, syscall.EFBIG) {
			t.Errorf("got %v", err)
		}
		wantOnlyOldFile(t)
	}
}

func TestAKillLeavesTheOldFile(t *testing.T) {
	if os.Getenv("SENNIT_TEST_WRITER") != "" {
		w, err := all.Create("file", WriteOptions{})
		check(t, err)
		_, err = w.Write(make([]byte, 3*writeBlock))
		check(t, err)
		fmt.Println("written")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	self, err := os.Executable()
	withOldFile(t, 0o644)
	child := exec.Command(self, "-test.run=^TestAKillLeavesTheOldFile$")
	child.Env = append(os.Environ(), "SENNIT_TEST_WRITER=1")
	_, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	check(t, err, inErr, outErr, child.Start())
	said, _ := bufio.NewReader(out).ReadString('\n')
	check(t, child.Process.Kill())
	if child.Wait() == nil || said != "written\n" {
		t.Errorf("the child said %q", said)
	}
	if data, _ := os.ReadFile("file"); string(data) != "old" {
		t.Errorf("got %.20q", data)
	}
}

func TestPipesAndDevicesAreWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	w, createErr := all.Create("pipe", WriteOptions{})
	check(t, err, createErr)
	got := make([]byte, 3)
	_, err = w.Write([]byte("now"))
	_, readErr := io.ReadFull(reader, got)
	check(t, err, readErr, reader.Close())
	if _, err = w.Write([]byte("more")); string(got) != "now" || !errors.Is(err, syscall.EPIPE) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := write(all, "/dev/full", "x", WriteOptions{}); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
}
