// Package bridge holds two types that show through wirebind.Message. A type's
// package path is part of its identity, so they stay where they were released.
package bridge

// Kind is the kind of a value in a message.
type Kind uint8

// Name is a declared name in both spellings.
type Name struct{ Snake, Camel string }
