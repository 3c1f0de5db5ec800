package std

import (
	"math/big"
	"strconv"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/records"
	"github.com/sennit/sennit/core/utf"
)

type tableWriting struct {
	records.WriteOptions
	encoding utf.Encoding
	bom      bool
}

var tableOptions = b.Options("TableOptions",
	b.NewField("sep", "What stands between cells; a comma by default, or a tab in a .tsv or .tab file.", nonEmptyString,
		func(o *tableWriting) *string { return &o.Sep }),
	b.NewField("raw", "Put no apostrophe before text that a spreadsheet would run as a formula.", b.Bool,
		func(o *tableWriting) *bool { return &o.Raw }),
	b.NewField("encoding", "The file's encoding; UTF-8 by default.", encodingType,
		func(o *tableWriting) *utf.Encoding { return &o.encoding }),
	bomField(func(o *tableWriting) *bool { return &o.bom }),
	b.NewField("newline", "What ends each row; LF by default.", newlineType,
		func(o *tableWriting) *string { return &o.Newline }))

var cellType = b.Derive(b.Data, func(value any) (records.Cell, error) {
	switch value := value.(type) {
	case nil:
		return records.Cell{}, nil
	case string:
		return records.Cell{Text: value}, nil
	case float64:
		return records.Cell{Number: value, IsNumber: true}, nil
	case bool:
		return records.Cell{Text: strconv.FormatBool(value)}, nil
	case *big.Int:
		return records.Cell{Text: value.String()}, nil
	}
	return records.Cell{}, fault.New(fault.Argument,
		"a cell cannot hold a list or a map; make it text first, as with `json.encode`")
}, nil)

var cellListType = b.Derive(b.OneOf(b.List(cellType), b.Vector),
	b.Pure1(func(given b.Either[[]records.Cell, floats.Vector]) []records.Cell {
		cells := given.First
		for i := range given.Second.Len() {
			cells = append(cells, records.Cell{Number: given.Second.At(i), IsNumber: true})
		}
		return cells
	}), nil)

var tableWriterType = b.Handle("TableWriter",
	"A table being written. It takes the old file's place on close, or when the script succeeds.",
	func(self b.Param[*tableWriter]) []b.Member {
		return []b.Member{
			b.Func2("write", "Adds a row: a map by column name, or a list with a cell for each column.",
				(*tableWriter).writeRow, self, b.OneOf(b.Map(cellType), cellListType).Arg("row"), b.Nothing).
				Example(`{"name": "Ada", "age": 36}`),
			b.Func2("abort", abortDoc, abortWriter[*tableWriter], b.Caller, self, b.Nothing),
			b.Summary(self, (*tableWriter).summary),
		}
	})

type tableWriter struct {
	*scriptWriter
	encoder *records.Encoder
	rows    int64
}

func (w *tableWriter) Write(line []byte) (int, error) {
	if _, err := w.write(line); err != nil {
		return 0, err
	}
	return len(line), nil
}

func (w *tableWriter) writeRow(row b.Either[map[string]records.Cell, []records.Cell]) (_ b.None, err error) {
	if row.IsSecond {
		err = w.encoder.WriteList(w, row.Second)
	} else {
		err = w.encoder.WriteMap(w, row.First)
	}
	if err == nil {
		w.rows++
	}
	return b.None{}, err
}

func (g *grants) createTable(caller *b.Instance, path string, columns []string, o tableWriting) (*tableWriter, error) {
	o.Path = path
	encoder, err := records.NewEncoder(columns, o.WriteOptions)
	if err != nil {
		return nil, err
	}
	file, err := g.newWriter(caller, path, files.WriteOptions{Encode: true, Encoding: o.encoding, BOM: o.bom})
	if err != nil {
		return nil, err
	}
	if err := encoder.WriteHeader(file); err != nil {
		file.Discard()
		return nil, err
	}
	return &tableWriter{scriptWriter: newScriptWriter(file, path), encoder: encoder}, nil
}
