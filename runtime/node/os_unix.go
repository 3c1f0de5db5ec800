//go:build unix

package node

import "golang.org/x/sys/unix"

func init() {
	for name, field := range map[string]func(*unix.Utsname) []byte{
		"release": func(u *unix.Utsname) []byte { return u.Release[:] },
		"version": func(u *unix.Utsname) []byte { return u.Version[:] },
		"machine": func(u *unix.Utsname) []byte { return u.Machine[:] },
	} {
		osFacts[name] = func() (any, error) {
			var names unix.Utsname
			err := unix.Uname(&names)
			return unix.ByteSliceToString(field(&names)), err
		}
	}
}
