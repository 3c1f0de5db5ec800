//go:build !unix

package files

import (
	"io/fs"
	"os"
)

func keepOwner(_ *os.File, old fs.FileInfo) fs.FileMode { return old.Mode() }
