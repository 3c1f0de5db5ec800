//go:build !linux

package files

import "os"

// Here the time of birth, if the system keeps one, comes with the other fields.

func addBirthOfFile(*Info, *os.File) {}

func (Access) addBirthAt(*Info, string) {}
