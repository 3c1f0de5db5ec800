package rows

import (
	"bytes"
	"io"
	"math"
	"math/bits"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/floats"
)

// LibSVMRow is one line of a libsvm file. It shares no memory with the reader.
type LibSVMRow struct {
	Label   float64
	QID     *uint64  // nil if the line has none
	Indices []uint64 // as in the file and in its order; each is exact as a double
	Values  floats.Vector
	Line    int      // from 1; 0 in a shard
	Weight  *float64 // nil unless the line begins with XGBoost's "label:weight"
}

// LibSVMReader reads lines of the form "label[:weight] [qid:id] index:value ... [# comment]", as described in
// https://xgboost.readthedocs.io/en/stable/tutorials/input_format.html. Indices may come in any order, as feature
// hashing writes them, but not twice in a line.
type LibSVMReader struct {
	in     tokenReader
	sorted []uint64 // scratch for finding a repeat among unordered indices
}

// NewLibSVMReader returns a reader of src, which it never closes. For a shard, src must be an io.Seeker.
func NewLibSVMReader(src io.Reader, o SparseOptions) (*LibSVMReader, error) {
	in, err := newTokenReader(src, o)
	if err != nil {
		return nil, err
	}
	return &LibSVMReader{in: in}, nil
}

// Close releases the reader's buffers. Next then returns io.EOF.
func (r *LibSVMReader) Close() {
	r.in.close()
	r.sorted = nil
}

// Next returns the next row, or io.EOF. Blank lines and comments are skipped.
// After an error every call returns that error.
func (r *LibSVMReader) Next() (LibSVMRow, error) {
	in := &r.in
	for in.nextLine() {
		in.line, _, _ = bytes.Cut(in.line, []byte("#"))
		label := in.token()
		if len(label) == 0 {
			continue
		}
		row := LibSVMRow{Line: in.lines.Line()}
		if in.err = r.labelAndWeight(&row, label); in.err != nil {
			break
		}
		if in.err = r.features(&row); in.err == nil {
			return row, nil
		}
	}
	return LibSVMRow{}, in.err
}

// labelAndWeight reads the first token of a line.
func (r *LibSVMReader) labelAndWeight(row *LibSVMRow, token []byte) (err error) {
	in := &r.in
	label, weightText, weighted := bytes.Cut(token, []byte(":"))
	// Multi-label files write a row that has no label as a space and then its pairs.
	if weighted && (in.start > 0 || len(label) == 0 || string(label) == "qid") {
		return in.refuse(in.start, fault.Format, "the line begins with %s, not with a label; put one number and a space "+
			"before the pairs, or label:weight at the very start of the line", fault.Quote(in.line[:in.end]))
	}
	row.Label, err = r.label(label)
	if err != nil || !weighted {
		return err
	}
	weight, problem := wholeFloat(weightText)
	if problem == "" && (weight < 0 || math.IsNaN(weight) || math.IsInf(weight, 0)) {
		problem = "must be finite and 0 or more; if this is a feature, put a label and a space before it"
	}
	if problem != "" {
		return in.refuse(in.end-len(weightText), fault.Number, "the weight %s %s", fault.Quote(weightText), problem)
	}
	row.Weight = new(weight)
	return nil
}

func (r *LibSVMReader) label(text []byte) (float64, error) {
	in := &r.in
	label, problem := wholeFloat(text)
	switch {
	case problem == "" && doubleRounds(text):
		problem = "would be rounded, being past 2^53; put an id in `qid` instead"
	case problem == "":
		return label, nil
	case bytes.IndexByte(text, ',') >= 0 && len(bytes.Trim(text, "+-.,0123456789")) == 0:
		return 0, in.refuse(in.start, fault.Format, "%s looks like several labels, and multi-label lines are not supported; "+
			"give each line one label, with a point if it has decimals", fault.Quote(text))
	}
	return 0, in.refuse(in.start, fault.Number, "the label %s %s", fault.Quote(text), problem)
}

func (r *LibSVMReader) features(row *LibSVMRow) error {
	in := &r.in
	first := in.end
	if id, found := bytes.CutPrefix(in.token(), []byte("qid:")); found {
		qid, problem := wholeUint(id)
		if problem != "" {
			return in.refuse(in.end-len(id), fault.Number, "the qid %s %s", fault.Quote(id), problem)
		}
		row.QID, first = new(qid), in.end
	}
	in.end = first

	rest := in.line[first:]
	most := min(bytes.Count(rest, []byte(":")), len(rest)/len(" 1:1"))
	row.Indices, row.Values = make([]uint64, 0, most), floats.Make(in.bits, 0, most)
	ascending := true
	for pair := in.token(); len(pair) > 0; pair = in.token() {
		colon := bytes.IndexByte(pair, ':')
		if colon <= 0 || colon == len(pair)-1 {
			return in.refuse(in.start, fault.Format,
				`%s is not a pair; write an index, a colon and a value with no space, as in "3:0.5"`, fault.Quote(pair))
		}
		index, err := r.index(pair[:colon])
		if err != nil {
			return err
		}
		value := pair[colon+1:]
		if problem := in.appendValue(&row.Values, value); problem != "" {
			return in.refuse(in.end-len(value), fault.Number, "the value %s of index %d %s", fault.Quote(value), index, problem)
		}
		if n := len(row.Indices); n > 0 && index <= row.Indices[n-1] {
			ascending = false
		}
		row.Indices = append(row.Indices, index)
	}
	if ascending {
		return nil
	}
	return r.refuseRepeat(row.Indices, first)
}

func (r *LibSVMReader) index(text []byte) (uint64, error) {
	in := &r.in
	index, problem := wholeUint(text)
	switch {
	case problem == "" && bits.Len64(index)-bits.TrailingZeros64(index) > 53:
		problem = "would be rounded, being past 2^53; number the features with smaller indices"
	case problem == "":
		return index, nil
	case string(text) == "qid":
		return 0, in.refuse(in.start, fault.Format, "this qid is out of place; give at most one, straight after the label")
	}
	return 0, in.refuse(in.start, fault.Number, "the index %s %s", fault.Quote(text), problem)
}

// refuseRepeat reports the first index that comes a second time among the pairs from byte first on.
func (r *LibSVMReader) refuseRepeat(indices []uint64, first int) error {
	r.sorted = append(r.sorted[:0], indices...)
	slices.Sort(r.sorted)
	distinct := slices.Compact(r.sorted)
	if len(distinct) == len(indices) {
		return nil
	}
	in := &r.in
	in.end = first
	seen := make([]bool, len(distinct))
	for i := 0; ; i++ {
		in.token()
		rank, _ := slices.BinarySearch(distinct, indices[i])
		if seen[rank] {
			return in.refuse(in.start, fault.Format, "the index %d is repeated; give each index once in a line", indices[i])
		}
		seen[rank] = true
	}
}
