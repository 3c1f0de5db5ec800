//go:build !unix

package files

import "os"

func descriptorAt(string) (fd int, own, ok bool) { return 0, false, false }
func duplicate(int, string) *os.File             { return nil }
