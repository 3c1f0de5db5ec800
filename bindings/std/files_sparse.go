package std

import (
	"io"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/core/floats"
	"github.com/sennit/sennit/core/rows"
)

func (g *grants) sparseMembers() []b.Member {
	options := sparseOptions.Arg("options")
	return []b.Member{
		b.Func3("libsvm", "Reads a libsvm or SVMlight file a row at a time, skipping comments and blank lines.", g.libsvm,
			b.Caller, pathArg, options, libsvmType).Example(`"sparse.svm"`),
		b.Func4("slots", "Reads Paddle's MultiSlot text. Each line gives a map from slot name to a vector, or to a "+
			"list of exact ids.", g.slots,
			b.Caller, pathArg, slotSchema.Arg("schema"), options, slotsType).
			Example(`"slots.txt", [{"name": "ids", "type": "uint64"}, {"name": "weights", "type": "float"}]`),
	}
}

type sparseReading struct {
	reading
	bits int
}

var sparseOptions = b.Options("SparseOptions",
	append(readingFields(func(o *sparseReading) *reading { return &o.reading }),
		bitsField(func(o *sparseReading) *int { return &o.bits }))...)

// featureIndex can be a float, because the reader refuses any index that a double would round.
var featureIndex = b.Derive(b.Float, nil, func(index uint64) float64 { return float64(index) })

var libsvmType = fileIterator[rows.LibSVMRow, *libsvmSource]("LibsvmRows", "The rows of a libsvm file.", "row",
	libsvmRowType, nil)

var libsvmRowType = b.Record("LibsvmRow",
	b.NewField("label", "The class or target.", b.Float, func(r *rows.LibSVMRow) *float64 { return &r.Label }),
	b.NewField("weight", "The row's weight, if the line begins with XGBoost's label:weight.", b.Optional(b.Float),
		func(r *rows.LibSVMRow) **float64 { return &r.Weight }),
	b.NewField("qid", "The query id, if the line has one.", b.Optional(b.Uint64),
		func(r *rows.LibSVMRow) **uint64 { return &r.QID }),
	b.NewField("indices", "The indices as the file has them, neither rebased nor sorted.", b.List(featureIndex),
		func(r *rows.LibSVMRow) *[]uint64 { return &r.Indices }),
	b.NewField("values", "The value for each index.", b.Vector,
		func(r *rows.LibSVMRow) *floats.Vector { return &r.Values }),
	lineField(func(r *rows.LibSVMRow) *int { return &r.Line }),
)

type libsvmSource = opened[rows.LibSVMRow, *rows.LibSVMReader]

func (g *grants) libsvm(caller *b.Instance, path string, o sparseReading) (*libsvmSource, error) {
	source, err := openReader(g, caller, path, rows.NewLibSVMReader,
		rows.SparseOptions{Lines: o.forFile(caller, path), Bits: o.bits})
	return &source, err
}

var slotSchema = b.Derive(b.List(b.Record("Slot",
	b.NewField("name", "The slot's key in each sample.", b.String, func(s *rows.Slot) *string { return &s.Name }),
	b.NewField("type", "Whether it holds numbers or ids.", b.Word(string(rows.FloatSlot), string(rows.Uint64Slot)),
		func(s *rows.Slot) *string { return (*string)(&s.Type) }),
)), func(schema []rows.Slot) ([]rows.Slot, error) { return schema, rows.CheckSlots(schema) }, nil)

type vectorOrIDs = b.Either[floats.Vector, []uint64]

var slotsType = fileIterator[map[string]vectorOrIDs, *slotSource]("Slots", "The samples of a MultiSlot file.", "sample",
	b.Map(b.OneOf(b.Vector, b.List(b.Uint64))), nil)

type slotSource struct {
	opened[[]rows.SlotValues, *rows.SlotReader]
	schema []rows.Slot
}

func (s *slotSource) Next() (map[string]vectorOrIDs, error) {
	sample, err := s.opened.Next()
	if err != nil {
		return nil, err
	}
	byName := make(map[string]vectorOrIDs, len(sample))
	for i, slot := range s.schema {
		byName[slot.Name] = vectorOrIDs{First: sample[i].Floats, Second: sample[i].IDs,
			IsSecond: slot.Type == rows.Uint64Slot}
	}
	return byName, nil
}

func (g *grants) slots(caller *b.Instance, path string, schema []rows.Slot, o sparseReading) (*slotSource, error) {
	newReader := func(src io.Reader, options rows.SparseOptions) (*rows.SlotReader, error) {
		return rows.NewSlotReader(src, schema, options)
	}
	source, err := openReader(g, caller, path, newReader, rows.SparseOptions{Lines: o.forFile(caller, path), Bits: o.bits})
	return &slotSource{source, schema}, err
}
