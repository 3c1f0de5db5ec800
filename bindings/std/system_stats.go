package std

import (
	"sync"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/floats"
)

// exactStatType is all that Node's Stats holds. A number that a double cannot hold is a BigInt.
var exactStatType = sync.OnceValue(func() b.Type[files.Info] {
	type info = files.Info
	unsigned := b.Derive(b.Int64, nil, func(number uint64) int64 { return int64(number) })
	id := plainNumber[uint32]()
	return b.Record("Stats",
		b.NewField("type", "", b.Derive(b.String, nil, typeOf), fileMode),
		b.NewField("mode", "", b.Derive(b.Int, nil, permissionBits), fileMode),
		b.NewField("size", "", b.Int64, func(i *info) *int64 { return &i.Size }),
		b.NewField("device", "", unsigned, func(i *info) *uint64 { return &i.Device }),
		b.NewField("inode", "", unsigned, func(i *info) *uint64 { return &i.Inode }),
		b.NewField("links", "", plainNumber[uint64](), func(i *info) *uint64 { return &i.Links }),
		b.NewField("represents", "", plainNumber[uint64](), func(i *info) *uint64 { return &i.Represents }),
		b.NewField("user", "", id, func(i *info) *uint32 { return &i.User }),
		b.NewField("group", "", id, func(i *info) *uint32 { return &i.Group }),
		b.NewField("blocks", "", plainNumber[int64](), func(i *info) *int64 { return &i.Blocks }),
		b.NewField("block_size", "", plainNumber[int64](), func(i *info) *int64 { return &i.BlockSize }),
		b.NewField("times", "", b.Derive(b.Vector, nil, exactTimes), func(i *info) *info { return i }))
})

// exactTimes gives the seconds and the nanoseconds of each time, in one vector because that is quickest to make.
func exactTimes(info files.Info) floats.Vector {
	parts := make([]float64, 8)
	for i, t := range []time.Time{info.Accessed, info.Modified, info.Changed, info.Born} {
		if !t.IsZero() { // as in an embedded file system
			parts[2*i], parts[2*i+1] = float64(t.Unix()), float64(t.Nanosecond())
		}
	}
	return floats.Vector{F64: parts}
}
