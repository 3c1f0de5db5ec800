package table

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

// magicBytes is how much of a file's start otherFormat needs.
const magicBytes = 16

var binaryFormats = []struct{ magic, name, fix string }{
	{"\x93NUMPY", "a NumPy npy file", "load it as an array, or save it with numpy.savetxt"},
	{"PAR1\x15", "a Parquet file", exportIt},
	{"ARROW1\x00", "an Arrow file", exportIt},
	{"\x89HDF\r\n", "an HDF5 file", exportIt},
	{"SQLite format 3\x00", "an SQLite database", exportIt},
	{"\xd0\xcf\x11\xe0", "an Excel xls or other Office file", exportIt},
	{"MATLAB 5.0 MAT", "a MATLAB file", exportIt},
	{"<stata_dta>", "a Stata file", exportIt},
	{"%PDF-", "a PDF file", exportIt},
}

const exportIt = "export the table as CSV"

// otherFormat names the binary format that a file begins with, or gives nil.
func otherFormat(start []byte) *fault.Error {
	for _, format := range binaryFormats {
		if bytes.HasPrefix(start, []byte(format.magic)) {
			return fault.New(fault.Format, "this is %s, not a table of text; %s", format.name, format.fix)
		}
	}
	return nil
}

func checkZeroByte(d draft) error {
	for _, l := range d.source[:min(2, len(d.source))] {
		if at := bytes.IndexByte(l.Text, 0); at >= 0 && !d.options.Lines.Binary {
			return l.Locate(errorAt(at, fault.Encoding, "a table of text holds no zero byte; "+
				"if the file is UTF-16 without a byte order mark, set `encoding` to \"utf-16le\" or \"utf-16be\""))
		}
	}
	return nil
}

var (
	sparseLine = textutil.LazyRegexp(`^[-+.,\deE]+([ \t]+qid:\d+)?([ \t]+\d+:[-+.\deE]+)*[ \t]*(#.*)?$`)
	// sparsePair is an index and a value that cannot be a time of day.
	sparsePair = textutil.LazyRegexp(`[ \t](\d+:(\d|\d{3,}|-.*|\d?\.\d.*)|\d{3,}:\d\d)([ \t]|$)`)
	twoPairs   = textutil.LazyRegexp(`:.*:`)
	markup     = textutil.LazyRegexp(`(?i)^\s*<(\?xml|!doctype|html)`)
)

// checkOtherFormat refuses, by name, the text formats that are not tables. Setting `sep` turns the check off.
func checkOtherFormat(d draft) error {
	const enough = 20
	var top []Line
	for _, l := range d.source {
		if len(top) < enough && len(l.Text) > 0 && !d.HasCommentMark(l.Text) {
			top = append(top, l)
		}
	}
	if len(top) == 0 || d.options.Sep != "" {
		return nil
	}
	matches := func(pattern *regexp.Regexp) int {
		return countIf(top, func(l Line) bool { return pattern.Match(l.Text) })
	}
	switch first := top[0]; {
	case markup().Match(first.Text):
		return first.Refuse("this is HTML or XML, not a table of text; %s", exportIt)
	case first.Text[0] == '{' && json.Valid(first.Text):
		return first.Refuse("this is JSON, not a table; read a value on each line with `files.jsonl`")
	case slices.ContainsFunc(top, func(l Line) bool { return bytes.IndexByte(l.Text, ':') >= 0 }) &&
		matches(sparseLine()) == len(top) && matches(sparsePair()) > 0 && matches(twoPairs()) > 0:
		return first.Refuse("this is libsvm's sparse format, not a table; read it with `files.libsvm`, " +
			"or set `sep` to \" \" if the cells with a colon are text")
	}
	return nil
}
