package arrayfile

import (
	"bytes"
	"io"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/records"
	"github.com/sennit/sennit/core/tensor"
)

// writeCSV gives the first axis the rows. The labels of the two axes, if any, are the first column and the header.
func writeCSV(dst io.Writer, t *tensor.Tensor) error {
	axes := []tensor.Axis{{Size: 1}, {Size: 1}}
	if copy(axes, t.Axes()) < len(t.Axes()) {
		return fault.New(fault.Argument, "a table holds up to two axes, but the shape is %v; "+
			"`flatten` some, or save as .safetensors or .npy", shapeOf(t))
	}
	for _, axis := range axes {
		if err := checkUTF8(axis.Name, axis.Labels); err != nil {
			return err
		}
	}
	down, across := axes[0], axes[1]
	if across.Size == 0 {
		return fault.New(fault.Argument, "a table needs a column, but the axis %s is empty; save as .npy", across.Name)
	}
	line, err := newCSVLine()
	if err != nil {
		return err
	}
	if across.Labels != nil {
		if down.Labels != nil {
			line.addText(down.Name)
		}
		for _, label := range across.Labels {
			line.addText(label)
		}
		err = line.writeTo(dst)
	}
	values := t.Values()
	for row := 0; row < down.Size && err == nil; row++ {
		if down.Labels != nil {
			line.addText(down.Labels[row])
		}
		line.addNumbers(section(values, row*across.Size, (row+1)*across.Size))
		err = line.writeTo(dst)
	}
	return err
}

// csvLine gathers cells, each with a comma after it. Text is quoted, and kept from running as a formula, by the
// encoder of all tables. Numbers bypass it, since it would spell a float32 with the digits of a float64.
type csvLine struct {
	cells   bytes.Buffer
	encoder *records.Encoder
	err     error
}

func newCSVLine() (*csvLine, error) {
	encoder, err := records.NewEncoder([]string{"label"}, records.WriteOptions{})
	return &csvLine{encoder: encoder}, err
}

func (l *csvLine) addText(text string) {
	if l.err == nil {
		l.err = l.encoder.WriteList(&l.cells, []records.Cell{{Text: text}})
	}
	if l.err == nil {
		l.cells.Bytes()[l.cells.Len()-1] = ','
	}
}

func (l *csvLine) addNumbers(numbers floats.Vector) {
	l.cells.Write(append(floats.Format(l.cells.AvailableBuffer(), numbers, ",", 0), ','))
}

func (l *csvLine) writeTo(dst io.Writer) error {
	if l.err != nil {
		return l.err
	}
	l.cells.Bytes()[l.cells.Len()-1] = '\n'
	_, err := l.cells.WriteTo(dst)
	return err
}
