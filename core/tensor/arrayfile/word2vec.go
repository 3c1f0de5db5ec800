package arrayfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/core/utf"
	"github.com/sennit/sennit/internal/sys/textutil"
)

const (
	// longestWord is the size of the buffer in which the space after a word is looked for.
	longestWord = 64 << 10
	// labelOverhead is the memory that a label takes beside its text.
	labelOverhead = 16
)

var word2vecHeader = textutil.LazyRegexp(`^(\d+) (\d+) ?\r?\n`)

// word2vec is the records of a binary file: each a word, a space, float32 values and perhaps a line end.
type word2vec struct {
	records      *io.SectionReader
	count, width int
}

func listWord2vec(file *io.SectionReader, head []byte) (contents, error) {
	match := word2vecHeader().FindSubmatch(head)
	// The text format has the same header, and a line of it can be just as long as a binary record.
	if isText(head) && beginsWithNumbers(head[len(match[0]):]) {
		return contents{}, fault.New(fault.Format,
			"the file holds its numbers as text; read it with `tensor.read`").Because(errText)
	}
	count, countErr := strconv.Atoi(string(match[1]))
	width, widthErr := strconv.Atoi(string(match[2]))
	start := int64(len(match[0]))
	size := file.Size() - start
	// A record takes at least its values, a space and one letter.
	if countErr != nil || widthErr != nil || width > math.MaxInt32/4 || int64(count) > size/(4*int64(width)+2) {
		return contents{}, malformed("the data is cut off: the word2vec header %s claims more than the %d bytes after it",
			fault.Quote(bytes.TrimSpace(match[0])), size)
	}
	w := &word2vec{io.NewSectionReader(file, start, size), count, width}
	return contents{arrays: []array{{Entry: newEntry("", "f32", []int{count, width}), words: w}}, nameless: true}, nil
}

// beginsWithNumbers tells whether the first record has a word and then a number in text.
func beginsWithNumbers(records []byte) bool {
	line, _, _ := bytes.Cut(bytes.TrimLeft(records, "\r\n"), []byte("\n"))
	fields := bytes.Fields(line)
	return len(fields) > 1 && slices.ContainsFunc(fields[1:], func(field []byte) bool {
		_, length := floats.Prefix64(bytes.Replace(field, []byte(","), []byte("."), 1))
		return length == len(field)
	})
}

// load reads the words first, which proves the file whole before the values take memory.
func (w word2vec) load(ctx context.Context, axes []tensor.Axis, o LoadOptions) (*tensor.Tensor, error) {
	if o.Encoding.UnitSize() > 1 {
		return nil, fault.New(fault.Argument,
			"word2vec ends a word with one byte, so its `encoding` cannot be %s", o.Encoding)
	}
	if _, err := number.Reserve(ctx, 32, w.count, w.width); err != nil {
		return nil, err
	}
	var words []string
	var wordBytes int64
	err := w.eachRecord(func(row int, word, _ []byte) error {
		word, err := decodeWord(word, row, o)
		if err != nil {
			return err
		}
		words = append(words, string(word))
		wordBytes += int64(len(word) + labelOverhead)
		return reserveBytes(ctx, "the words", wordBytes)
	})
	if err != nil {
		return nil, err
	}
	values := floats.Make(32, w.count*w.width, w.count*w.width)
	err = w.eachRecord(func(row int, _, packed []byte) error {
		decodeFloat32(values.Slice(row*w.width, (row+1)*w.width), packed)
		return nil
	})
	if err != nil {
		return nil, err
	}
	axes[0].Labels = words
	return tensor.New(values, axes...)
}

// decodeWord is needed even for UTF-8, since the original word2vec cuts a long word at a byte, inside a character.
func decodeWord(word []byte, row int, o LoadOptions) ([]byte, error) {
	if o.Encoding == utf.Auto && !o.Replace {
		return word, nil
	}
	decoded, err := utf.Recode(nil, word, cmp.Or(o.Encoding, utf.UTF8), utf.UTF8,
		utf.Options{Replace: o.Replace, KeepBOM: true})
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return nil, fault.New(known.Code, "word %d, %s: %s", row+1, fault.Quote(word), known.Message)
	}
	return decoded, err
}

