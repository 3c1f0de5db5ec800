package regexps

import (
	_ "embed" // for the table
	"strings"
	"sync"
)

// emojiTable has Unicode's emoji, with their licence. Each property has a line with @ and its name, and then its
// strings. emoji_generate.mjs writes it.
//
//go:embed emoji.txt
var emojiTable string

var emoji = sync.OnceValue(func() map[string][][]rune {
	_, words, _ := strings.Cut(emojiTable, "\n@")
	properties := map[string][][]rune{}
	for section := range strings.SplitSeq(words, "\n@") {
		fields := strings.Fields(section)
		for _, text := range fields[1:] {
			properties[fields[0]] = append(properties[fields[0]], []rune(text))
		}
		properties["RGI_Emoji"] = append(properties["RGI_Emoji"], properties[fields[0]]...)
	}
	return properties
})

// emojiOf returns the members of a property of strings, or nil for any other name. See
// https://tc39.es/ecma262/#table-binary-unicode-properties-of-strings.
func emojiOf(name string) [][]rune {
	if !strings.HasPrefix(name, "RGI_") && name != "Basic_Emoji" && name != "Emoji_Keycap_Sequence" {
		return nil
	}
	return emoji()[name]
}
