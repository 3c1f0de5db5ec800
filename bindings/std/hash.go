package std

import (
	"cmp"
	"crypto/hmac"
	"encoding/hex"
	"io"
	"strings"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/internal/chunked"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/digest"
)

var algorithmArg = b.Derive(b.String, digest.Lookup, nil).Arg("algorithm")

func hashModule(g *grants) b.Module {
	return b.NewModule("hash", "Checksums, in hexadecimal. The algorithms are "+strings.Join(digest.Names(), ", ")+".",
		b.Func3("digest", "Gives the checksum of bytes.", digestBytes,
			b.Caller, algorithmArg, b.Bytes.Arg("bytes"), b.String).Example(`"sha256", "abc"`),
		b.Func3("file", "Gives the checksum of a file exactly as it is stored, without holding it in memory.", g.digestFile,
			b.Caller, algorithmArg, pathArg, b.String).Example(`"md5", "notes.txt"`),
		b.Func4("hmac", "Gives the keyed checksum of bytes, as in RFC 2104.", signBytes,
			b.Caller, algorithmArg, b.Bytes.Arg("key"), b.Bytes.Arg("bytes"), b.String).Example(`"sha1", "key", "abc"`),
	)
}

func digestBytes(caller *b.Instance, algorithm digest.Algorithm, data []byte) (string, error) {
	return chunked.Digest(caller, algorithm(), data)
}

func signBytes(caller *b.Instance, algorithm digest.Algorithm, key, data []byte) (string, error) {
	if h := algorithm(); h.Size() > h.BlockSize() {
		return "", fault.New(fault.Argument, "that algorithm only detects accidents, and cannot sign; use sha256")
	}
	return chunked.Digest(caller, hmac.New(algorithm, key), data)
}

func (g *grants) digestFile(caller *b.Instance, algorithm digest.Algorithm, path string) (string, error) {
	file, err := g.open(caller, path)
	if err != nil {
		return "", err
	}
	h := algorithm()
	_, err = io.CopyBuffer(h, file, make([]byte, 256<<10))
	if err != nil && caller.Err() == nil {
		failure := fault.New(fault.IO, "cannot read: %v", err).Because(err)
		failure.Path, err = path, failure
	}
	return hex.EncodeToString(h.Sum(nil)), cmp.Or(err, file.Close())
}
