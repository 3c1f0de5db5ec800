package std

import (
	"io/fs"
	"math"
	"strconv"
	"time"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
)

func kindOf(mode fs.FileMode) string {
	if name := typeOf(mode); name == "file" || name == "folder" || name == "link" {
		return name
	}
	return "other"
}

func typeOf(mode fs.FileMode) string {
	switch {
	case mode.IsRegular():
		return "file"
	case mode.IsDir():
		return "folder"
	case mode&fs.ModeSymlink != 0:
		return "link"
	case mode&fs.ModeNamedPipe != 0:
		return "pipe"
	case mode&fs.ModeSocket != 0:
		return "socket"
	case mode&fs.ModeCharDevice != 0:
		return "character"
	case mode&fs.ModeDevice != 0:
		return "block"
	}
	return "other"
}

// specialBits pairs the bits above the permissions, as chmod numbers them, with Go's.
var specialBits = map[int]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky}

func permissionBits(mode fs.FileMode) int {
	bits := int(mode.Perm())
	for bit, flag := range specialBits {
		if mode&flag != 0 {
			bits |= bit
		}
	}
	return bits
}

// parseMode takes octal digits too, since Lua has no octal numbers.
func parseMode(given b.Either[int, string]) (fs.FileMode, error) {
	bits := given.First
	if given.IsSecond {
		parsed, err := strconv.ParseUint(given.Second, 8, 12)
		if err != nil {
			return 0, fault.New(fault.Argument, `%s is no mode; give octal digits such as "755"`, fault.Quote(given.Second))
		}
		bits = int(parsed)
	}
	mode := fs.FileMode(bits).Perm()
	for bit, flag := range specialBits {
		if bits&bit != 0 {
			mode |= flag
		}
	}
	return mode, nil
}

func secondsOf(t time.Time) float64 {
	if t.IsZero() { // as in an embedded file system
		return 0
	}
	return float64(t.Unix()) + float64(t.Nanosecond())/1e9
}

// parseTime rounds to microseconds, since the digits after those are a double's noise.
func parseTime(seconds float64) (time.Time, error) {
	const furthest = math.MaxInt64 / int64(time.Second)
	if math.IsNaN(seconds) || math.Abs(seconds) > float64(furthest) {
		return time.Time{}, fault.New(fault.Argument,
			"give seconds since 1970, not milliseconds, for a year from 1678 to 2261")
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6))), nil
}

func plainNumber[T int64 | uint64 | uint32]() b.Type[T] {
	return b.Derive(b.Float, nil, func(number T) float64 { return float64(number) })
}

func fileMode(info *files.Info) *fs.FileMode { return &info.Mode }

var (
	modeType = b.Derive(b.OneOf(b.IntBetween(0, 0o7777), b.String), parseMode, nil)
	timeType = b.Derive(b.Float, parseTime, secondsOf)

	statType = b.Record("FileInfo",
		b.NewField("kind", "What it is.", b.Derive(b.Word("file", "folder", "link", "other"), nil, kindOf), fileMode),
		b.NewField("size", "The size in bytes.", plainNumber[int64](), func(i *files.Info) *int64 { return &i.Size }),
		b.NewField("modified", "When its content last changed, in seconds since 1970.", timeType,
			func(i *files.Info) *time.Time { return &i.Modified }),
		b.NewField("mode", "The permission bits.", b.Derive(b.Int, nil, permissionBits), fileMode),
		b.NewField("type", "The kind, with the others told apart.",
			b.Derive(b.Word("file", "folder", "link", "pipe", "socket", "character", "block", "other"), nil, typeOf), fileMode),
		b.NewField("accessed", "When it was last read.", timeType, func(i *files.Info) *time.Time { return &i.Accessed }),
		b.NewField("changed", "When its content or attributes last changed.", timeType,
			func(i *files.Info) *time.Time { return &i.Changed }),
		b.NewField("device", "The number of its device.", plainNumber[uint64](),
			func(i *files.Info) *uint64 { return &i.Device }),
		b.NewField("inode", "Its number on that device.", plainNumber[uint64](),
			func(i *files.Info) *uint64 { return &i.Inode }),
		b.NewField("links", "How many names it has.", plainNumber[uint64](), func(i *files.Info) *uint64 { return &i.Links }),
		b.NewField("user", "The id of its owner.", plainNumber[uint32](), func(i *files.Info) *uint32 { return &i.User }),
		b.NewField("group", "The id of its group.", plainNumber[uint32](), func(i *files.Info) *uint32 { return &i.Group }),
	)
)
