package arrayfile

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/dimname"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/lazy"
)

const (
	npyMagic = "\x93NUMPY"
	// longestNpyHeader is the most that version 1 can hold. Only records of many fields need more.
	longestNpyHeader = 1<<16 - 1
	// numpyMaxRank is the most axes that NumPy 2 gives an array.
	numpyMaxRank = 64
)

var (
	// npyField matches one item of the header, a Python dict: text, a truth value, a tuple or a record's fields.
	npyField = lazy.Regexp(
		`^\s*['"](\w+)['"]\s*:\s*('[^']*'|"[^"]*"|True|False|\([^()]*\)|\[(?s:.*)\])\s*(?:,\s*|$)`)
	npyDescr = lazy.Regexp(`^([<>|=]?)([A-Za-z])(\d{0,9})(?:\[\w+\])?$`)

	npyOtherKinds = map[string]string{
		"O": "object", "U": "text", "S": "bytes", "V": "void", "M": "datetime", "m": "timedelta",
	}
)

type npyHeader struct {
	descr   string
	fortran bool
	shape   []int
}

func describeNpy(name string, source stream) (array, error) {
	src, err := source.open()
	if err != nil {
		return array{}, damaged("the header", err)
	}
	defer func() { _ = src.Close() }()
	text, offset, err := readNpyHeader(src)
	if err != nil {
		return array{}, err
	}
	header, ok := parseNpyHeader(text)
	if !ok {
		return array{}, malformed("the npy header %s does not give a type, an order and a shape", fault.Quote(text))
	}
	typeName, bigEndian := npyType(header.descr)
	described := array{Entry: newEntry(name, typeName, header.shape), load: refusedType(typeName)}
	if typeName == "object" {
		described.load = refused("the array of objects is " + pickleRefusal + "save it with a numeric dtype")
	}
	known, ok := dtypes[typeName]
	if !ok {
		return described, nil
	}
	data := &elements{
		stream: source, offset: offset, dtype: known,
		shape: header.shape, bigEndian: bigEndian, fortran: header.fortran,
	}
	described.load = data.load
	return described, checkSize(header.shape, known.size, source.size-offset)
}

// readNpyHeader gives the header's text and the offset of the data.
func readNpyHeader(src io.Reader) (text string, offset int64, err error) {
	var start [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(src, start[:]); err != nil {
		return "", 0, damaged("the header", err)
	}
	if string(start[:len(npyMagic)]) != npyMagic {
		return "", 0, malformed("the data does not begin as npy does")
	}
	var length [4]byte
	lengthField := length[:]
	switch version := start[len(npyMagic)]; version {
	case 1:
		lengthField = length[:2]
	case 2, 3:
	default:
		return "", 0, fault.New(fault.Format, "npy version %d is not read; save the array in version 1, 2 or 3", version)
	}
	if _, err := io.ReadFull(src, lengthField); err != nil {
		return "", 0, damaged("the header", err)
	}
	size := little.Uint32(length[:])
	if size > longestNpyHeader {
		return "", 0, malformed("the header claims %d bytes, which no array of numbers needs", size)
	}
	header := make([]byte, size)
	if _, err := io.ReadFull(src, header); err != nil {
		return "", 0, damaged("the header", err)
	}
	return string(header), int64(len(start) + len(lengthField) + len(header)), nil
}

func parseNpyHeader(text string) (header npyHeader, ok bool) {
	text, opened := strings.CutPrefix(strings.TrimSpace(text), "{")
	text, closed := strings.CutSuffix(text, "}")
	fields := map[string]string{}
	for range 3 {
		match := npyField().FindStringSubmatch(text)
		if match == nil {
			return header, false
		}
		fields[match[1]], text = match[2], text[len(match[0]):]
	}
	order := fields["fortran_order"]
	header.descr, header.fortran = strings.Trim(fields["descr"], `'"`), order == "True"
	header.shape, ok = parseTuple(fields["shape"])
	return header, ok && opened && closed && text == "" && header.descr != "" && (header.fortran || order == "False")
}

func parseTuple(text string) (sizes []int, ok bool) {
	text, ok = strings.CutPrefix(text, "(")
	text = strings.TrimSpace(strings.TrimSuffix(text, ")"))
	if text == "" {
		return []int{}, ok
	}
	for item := range strings.SplitSeq(strings.TrimSuffix(text, ","), ",") {
		size, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(item), "L")) // Python 2 marks its long integers
		if err != nil || size < 0 || len(sizes) == dimname.MaxRank {
			return nil, false
		}
		sizes = append(sizes, size)
	}
	return sizes, ok
}

// npyType gives our name for a NumPy type such as "<f4".
func npyType(descr string) (name string, bigEndian bool) {
	match := npyDescr().FindStringSubmatch(descr)
	if match == nil && descr[0] == '[' {
		return "record", false
	}
	if match == nil {
		return "unknown", false
	}
	kind := match[2]
	size, _ := strconv.Atoi(match[3])
	if other, ok := npyOtherKinds[kind]; ok {
		return other, false
	}
	if kind == "b" && size == 1 {
		return "bool", false
	}
	return kind + strconv.FormatInt(8*int64(size), 10), match[1] == ">"
}

func writeNpy(dst io.Writer, t *tensor.Tensor) error {
	shape := shapeOf(t)
	if len(shape) > numpyMaxRank {
		return fault.New(fault.Argument,
			"NumPy reads up to %d axes, and the tensor has %d; `flatten` some", numpyMaxRank, len(shape))
	}
	sizes := make([]string, len(shape))
	for i, size := range shape {
		sizes[i] = strconv.Itoa(size)
	}
	tuple := strings.Join(sizes, ", ")
	if len(shape) == 1 {
		tuple += ","
	}
	text := fmt.Sprintf("{'descr': '<f%d', 'fortran_order': False, 'shape': (%s), }", t.Bits()/8, tuple)
	// The format has the data begin at a multiple of 64 bytes, after a line end.
	const start = npyMagic + "\x01\x00"
	text += strings.Repeat(" ", 63-(len(start)+2+len(text))%64) + "\n"
	if _, err := dst.Write(append(little.AppendUint16([]byte(start), uint16(len(text))), text...)); err != nil {
		return err
	}
	return writeElements(dst, t.Values())
}
