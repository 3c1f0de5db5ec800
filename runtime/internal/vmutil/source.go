package vmutil

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

// PrepareSource drops a BOM and turns a #! line into a comment, so that lines keep their numbers.
func PrepareSource(name, text, comment string, maxSize int) (string, *script.Error) {
	if len(text) > maxSize {
		return "", &script.Error{Code: fault.Limit, File: name,
			Message: fmt.Sprintf("the source takes %d bytes, past the limit of %d; split it into smaller files, "+
				"or raise the engine's WithMaxSource", len(text), maxSize)}
	}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return "", &script.Error{Code: fault.Encoding, File: name, Message: "the script is saved as UTF-16; save it as UTF-8"}
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.HasPrefix(text, "#!") {
		text = comment + " " + text[len("#!"):]
	}
	return text, nil
}

// SourceLine returns line number (from 1) of text, without its ending.
func SourceLine(text string, number int) string {
	for line := range strings.Lines(text) {
		number--
		if number == 0 {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}

// SourceColumn counts characters, from 1, up to a byte offset in line.
func SourceColumn(line string, offset int) int {
	return utf8.RuneCountInString(line[:min(max(offset, 0), len(line))]) + 1
}
