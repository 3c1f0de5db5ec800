package utf

import (
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/sennit/sennit/core/fault"
)

var unicodeNames = [firstLegacy]struct{ name, aliases, note string }{
	Auto:    {name: "auto", note: "reads as a byte order mark says, else UTF-8; writes UTF-8"},
	UTF8:    {name: "utf-8", aliases: "u8 cp65001 utf8mb4 utf8nobom csutf8"},
	UTF16LE: {name: "utf-16le", aliases: "ucs-2le ucs-2 cp1200 unicodelittle unicodelittleunmarked"},
	UTF16BE: {name: "utf-16be", aliases: "ucs-2be cp1201 unicodebig unicodebigunmarked bigendianunicode"},
	UTF32LE: {name: "utf-32le", aliases: "ucs-4le cp12000"},
	UTF32BE: {name: "utf-32be", aliases: "ucs-4be ucs-4 cp12001 bigendianutf32"},
	UTF16:   {name: "utf-16", aliases: "u16 unicode", note: eitherOrder},
	UTF32:   {name: "utf-32", aliases: "u32", note: eitherOrder},
	utf8BOM: {name: "utf-8-sig", aliases: "utf-8-bom", note: "writes a byte order mark"},
}

const eitherOrder = "reads as a byte order mark says, else little-endian; writes a mark"

// Description is what a list of encodings says about one.
type Description struct {
	Name    string
	Aliases []string
	Note    string // what the name alone does not tell, if anything
}

// Descriptions lists every encoding that Lookup knows.
func Descriptions() []Description {
	var all []Description
	for _, form := range unicodeNames {
		all = append(all, Description{form.name, strings.Fields(form.aliases), form.note})
	}
	for _, set := range charsets {
		all = append(all, Description{set.name, strings.Fields(set.aliases), set.note})
	}
	return all
}

// Lookup returns the encoding with the given name, ignoring case and punctuation. A code page's number may stand
// alone, or after cp, ibm, ms, win or windows. "latin1" is ISO-8859-1 and "ascii" has 128 characters: unlike in a web
// browser, neither stands for windows-1252.
func Lookup(name string) (Encoding, error) {
	folded := foldName(name)
	if enc, ok := byName()[folded]; ok {
		return enc, nil
	}
	unknown := fault.New(fault.Argument, "unknown encoding %s; ", fault.Quote(name))
	if folded == "ansi" || folded == "oem" || folded == "mbcs" {
		unknown.Message += "it differs from one computer to the next, so name the code page, " +
			`such as "windows-1252" or "cp850"`
	} else if meant, ok := misspelt(name); ok {
		unknown.Message += "did you mean " + fault.Quote(meant) + "?"
	} else {
		return Auto, unknown.Advise(fault.EncodingNames, `use a name such as "utf-8", "utf-16le" or "windows-1252"`)
	}
	return Auto, unknown
}

// misspelt finds a known name with the same final number, whose letters differ by one typing mistake. Names that
// are alike in other ways, as cp864 and cp865 or koi8-t and koi8-r, belong to different encodings.
func misspelt(name string) (meant string, found bool) {
	const shortestWord, longestWord = 3, 20
	word, number := splitNumber(name)
	if number == "" || len(word) < shortestWord || len(word) > longestWord {
		return "", false
	}
	for _, known := range Descriptions() {
		for _, candidate := range append([]string{known.Name}, known.Aliases...) {
			otherWord, otherNumber := splitNumber(candidate)
			if number == otherNumber && oneEditApart(word, otherWord) {
				return candidate, true
			}
		}
	}
	return "", false
}

func oneEditApart(a, b string) bool {
	for i := 0; i+1 < len(a); i++ {
		if a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return true
		}
	}
	return levenshtein.ComputeDistance(a, b) == 1
}

var punctuation = strings.NewReplacer("-", "", "_", "", " ", "", ".", "", ":", "")

// splitNumber gives a name in lower case and without punctuation, cut before the digits that end it.
func splitNumber(name string) (word, number string) {
	bare := punctuation.Replace(strings.ToLower(name))
	word = strings.TrimRight(bare, "0123456789")
	return word, bare[len(word):]
}

func foldName(name string) string {
	word, number := splitNumber(name)
	switch word {
	case "", "cp", "ibm", "csibm", "ms", "win", "windows":
		return "cp" + strings.TrimLeft(number, "0")
	}
	return word + number
}

var byName = sync.OnceValue(func() map[string]Encoding {
	index := map[string]Encoding{}
	for i, known := range Descriptions() {
		for _, name := range append(known.Aliases, known.Name) {
			index[foldName(name)] = Encoding(i)
		}
	}
	return index
})
