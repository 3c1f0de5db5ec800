package node

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/subtle"
	"hash"
	"slices"

	"github.com/dop251/goja"

	"github.com/sennit/sennit/internal/sys/digest"
)

func init() {
	natives["crypto"] = cryptoNatives
	globals["crypto"] = exportOf("crypto", "webcrypto")
}

func cryptoNatives(l *library) goja.Value {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"hashNames": func(c nativeCall) any { return l.array(slices.DeleteFunc(digest.Names(), isChecksum)) },
		"startHash": startHash,
		"fillRandom": func(c nativeCall) any {
			_, _ = rand.Read(c.memory(0)) // it never fails
			return goja.Undefined()
		},
		"equal": func(c nativeCall) any { return subtle.ConstantTimeCompare(c.memory(0), c.memory(1)) == 1 },
	})
}

// isChecksum reports whether a name is an algorithm that package digest has, but that Node's crypto refuses.
func isChecksum(name string) bool { return name == "crc32" }

// startHash takes an algorithm in lower case and, for an HMAC, a key. It returns null for an unknown algorithm.
func startHash(c nativeCall) any {
	algorithm, err := digest.Lookup(c.text(0))
	if err != nil || isChecksum(c.text(0)) {
		return goja.Null()
	}
	if goja.IsUndefined(c.Argument(1)) {
		return c.hashState(algorithm())
	}
	return c.hashState(hmac.New(algorithm, c.memory(1)))
}

func (l *library) hashState(state hash.Hash) *goja.Object {
	return l.nativeFunctions(map[string]func(nativeCall) any{
		"addBytes": func(c nativeCall) any {
			_, _ = state.Write(c.memory(0))
			return goja.Undefined()
		},
		"addText": func(c nativeCall) any {
			_, _ = state.Write(c.encoded(0))
			return goja.Undefined()
		},
		"size": func(nativeCall) any { return state.Size() },
		"sum":  func(nativeCall) any { return l.VM.NewArrayBuffer(state.Sum(nil)) },
		"copy": func(nativeCall) any {
			clone, err := state.(hash.Cloner).Clone() // every hash of the standard library is a Cloner
			if err != nil {
				l.Binding.Throw(err)
			}
			return l.hashState(clone)
		},
	})
}
