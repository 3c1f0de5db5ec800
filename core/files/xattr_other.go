//go:build !linux && !darwin

package files

import "os"

func readExtended(*os.File) (map[string][]byte, error) { return nil, nil }
func writeExtended(*os.File, map[string][]byte) error  { return nil }
