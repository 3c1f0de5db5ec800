package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sennit/sennit/core/utf"
)

var encodingJobs = slices.Concat(
	bothWays("Shift_JIS", "Japanese", false), bothWays("GBK", "Chinese", false), bothWays("EUC-KR", "Korean", false),
	bothWays("ISO-2022-JP", "Japanese", false),
	bothWays("Shift_JIS", "Japanese", true), bothWays("GBK", "Chinese", true), bothWays("EUC-KR", "Korean", true),
)

func bothWays(encoding, language string, inScripts bool) []job {
	return []job{recodeJob(encoding, "UTF-8", language, inScripts), recodeJob("UTF-8", encoding, language, inScripts)}
}

// recodeJob converts a text of the corpus, with the command or else with the utf module.
func recodeJob(from, to, language string, inScripts bool) job {
	title := fmt.Sprintf("`sennit convert`, %s to %s", from, to)
	if inScripts {
		title = fmt.Sprintf("`utf.convert` of a whole file, %s to %s", from, to)
	}
	return job{title: title, peer: "iconv", goals: [2]float64{0.7, 0.7}, small: 1e5, large: 5e7,
		prepare: func(b *bench, sennit string, size int) (trial, error) {
			iconv, peerErr := installed("iconv")
			block, err := textIn(b, language, from, to)
			if err := cmp.Or(err, peerErr); err != nil {
				return trial{}, err
			}
			source, target := filepath.Join(b.scratch, "source.txt"), filepath.Join(b.scratch, "target.txt")
			times := max(size/len(block), 1)
			sides := []contender{writing("Sennit", target, sennit, "convert", "-f", from, "-t", to, source)}
			if inScripts {
				sides = []contender{
					writing("Lua", target, sennit, b.script("recode.lua"), from, to, source),
					writing("JavaScript", target, sennit, b.script("recode.js"), from, to, source),
				}
			}
			sides = append(sides, writing("iconv", target, iconv, "-f", from, "-t", to, source))
			return trial{input: fmt.Sprintf("%.2f MB", float64(times*len(block))/1e6), sides: sides},
				writeRepeated(source, block, times)
		}}
}

// textIn gives the corpus's text of a language in the encoding from, with "?" for what either encoding lacks.
func textIn(b *bench, language, from, to string) ([]byte, error) {
	paths, err := b.corpusFiles("text", language+"-Lipsum.utf8.txt")
	if err != nil {
		return nil, err
	}
	text, readErr := os.ReadFile(paths[0])
	source, sourceErr := utf.Lookup(from)
	target, targetErr := utf.Lookup(to)
	if err := cmp.Or(readErr, sourceErr, targetErr); err != nil {
		return nil, err
	}
	text, _ = utf.Recode(nil, append(text, '\n'), utf.UTF8, target, utf.Options{Replace: true}) // it refuses nothing
	return utf.Recode(nil, text, target, source, utf.Options{Replace: true})
}
