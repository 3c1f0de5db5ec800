// Package digest finds a hash algorithm by name, so that the hash module and Node's crypto know the same ones.
package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
)

// Algorithm makes a new hash.
type Algorithm = func() hash.Hash

var algorithms = map[string]Algorithm{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
	"sha384": sha512.New384, "sha512": sha512.New, "sha512-224": sha512.New512_224, "sha512-256": sha512.New512_256,
	"sha3-224": func() hash.Hash { return sha3.New224() }, "sha3-256": func() hash.Hash { return sha3.New256() },
	"sha3-384": func() hash.Hash { return sha3.New384() }, "sha3-512": func() hash.Hash { return sha3.New512() },
	"crc32": func() hash.Hash { return crc32.NewIEEE() },
}

// Names lists the algorithms.
func Names() []string { return slices.Sorted(maps.Keys(algorithms)) }

// Lookup takes a name in any case, and "sha-256" as well as "sha256".
func Lookup(name string) (Algorithm, error) {
	if algorithm := algorithms[strings.Replace(strings.ToLower(name), "sha-", "sha", 1)]; algorithm != nil {
		return algorithm, nil
	}
	return nil, fault.New(fault.Argument, "unknown algorithm %s; use one of: %s", fault.Quote(name),
		strings.Join(Names(), ", "))
}
