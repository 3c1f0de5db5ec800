package arrayfile

import (
	"context"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

const npyMagic = "\x93NUMPY"

type npyHeader struct {
	npyType
	fortran bool
	shape   []int
	size    int64 // of the header itself
}

// npyType is what the header says of the elements.
type npyType struct {
	name      string
	itemSize  int // or unsized
	bigEndian bool
}

// unsized is the item size of a type that is pickled or unknown.
const unsized = -1

// readNpyHeader reads the start of a file of the given size. The format is described in
// https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html.
func readNpyHeader(ctx context.Context, src io.Reader, fileSize int64) (npyHeader, error) {
	var start [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(src, start[:]); err != nil {
		return npyHeader{}, damaged("the header", err)
	}
	if string(start[:len(npyMagic)]) != npyMagic {
		return npyHeader{}, malformed("the data does not begin as npy does")
	}
	var field [4]byte
	lengthField := field[:]
	switch version := start[len(npyMagic)]; version {
	case 1:
		lengthField = field[:2]
	case 2, 3:
	default:
		return npyHeader{}, fault.New(fault.Format,
			"npy version %d is not read; save the array in version 1, 2 or 3", version)
	}
	if _, err := io.ReadFull(src, lengthField); err != nil {
		return npyHeader{}, damaged("the header", err)
	}
	length := int64(little.Uint32(field[:]))
	size := int64(len(start)+len(lengthField)) + length
	if size > fileSize {
		return npyHeader{}, malformed("the header is cut off: it claims %d bytes, and there are %d", size, fileSize)
	}
	if err := reserveBytes(ctx, "the header", length); err != nil {
		return npyHeader{}, err
	}
	var text strings.Builder // It grows with what is there, since an archive's sizes are only claims.
	if _, err := io.CopyN(&text, src, length); err != nil {
		return npyHeader{}, damaged("the header", err)
	}
	header, ok := parseNpyHeader(text.String())
	if !ok {
		return header, malformed("the npy header %s does not give a type, an order and a shape", fault.Quote(text.String()))
	}
	header.size = size
	return header, nil
}

func parseNpyHeader(text string) (header npyHeader, ok bool) {
	p := literal{rest: text}
	seen := map[string]bool{}
	p.sequence("{", "}", func(int) {
		key := p.text()
		seen[key] = true
		p.need(":")
		switch key {
		case "descr":
			header.npyType = p.descr(0)
		case "shape":
			header.shape = p.shape()
		case "fortran_order":
			if header.fortran = p.take("True"); !header.fortran {
				p.need("False")
			}
		default:
			p.failed = true
		}
	})
	return header, !p.failed && len(seen) == 3 && strings.TrimSpace(p.rest) == ""
}

// literal parses the few kinds of Python literal that a header has. Once it has failed, nothing more matches.
type literal struct {
	rest   string
	failed bool
}

func (p *literal) sees(token string) bool {
	p.rest = strings.TrimLeft(p.rest, " \t\r\n")
	return !p.failed && strings.HasPrefix(p.rest, token)
}

func (p *literal) take(token string) bool {
	found := p.sees(token)
	if found {
		p.rest = p.rest[len(token):]
	}
	return found
}

func (p *literal) need(token string) { p.failed = !p.take(token) }

// sequence calls item for each one between the brackets. A comma may follow the last.
func (p *literal) sequence(opening, closing string, item func(position int)) {
	p.need(opening)
	for i := 0; !p.failed && !p.take(closing); i++ {
		item(i)
		if !p.sees(closing) {
			p.need(",")
		}
	}
}

// text gives what is between the quotes of a string, with its escapes as they are.
func (p *literal) text() string {
	p.take("u") // Python 2 marks its Unicode strings.
	if p.sees("'") || p.sees(`"`) {
		for i := 1; i < len(p.rest); i++ {
			switch p.rest[i] {
			case '\\':
				i++
			case p.rest[0]:
				text := p.rest[1:i]
				p.rest = p.rest[i+1:]
				return text
			}
		}
	}
	p.failed = true
	return ""
}

func (p *literal) shape() []int {
	sizes := []int{}
	p.sequence("(", ")", func(i int) {
		after := strings.TrimLeft(p.rest, "0123456789")
		size, err := strconv.Atoi(p.rest[:len(p.rest)-len(after)])
		p.rest = strings.TrimPrefix(after, "L") // Python 2 marks its long integers.
		sizes, p.failed = append(sizes, size), err != nil || i == dimname.MaxRank
	})
	return sizes
}

// descr reads the name of a type, or the fields of a record. Each of those has a name, a type and perhaps a shape.
func (p *literal) descr(depth int) npyType {
	const deepestRecord = 100
	if !p.sees("[") || depth == deepestRecord {
		return npyTypeOf(p.text())
	}
	record := npyType{name: "record"}
	p.sequence("[", "]", func(int) {
		field, shape := npyType{itemSize: unsized}, []int(nil)
		p.sequence("(", ")", func(part int) {
			switch {
			case part == 0 && p.sees("("): // a title and a name
				p.sequence("(", ")", func(int) { p.text() })
			case part == 0:
				p.text()
			case part == 1:
				field = p.descr(depth + 1)
			default:
				shape = p.shape()
			}
		})
		size, ok := byteSize(shape, field.itemSize)
		if !ok || record.itemSize == unsized || size > int64(math.MaxInt32-record.itemSize) {
			record.itemSize = unsized
		} else {
			record.itemSize += int(size)
		}
	})
	return record
}

var (
	npyDescr      = textutil.LazyRegexp(`^([<>|=]?)([A-Za-z])(\d{0,8})(?:\[\w+\])?$`)
	npyOtherKinds = map[string]string{"S": "bytes", "V": "void", "M": "datetime", "m": "timedelta"}
)

// npyTypeOf describes a NumPy type such as "<f4".
func npyTypeOf(descr string) npyType {
	match := npyDescr().FindStringSubmatch(descr)
	if match == nil {
		return npyType{name: "unknown", itemSize: unsized}
	}
	kind := match[2]
	size, _ := strconv.Atoi(match[3])
	switch other, isOther := npyOtherKinds[kind]; {
	case isOther:
		return npyType{name: other, itemSize: size}
	case kind == "O":
		return npyType{name: "object", itemSize: unsized}
	case kind == "U":
		return npyType{name: "text", itemSize: 4 * size}
	case kind == "b" && size == 1:
		return npyType{name: "bool", itemSize: 1}
	}
	return npyType{kind + strconv.Itoa(8*size), size, match[1] == ">"}
}
