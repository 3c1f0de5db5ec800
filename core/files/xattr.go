//go:build linux || darwin

package files

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/sennit/sennit/core/fault"
)

// accessACL is the extended attribute in which Linux keeps a file's ACL.
const accessACL = "system.posix_acl_access"

// boundToContent lists the attributes that certify the old content, and so are not copied. Writing in place would not
// keep them either.
var boundToContent = []string{"security.capability", "security.ima", "security.evm", "com.apple.decmpfs"}

// isSystemLabel tells whether the system sets the attribute by its own policy, and may refuse it to others.
func isSystemLabel(name string) bool {
	return strings.HasPrefix(name, "security.") || strings.HasPrefix(name, "com.apple.")
}

func readExtended(file *os.File) (map[string][]byte, error) {
	fd := int(file.Fd())
	names, err := readSized(func(into []byte) (int, error) { return unix.Flistxattr(fd, into) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	extended := map[string][]byte{}
	for name := range strings.SplitSeq(string(names), "\x00") {
		if name == "" || slices.Contains(boundToContent, name) {
			continue
		}
		value, err := readSized(func(into []byte) (int, error) { return unix.Fgetxattr(fd, name, into) })
		if err == nil {
			extended[name] = value
		} else if !isSystemLabel(name) {
			return nil, cannotKeep(name, err)
		}
	}
	return extended, nil
}

// readSized asks for the size and then for the bytes, and again if they have grown in between.
func readSized(read func(into []byte) (int, error)) ([]byte, error) {
	for {
		size, err := read(nil)
		if err != nil || size == 0 {
			return nil, err
		}
		data := make([]byte, size)
		size, err = read(data)
		if err == nil {
			return data[:size], nil
		} else if !errors.Is(err, unix.ERANGE) {
			return nil, err
		}
	}
}

func writeExtended(file *os.File, extended map[string][]byte) error {
	fd := int(file.Fd())
	// A new file inherits its folder's default ACL, which the old one may never have had.
	if _, err := unix.Fgetxattr(fd, accessACL, nil); err == nil {
		if err := unix.Fremovexattr(fd, accessACL); err != nil {
			return cannotKeep(accessACL, err)
		}
	}
	// This order sets "user." before "system.", as an ACL may take away the right to set the others.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(extended))) {
		if err := unix.Fsetxattr(fd, name, extended[name], 0); err != nil && !isSystemLabel(name) {
			return cannotKeep(name, err)
		}
	}
	return nil
}

func cannotKeep(name string, cause error) error {
	return fmt.Errorf("the attribute %s cannot be kept (%w); remove it from the file, or choose another name",
		fault.Quote(name), cause)
}
