package interp

import "unsafe"

// The functions here refer to the memory of strings. They rely only on Go, and not on the engine's private fields.

// Bytes returns the bytes of a string without copying them. They must not be changed.
func Bytes(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }

// StringIdentity tells apart equal strings that were made separately. Two identities are equal only if their strings
// are the same bytes in memory.
type StringIdentity struct {
	start  *byte
	length int
}

// IdentityOf returns the identity of a string, which keeps the string alive.
func IdentityOf(text string) StringIdentity {
	return StringIdentity{unsafe.StringData(text), len(text)}
}
