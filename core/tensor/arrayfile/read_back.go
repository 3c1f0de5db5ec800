package arrayfile

import (
	"bytes"

	"github.com/sennit/sennit/core/internal/table"
	"github.com/sennit/sennit/core/rows"
)

// Text does not say what its layout is. So a writer that is in doubt tries the head of its file on the reader.

// headOf spells as many of the rows as a reader infers the layout from, and counts them.
func headOf(rows int, appendRow func(text []byte, row int) []byte) (head []byte, count int) {
	const least = 8
	for ; count < min(rows, table.HeadLines) && (count < least || len(head) < table.HeadBytes); count++ {
		head = appendRow(head, count)
	}
	return head, count
}

// readBack gives the layout that a reader with no options finds in text, and the labels of the rows.
func readBack(text []byte) (layout rows.Layout, labels []string, _ error) {
	o := rows.Options{Footer: new(0)}
	o.Lines.MaxLine = len(text) + 1
	reader, err := rows.NewReader(bytes.NewReader(text), o)
	if err != nil {
		return layout, nil, err
	}
	defer reader.Close()
	if layout, err = reader.Layout(); err != nil || len(layout.LabelColumns) == 0 {
		return layout, nil, err
	}
	err = reader.Batches(func(batch *rows.Batch) error {
		for row := range batch.Rows {
			labels = append(labels, string(batch.Label(row, 0)))
		}
		return nil
	})
	return layout, labels, err
}
