package std

import (
	"slices"

	b "github.com/sennit/sennit/bindings"
	"github.com/sennit/sennit/bindings/std/internal/plainjson"
	"github.com/sennit/sennit/core/records"
)

type jsonlReading struct {
	reading
	decoding plainjson.Options
	onError  *errorHandler
}

var (
	jsonlOptions = b.Options("JsonlOptions", slices.Concat(
		readingFields(func(o *jsonlReading) *reading { return &o.reading }),
		jsonDecodingFields(func(o *jsonlReading) *plainjson.Options { return &o.decoding }),
		[]b.Field[jsonlReading]{onErrorField(func(o *jsonlReading) **errorHandler { return &o.onError })},
	)...)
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
	o.decoding.Replace = o.replace
	source, err := openReader(g, caller, path, records.NewJSONReader[any], records.JSONOptions[any]{
		Lines:   o.forFile(caller, path),
		Decode:  func(line []byte) (any, error) { return decodeJSON(caller, line, o.decoding) },
		OnError: o.onError.function(caller),
	})
	source.onError = o.onError
	return &jsonlSource{source}, err
}
