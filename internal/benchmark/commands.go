package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

type work struct {
	name string
	run  func(*bench) error
}

// The works that measure memory come first, while this process is small: see peakMemory.
var works = []work{
	{"means", columnMeans},
	{"summarize-wide", wideSummary},
	{"summarize-narrow", narrowSummary},
	{"lua-group", groupRowsInLua},
	{"group-js", groupRowsInJavaScript},
	{"neighbours", neighbours},
	{"contraction", contraction},
	{"growth", growth},
	{"lua-records", smallRecords},
	{"jobs-encodings", jobs(encodingJobs...)},
	{"jobs-json", jobs(jsonJobs...)},
	{"jobs-output", jobs(outputJobs...)},
	{"jobs-words", jobs(wordJobs...)},
	{"jobs-tables", jobs(tableJobs...)},
	{"jobs-masks", jobs(maskJobs...)},
	{"jobs-tensors", jobs(tensorJobs()...)},
	{"simdutf", vectorTranscoding},
	{"portable", portableTranscoding},
	{"floats", floatParsing},
	{"convert", conversion},
	{"short-lines", shortLines},
	{"long-lines", longLines},
	{"streams", nodeStreams},
	{"start", startUp},
	{"lua-programs", luaPrograms},
	{"lua-libraries", luaLibraries},
	{"lua-constants", manyConstants},
	{"calls", calls},
}

func workNames() (names []string) {
	for _, w := range works {
		names = append(names, w.name)
	}
	return names
}

// chosenWorks returns the work of that name, or all whose names have it as their first word. No name chooses every work.
func chosenWorks(name string) (chosen []work) {
	for _, w := range works {
		if name == "" || w.name == name || strings.HasPrefix(w.name, name+"-") {
			chosen = append(chosen, w)
		}
	}
	return chosen
}

func columnMeans(b *bench) error {
	peer, peerErr := b.peer("column_means")
	table, tableErr := b.peer("vectors.txt")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, tableErr); err != nil {
		return err
	}
	contenders := []contender{
		printing("Sennit, Lua", sennit, b.script("column_means.lua"), table),
		printing("Sennit, JavaScript", sennit, b.script("column_means.js"), table),
		printing("C++, fast_float", peer, "fast_float", table),
		printing("C++, strtod", peer, "strtod", table),
	}
	best, err := race(b.rounds, contenders...)
	if err != nil {
		return err
	}
	const against = "C++, fast_float"
	fastFloat := best[2]
	for i, language := range []string{"Lua", "JavaScript"} {
		name := "column means in " + language
		b.rows = append(b.rows,
			timeRow(name, against, best[i].wall, fastFloat.wall, atMost([]float64{0.7, 1}[i])),
			timeRow(name+", CPU time", against, best[i].cpu, fastFloat.cpu, goal{}),
			memoryRow(name+", peak memory", against, best[i].peak, fastFloat.peak, 64))
	}
	b.rows = append(b.rows, timeRow("column means in Lua", "C++, strtod", best[0].wall, best[3].wall, goal{}))
	for i, c := range contenders {
		b.bars = append(b.bars, bar{label: c.name, time: best[i].wall, ours: i < 2})
	}
	return nil
}

func conversion(b *bench) error {
	iconv, peerErr := installed("iconv")
	texts, corpusErr := b.corpusFiles("text", ".utf8.txt")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, corpusErr); err != nil {
		return err
	}
	var wide []byte
	for _, path := range texts {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		// Sennit drops a leading BOM and iconv keeps it.
		units := utf16.Encode(bytes.Runes(bytes.TrimPrefix(text, []byte("\uFEFF"))))
		if wide, err = binary.Append(wide, binary.LittleEndian, units); err != nil {
			return err
		}
	}
	source, target := filepath.Join(b.scratch, "utf16.txt"), filepath.Join(b.scratch, "utf8.txt")
	if err := writeRepeated(source, wide, b.convertBytes/max(len(wide), 1)+1); err != nil {
		return err
	}
	best, err := race(b.rounds,
		writing("Sennit", target, sennit, "convert", "-f", "UTF-16LE", "-t", "UTF-8", source),
		writing("iconv", target, iconv, "-f", "UTF-16LE", "-t", "UTF-8", source))
	if err != nil {
		return err
	}
	name := fmt.Sprintf("`sennit convert`, %d MB of UTF-16 to a UTF-8 file", b.convertBytes/1e6)
	b.rows = append(b.rows, timeRow(name, "iconv", best[0].wall, best[1].wall, atMost(1.0/3)))
	return nil
}

func shortLines(b *bench) error {
	const lengths = 80
	var block []byte
	for length := range lengths {
		block = append(block, strings.Repeat("x", length*37%lengths)+"\n"...)
	}
	path := filepath.Join(b.scratch, "lines.txt")
	if err := writeRepeated(path, block, b.shortLines/lengths); err != nil {
		return err
	}
	return countLines(b, path, "of 0 to 79 bytes")
}

func longLines(b *bench) error {
	path, err := b.peer("vectors.txt")
	if err != nil {
		return err
	}
	return countLines(b, path, "of 100 numbers")
}

func countLines(b *bench, path, kind string) error {
	lua, peerErr := installed("lua5.1")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	best, err := race(b.rounds,
		printing("Sennit", sennit, b.script("count_lines.lua"), path),
		printing("lua5.1", lua, b.script("count_lines_stock.lua"), path))
	if err != nil {
		return err
	}
	name := fmt.Sprintf("counting %s lines %s in Lua", best[0].answer, kind)
	b.rows = append(b.rows, timeRow(name, "lua5.1, `io.lines`", best[0].wall, best[1].wall, atMost(1)))
	return nil
}

func startUp(b *bench) error {
	node, peerErr := installed("node")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	best, err := race(b.rounds, printing("Sennit", sennit, "-e", "x = 1"), printing("node", node, "-e", "x = 1"))
	if err != nil {
		return err
	}
	b.rows = append(b.rows, timeRow("`sennit -e` doing nothing", "`node -e`", best[0].wall, best[1].wall, atMost(0.25)))
	return nil
}

// writeRepeated makes an input, and syncs it so that the disk is idle when timing starts.
func writeRepeated(path string, block []byte, times int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	for range times {
		_, _ = out.Write(block) // Flush reports the error
	}
	return errors.Join(out.Flush(), file.Sync(), file.Close())
}
