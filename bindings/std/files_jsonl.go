package std

import (
	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std/internal/plainjson"
	"github.com/sennit/sennit/core/records"
)

type jsonlReading struct {
	reading
	decoding plainjson.Options
}

var (
	jsonlOptions = b.Options("JsonlOptions", append(readingFields(func(o *jsonlReading) *reading { return &o.reading }),
		jsonDecodingFields(func(o *jsonlReading) *plainjson.Options { return &o.decoding })...)...)
	jsonlType = fileIterator[any, *jsonlSource]("JsonLines", "The values of a JSON Lines file.", "value", b.Data, nil)
)

type jsonlSource struct {
	opened[*records.JSONReader[any]]
}

func (s *jsonlSource) Next() (any, error) {
	value, err := s.reader.Next()
	s.count(err)
	return value, err
}

func (g *grants) jsonl(caller *b.Instance, path string, o jsonlReading) (*jsonlSource, error) {
	source, err := openReader(g, caller, path, records.NewJSONReader[any], records.JSONOptions[any]{
		Lines:  o.forFile(caller, path),
		Decode: func(line []byte) (any, error) { return decodeJSON(caller, line, o.decoding) },
	})
	return &jsonlSource{source}, err
}
