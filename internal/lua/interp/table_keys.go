package interp

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"math/rand/v2"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// hash is the hash of a key, with the kind of the key in its low bits. An entry can so keep its key in one pointer.
type hash uintptr

const (
	stringKey hash = iota
	numberKey
	// foreignKey is a channel, or a type of a module's own.
	foreignKey
	// The kinds from here on are equal only by address.
	booleanKey
	objectKey
	kindBits = 4
	// noKey is a kind that no key has.
	noKey hash = 1<<kindBits - 1
)

// objectTags lists the types that Lua collects, and then the tags of weak references to each.
var objectTags = [...]uintptr{
	tableTag, functionTag, userdataTag, threadTag, weakTag, weakTag + 1, weakTag + 2, weakTag + 3,
}

func (h hash) kind() hash  { return h & (1<<kindBits - 1) }
func (h hash) bit() uint32 { return 1 << (h >> kindBits & 31) }

// The seeds are random, so that no input can be made to collide.
var (
	longSeed              = maphash.MakeSeed()
	firstSeed, secondSeed = rand.Uint64(), rand.Uint64()
)

// mix is the folded multiplication of wyhash: https://github.com/wangyi-fudan/wyhash
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^firstSeed, b^secondSeed)
	high, low = bits.Mul64(low^secondSeed, high^firstSeed)
	return high ^ low
}

// hashString reads a short string itself, which takes half as long as a call of package maphash.
func hashString(text string) hash {
	var a, b uint64
	switch data, n := Bytes(text), len(text); {
	case n > 16:
		return hash(maphash.String(longSeed, text)) << kindBits
	case n >= 8:
		a, b = binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[n-8:])
	case n >= 4:
		a, b = uint64(binary.LittleEndian.Uint32(data)), uint64(binary.LittleEndian.Uint32(data[n-4:]))
	case n > 0:
		a = uint64(data[0]) | uint64(data[n/2])<<8 | uint64(data[n-1])<<16
	}
	return hash(mix(a, b)+uint64(len(text))) << kindBits
}

func hashOf(key value) hash {
	switch {
	case key.isNumber():
		return hash(mix(math.Float64bits(key.number()+0), 0))<<kindBits | numberKey // adding zero turns -0 into 0
	case key.tag == stringTag:
		return hashString(key.text())
	}
	address := hash(mix(uint64(uintptr(key.pointer)), 0)) << kindBits
	for i := range objectTags {
		if key.tag == objectTags[i] {
			return address | (objectKey + hash(i))
		}
	}
	if key.tag == trueValue.tag {
		return address | booleanKey
	}
	return hash(maphash.Comparable(longSeed, key.asInterface()))<<kindBits | foreignKey
}

// name is a constant string with its hash, as an entry has it.
type name struct {
	hash hash
	key  unsafe.Pointer
}

func newName(text string) name { return name{hashString(text), interned(text).pointer} }

func (n name) value() value { return value{stringTag, n.key} }

// packKey returns the pointer under which an entry keeps a key.
func packKey(key value, h hash) unsafe.Pointer {
	switch h.kind() {
	case numberKey:
		return unsafe.Pointer(new(key.number()))
	case foreignKey:
		return unsafe.Pointer(new(key.asInterface()))
	}
	return key.pointer
}

// unpackKey returns the key of an entry that has not been deleted.
func (e *entry) unpackKey() value {
	switch kind := e.hash.kind(); kind {
	case stringKey:
		return value{stringTag, e.key}
	case numberKey:
		return number(*(*float64)(e.key))
	case foreignKey:
		return words(*(*lua.LValue)(e.key))
	case booleanKey:
		return value{trueValue.tag, e.key}
	default:
		return value{objectTags[kind-objectKey], e.key}
	}
}

// holds reports whether an entry, whose hash is that of key, has that key.
func (e *entry) holds(key value) bool {
	switch {
	case e.key == nil:
		return false
	case e.key == key.pointer:
		return true
	case e.hash.kind() == stringKey:
		return *(*string)(e.key) == key.text()
	case e.hash.kind() == numberKey:
		return *(*float64)(e.key) == key.number()
	}
	return e.hash.kind() == foreignKey && *(*lua.LValue)(e.key) == key.asInterface()
}
