package arrayfile

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/internal/number"
	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/rows"
	"github.com/sennit/sennit/core/tensor"
	"github.com/sennit/sennit/internal/sys/compression"
)

// TableOptions say how ReadTable reads.
type TableOptions struct {
	// Rows overrides parts of the layout. It has the path for errors too. Ragged is refused.
	Rows rows.Options
	// Names has the names of the two axes, in place of row and column.
	Names []string
	// Raw leaves the apostrophe that keeps a spreadsheet from running a label as a formula.
	Raw bool
}

// ReadTable reads a table or a text file of embeddings, on every core. The first text column labels the rows, and
// the header the columns. Other text columns are left out. One that holds numbers, such as prices with their signs, is
// refused unless the options say that it is text.
func ReadTable(ctx context.Context, src io.Reader, o TableOptions) (*tensor.Tensor, error) {
	t, _, err := readTable(ctx, src, o)
	return t, err
}

// readTable also returns the layout, with all the warnings that arose.
func readTable(ctx context.Context, src io.Reader, o TableOptions) (_ *tensor.Tensor, layout rows.Layout, err error) {
	defer func() { err = inFile(ctx, o.Rows.Lines.Path, table.WithoutRaggedAdvice(err)) }()
	if o.Rows.Ragged {
		return nil, layout, fault.New(fault.Argument, "the rows of a tensor have one width; leave out `ragged`")
	}
	if o.Names == nil {
		o.Names = []string{"row", "column"}
	}
	if len(o.Names) != 2 {
		return nil, layout, fault.New(fault.Mismatch,
			"`names` has length %d; a table has two axes, so give two", len(o.Names))
	}
	axes, err := namedAxes(o.Names, []int{0, 0})
	if err != nil {
		return nil, layout, err
	}
	builder := tableBuilder{ctx: ctx, bits: cmp.Or(o.Rows.Bits, 64)}
	if o.Rows.Lines.Range == nil {
		if builder.expected, err = survey(ctx, src); err != nil {
			return nil, layout, err
		}
	}
	reader, err := rows.NewReader(src, o.Rows)
	if err != nil {
		return nil, layout, err
	}
	defer reader.Close()
	if layout, err = reader.Layout(); err != nil {
		return nil, layout, err
	}
	builder.width, builder.labelled = layout.Width, len(layout.LabelColumns) > 0
	builder.text = watchTextColumns(layout, o.Rows)
	if err = reader.Batches(builder.add); err == nil {
		err = builder.text.judge()
	}
	if err == nil {
		layout, err = reader.Layout()
	}
	if err != nil {
		return nil, layout, err
	}
	axes[0].Size, axes[0].Labels = builder.rows, builder.labels
	axes[1].Size, axes[1].Labels = layout.Width, slices.Clone(layout.Names)
	// Embeddings are written with their words as they are, and may well have such words as '- and '@.
	if isEmbeddings := layout.Count >= 0 || layout.Sep == " " && !layout.Header; !o.Raw && !isEmbeddings {
		for _, axis := range axes {
			for i, label := range axis.Labels {
				axis.Labels[i] = table.UnescapeFormula(label)
			}
		}
	}
	t, err := tensor.New(builder.values(), axes...)
	return t, layout, err
}

// extent is the size of a file, and a little more than its likely number of lines. Both are 0 if unknown.
type extent struct{ bytes, lines int64 }

// survey samples a file that can seek, and leaves it where it stood.
func survey(ctx context.Context, src io.Reader) (found extent, err error) {
	const samples, sampleSize = 32, 16 << 10
	file, ok := seekable(ctx, src)
	if !ok {
		return found, nil
	}
	defer func() {
		reader, start, _ := file.Outer()
		_, seekErr := reader.(seekingReader).src.Seek(start, io.SeekStart)
		err = cmp.Or(err, seekErr)
	}()
	head, err := readHead(file)
	if err != nil {
		return found, err
	}
	if isArrayFile(head) {
		return found, fault.New(fault.Format, "the file is an array file and not text; use `tensor.load`")
	}
	if file.Size() < samples*sampleSize || compression.Detect(head) != compression.None {
		return found, nil
	}
	sample := make([]byte, sampleSize)
	var lineEnds int64
	for i := range int64(samples) {
		if _, err := file.ReadAt(sample, file.Size()/samples*i); err != nil {
			return found, err
		}
		lineEnds += int64(max(bytes.Count(sample, []byte("\n")), bytes.Count(sample, []byte("\r"))))
	}
	// Each sample may have missed one line end, and the lines between samples may be shorter.
	perByte := float64(lineEnds+samples) / (samples * sampleSize)
	return extent{file.Size(), int64(1.03 * perByte * float64(file.Size()))}, nil
}

func isArrayFile(head []byte) bool {
	isNpz := compression.Detect(head) == "zip" && bytes.Contains(head, []byte(".npy"))
	header := word2vecHeader().Find(head)
	// Real embeddings in text have words with control characters, so the first row decides whether the file is binary.
	isWord2vec := header != nil && !isText(head) && !beginsWithNumbers(head[len(header):])
	return isNpz || isWord2vec || isSafetensors(head) || bytes.HasPrefix(head, []byte(npyMagic))
}

// tableBuilder gathers batches. If the survey was good they fill one block, which becomes the tensor as it is.
type tableBuilder struct {
	ctx         context.Context
	bits, width int
	labelled    bool
	expected    extent
	text        textColumns

	rows       int
	blocks     []floats.Vector
	labels     []string
	labelBytes int64
}

func (t *tableBuilder) add(batch *rows.Batch) error {
	if err := t.text.add(batch); err != nil {
		return err
	}
	t.rows += batch.Rows
	if _, err := number.Reserve(t.ctx, t.bits, t.rows, t.width); err != nil {
		return err
	}
	count := batch.Values.Len()
	if len(t.blocks) == 0 {
		t.blocks = append(t.blocks, floats.Make(t.bits, 0, max(count, t.expectedValues())))
	} else if spare(t.blocks[len(t.blocks)-1]) < count {
		t.blocks = append(t.blocks, floats.Make(t.bits, 0, count))
	}
	extend(&t.blocks[len(t.blocks)-1], batch.Values)
	if !t.labelled {
		return nil
	}
	for row := range batch.Rows {
		label := batch.Label(row, 0)
		t.labels = append(t.labels, string(label))
		t.labelBytes += int64(len(label) + labelOverhead)
	}
	return reserveBytes(t.ctx, "the labels", t.labelBytes)
}

// expectedValues is the survey's estimate, within what the file could hold and the limit allows.
func (t *tableBuilder) expectedValues() int {
	const most = 1<<31 - 1
	lines := int(min(t.expected.lines, t.expected.bytes/int64(max(t.width, 1)), most))
	// The estimate errs on the high side, so a table that is just within the limit may still fit a smaller one.
	for range 8 {
		if count, err := number.Reserve(t.ctx, t.bits, lines, t.width); err == nil {
			return count
		}
		lines -= lines / 64
	}
	return 0
}

func (t *tableBuilder) values() floats.Vector {
	count := t.rows * t.width
	if len(t.blocks) == 1 && spare(t.blocks[0]) <= count {
		return t.blocks[0]
	}
	joined := floats.Make(t.bits, 0, count)
	for _, block := range t.blocks {
		extend(&joined, block)
	}
	return joined
}

func spare(v floats.Vector) int { return cap(v.F32) + cap(v.F64) - v.Len() }

func extend(v *floats.Vector, more floats.Vector) {
	v.F32, v.F64 = append(v.F32, more.F32...), append(v.F64, more.F64...)
}
