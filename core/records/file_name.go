package records

import (
	"path"
	"slices"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/compression"
)

// otherFormats has the endings that promise something other than a table of text, by what to do instead.
var otherFormats = map[string][]string{
	", or write the text of `json.encode` with `files.create`": {".json", ".jsonl", ".ndjson", ".geojson"},
	", or use `tensor.save`":                                   {".npy", ".npz", ".safetensors"},
	", which spreadsheets open":                                {".xlsx", ".xls", ".xlsm", ".xlsb", ".ods", ".numbers"},
	"": {
		".parquet", ".pq", ".arrow", ".feather", ".orc", ".avro", ".h5", ".hdf5", ".nc", ".mat", ".pkl", ".pickle", ".pt",
		".rds", ".rdata", ".dta", ".sav", ".sas7bdat", ".dbf", ".db", ".sqlite", ".sqlite3", ".duckdb",
		".xml", ".html", ".yaml", ".yml", ".toml", ".pdf", ".docx", ".tar", ".tgz",
	},
}

// endingOf gives the ending of a file's name in lower case, and passes over that of its compression.
func endingOf(name string) string {
	name = strings.ToLower(name)
	if ending := path.Ext(name); compression.BySuffix(ending) != compression.None {
		name = strings.TrimSuffix(name, ending)
	}
	return path.Ext(name)
}

func separatorFor(name string) string {
	if ending := endingOf(name); ending == ".tsv" || ending == ".tab" {
		return "\t"
	}
	return ","
}

func refuseOtherFormat(name string) error {
	ending := endingOf(name)
	for otherFix, endings := range otherFormats {
		if slices.Contains(endings, ending) {
			err := fault.New(fault.Argument, "a table is written as CSV, which a %s file is not; "+
				"end the name in .csv or .tsv%s", ending, otherFix)
			err.Path = name
			return err
		}
	}
	return nil
}
