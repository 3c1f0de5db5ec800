//go:build linux || darwin

package files

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/pkg/xattr"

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
	names, err := xattr.FList(file)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	} else if err != nil {
		return nil, errors.Unwrap(err) // the error number, without the name of the call
	}
	extended := map[string][]byte{}
	for _, name := range names {
		if slices.Contains(boundToContent, name) {
			continue
		}
		if value, err := xattr.FGet(file, name); err == nil {
			extended[name] = value
		} else if !isSystemLabel(name) {
			return nil, cannotKeep(name, err)
		}
	}
	return extended, nil
}

func writeExtended(file *os.File, extended map[string][]byte) error {
	// A new file inherits its folder's default ACL, which the old one may never have had.
	if _, err := xattr.FGet(file, accessACL); err == nil {
		if err := xattr.FRemove(file, accessACL); err != nil {
			return cannotKeep(accessACL, err)
		}
	}
	// This order sets "user." before "system.", as an ACL may take away the right to set the others.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(extended))) {
		if err := xattr.FSet(file, name, extended[name]); err != nil && !isSystemLabel(name) {
			return cannotKeep(name, err)
		}
	}
	return nil
}

// cannotKeep unwraps an error of package xattr, whose text would name the temporary file.
func cannotKeep(name string, err error) error {
	return fmt.Errorf("the attribute %s cannot be kept (%w); remove it from the file, or choose another name",
		fault.Quote(name), errors.Unwrap(err))
}
