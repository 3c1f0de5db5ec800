package files

import (
	"encoding/binary"
	"fmt"
	"os"
	"syscall"
	"testing"
)

// acl gives the owner rw, the group r, and one other user rw, in the kernel's format.
func acl(user uint32) []byte {
	data := binary.LittleEndian.AppendUint32(nil, 2)
	const nobody = ^uint32(0)
	for _, entry := range [][3]uint32{{1, 6, nobody}, {2, 6, user}, {4, 4, nobody}, {16, 6, nobody}, {32, 0, nobody}} {
		data = binary.LittleEndian.AppendUint32(data, entry[0]|entry[1]<<16)
		data = binary.LittleEndian.AppendUint32(data, entry[2])
	}
	return data
}

func attached(t *testing.T, path string) string {
	var stat syscall.Stat_t
	check(t, syscall.Stat(path, &stat))
	all := fmt.Sprintf("%o %d:%d", stat.Mode, stat.Uid, stat.Gid)
	for _, name := range []string{"user.note", "user.empty", "system.posix_acl_access"} {
		value := make([]byte, 100)
		size, _ := syscall.Getxattr(path, name, value)
		all += fmt.Sprintf(" %s=%d:%x", name, size, value[:max(size, 0)])
	}
	return all
}

func TestReplacingKeepsWhatWasAttached(t *testing.T) {
	a := granted(t)
	t.Chdir(a.Write.Name())
	check(t, os.WriteFile("plain", nil, 0o640), os.WriteFile("rich", nil, 0o640))
	extended := map[string][]byte{"user.note": {0, 1}, "user.empty": {}, "system.posix_acl_access": acl(7)}
	for name, value := range extended {
		if err := syscall.Setxattr("rich", name, value, 0); err != nil {
			t.Skipf("this system lacks a file system that holds %s: %v", name, err)
		}
	}
	if os.Getuid() == 0 {
		check(t, os.Chown("rich", 12, 34), syscall.Chmod("rich", 0o6770))
	}
	check(t, syscall.Setxattr(".", "system.posix_acl_default", acl(8), 0))
	for _, access := range []Access{a, {All: true}} {
		for _, path := range []string{"plain", "rich"} {
			want := attached(t, path)
			check(t, write(access, path, "new", WriteOptions{}))
			if got := attached(t, path); got != want {
				t.Errorf("%s:\n got %s\nwant %s", path, got, want)
			}
		}
	}
}

func TestEveryNameOfADescriptorSharesItsOffset(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	check(t, err)
	fd, want := fmt.Sprint(log.Fd()), ""
	check(t, os.Symlink("/dev/fd/"+fd, "link"), os.Symlink("link", "chain"), os.Symlink("/dev/fd", "folder"))
	for _, path := range []string{
		"/dev/fd/" + fd, "/proc/self/fd/" + fd, "/proc/thread-self/fd/" + fd, "/dev/./fd//" + fd,
		fmt.Sprintf("/proc/%d/fd/%s", os.Getpid(), fd), "link", "chain", "folder/" + fd,
	} {
		check(t, write(Access{All: true}, path, path, WriteOptions{}))
		_, err := log.WriteString(" and then ")
		check(t, err)
		want += path + " and then "
	}
	got, err := os.ReadFile("log")
	if check(t, err, log.Close()); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
