//go:build !linux && !darwin && !windows

package files

import "io/fs"

func addSystemFields(*Info, fs.FileInfo) {}
