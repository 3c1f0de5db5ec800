package table

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/internal/sys/textutil"
)

var (
	plainWord = textutil.LazyRegexp(`^[-\pL\pN_./]+$`)
	// quotable matches text that advice can offer for pasting: it means the same between double quotes in a shell and
	// in a script, and has no comma, which would split the list of a command-line flag.
	quotable = textutil.LazyRegexp("^[^\"$`!\\\\,\\pC]{1,60}$")
)

// column names a column in a message.
func (t *Table) column(i int) string {
	if names := t.Names(); i < len(names) && names[i] != "" {
		return "column " + fault.Quote(names[i])
	}
	return "column " + strconv.Itoa(i+1)
}

// asText returns the advice on how to make a column text. It gives the position if the name could not be pasted.
func (t *Table) asText(i int) string {
	switch names := t.Names(); {
	case t.exact:
		return "take it out of `numbers`"
	case i < len(names) && quotable().MatchString(names[i]) && len(t.columnsNamed(names[i])) == 1:
		return "add `text` " + pasteable(names[i])
	case slices.Equal(t.columnsNamed(strconv.Itoa(i+1)), []int{i}):
		return "add `text` " + strconv.Itoa(i+1)
	}
	return "add its position to `label_columns`"
}

// missingOption returns the advice on how to make a word a missing value. The option replaces the default words, so the
// advice also lists those that the head of the file uses.
func (t *Table) missingOption(word []byte) string {
	if !quotable().Match(word) {
		return "it to `missing`"
	}
	list := t.missingSeen
	if !slices.Contains(list, string(word)) {
		list = slices.Concat(list, []string{string(word)})
	}
	return "`missing` " + pasteable(strings.Join(list, ","))
}

func pasteable(value string) string {
	if plainWord().MatchString(strings.ReplaceAll(value, ",", "")) {
		return value
	}
	return `"` + value + `"`
}

const noRowYet = "found no row up to here; set `skip` to the number of lines above the table"

// noNumericColumn is the cause and the fix for a table that is all text.
const noNumericColumn = "no column is numeric; read a table of text with `files.records`, " +
	"or set `sep`, `skip` or `missing` to suit the file"

// WithoutRaggedAdvice takes the advice to set `ragged` out of an error, for a caller that refuses that option.
func WithoutRaggedAdvice(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok && known.Advice.Topic == fault.Ragged {
		return known.Reworded(map[fault.Topic]string{fault.Ragged: ""})
	}
	return err
}