func (w word2vec) eachRecord(use func(row int, word, packed []byte) error) error {
	src := bufio.NewReaderSize(whole(w.records), longestWord)
	packed := make([]byte, 4*w.width*min(w.count, 1))
	var word []byte
	for row := range w.count {
		found, err := src.ReadSlice(' ')
		if err == nil {
			word = append(word[:0], bytes.TrimPrefix(found[:len(found)-1], []byte("\n"))...)
			_, err = io.ReadFull(src, packed)
		}
		if errors.Is(err, bufio.ErrBufferFull) || err == nil && (len(word) == 0 || bytes.ContainsRune(word, '\n')) {
			return malformed("word2vec record %d of %d does not begin with a word", row+1, w.count)
		}
		if err != nil {
			return damaged(fmt.Sprintf("word2vec record %d of %d", row+1, w.count), err)
		}
		if err := use(row, word, packed); err != nil {
			return err
		}
	}
	rest, err := io.ReadAll(io.LimitReader(src, 3))
	if len(rest) > 2 || len(bytes.Trim(rest, "\r\n")) > 0 {
		return malformed("there is more data after the %d words that the header claims", w.count)
	}
	return err
}

func writeWord2vecBinary(dst io.Writer, t *tensor.Tensor) error {
	if err := checkEmbeddings(t); err != nil {
		return err
	}
	return writeEmbeddings(dst, t, func(line []byte, row floats.Vector) ([]byte, error) {
		if row.Bits() == 32 {
			return appendElements(line, row), nil
		}
		for _, x := range row.F64 {
			if math.IsInf(float64(float32(x)), 0) && !math.IsInf(x, 0) {
				return nil, fault.New(fault.Number, "%g is too great for the 32 bits of .bin; save as .safetensors", x)
			}
			line = little.AppendUint32(line, math.Float32bits(float32(x)))
		}
		return line, nil
	})
}

func writeWord2vecText(dst io.Writer, t *tensor.Tensor) error {
	if err := checkEmbeddings(t); err != nil {
		return err
	}
	if err := cmp.Or(checkTextLabels(t.Axes()[0]), checkWordsReadBack(t)); err != nil {
		return err
	}
	return writeEmbeddings(dst, t, func(line []byte, row floats.Vector) ([]byte, error) {
		return table.AppendNumbers(line, row, " "), nil
	})
}

// checkWordsReadBack refuses words that would make the file look like another kind of table. Above one column of
// values, say, the count line is a row like any other if the words are numbers.
func checkWordsReadBack(t *tensor.Tensor) error {
	words, width, values := t.Axes()[0].Labels, t.Axes()[1].Size, t.Values()
	at := slices.IndexFunc(words[:min(len(words), table.HeadLines)], mayMislead)
	if at < 0 {
		return nil
	}
	head, count := headOf(len(words), func(text []byte, row int) []byte {
		text = append(append(text, words[row]...), ' ')
		return append(table.AppendNumbers(text, values.Slice(row*width, (row+1)*width), " "), '\n')
	})
	layout, labels, err := readBack(append(fmt.Appendf(nil, "%d %d\n", count, width), head...))
	if err == nil && layout.Count == count && slices.Equal(labels, words[:count]) {
		return nil
	}
	return fault.New(fault.Argument, "with words such as %s the file would be read as another kind of table; "+
		"save as .bin, .csv or .safetensors", fault.Quote(words[at]))
}

func checkEmbeddings(t *tensor.Tensor) error {
	axes := t.Axes()
	if len(axes) != 2 {
		return fault.New(fault.Argument, "word2vec holds two axes, words and their values, but the shape is %v; "+
			"save as .safetensors or .npy", shapeOf(t))
	}
	words := axes[0].Labels
	if len(words) != axes[0].Size {
		return fault.New(fault.Argument, "word2vec needs a word for each row, but the axis %s has no labels; "+
			"add them by `with_labels`, or save as .npy", axes[0].Name)
	}
	for _, word := range words {
		if word == "" || len(word) > longestWord-2 || strings.ContainsAny(word, " \t\r\n") {
			return fault.New(fault.Argument, "word2vec cannot hold the label %s, since a word has no spaces and takes "+
				"1 to %d bytes; change it, or save as .safetensors", fault.Quote(word), longestWord-2)
		}
	}
	return nil
}

// writeEmbeddings writes a tensor that checkEmbeddings has passed.
func writeEmbeddings(dst io.Writer, t *tensor.Tensor, appendRow func([]byte, floats.Vector) ([]byte, error)) error {
	words, width := t.Axes()[0].Labels, t.Axes()[1].Size
	line := fmt.Appendf(nil, "%d %d\n", len(words), width)
	_, err := dst.Write(line)
	values := t.Values()
	for row := 0; row < len(words) && err == nil; row++ {
		line = append(append(line[:0], words[row]...), ' ')
		if line, err = appendRow(line, values.Slice(row*width, (row+1)*width)); err == nil {
			line = append(line, '\n')
			_, err = dst.Write(line)
		}
	}
	return err
}
