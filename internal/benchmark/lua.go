package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// libraries are other people's pure Lua, which peers/setup-lua unpacks. They show how the engine does on code that it
// was not tuned on, so profile other programs instead. Each has a driver, scripts/libraries/NAME_driver.lua.
var libraries = []struct{ name, file, work string }{
	{"basexx", "basexx.lua", "base 32, 64 and 85"},
	{"binaryheap", "binaryheap.lua", "shortest paths"},
	{"inspect", "inspect.lua", "showing nested tables"},
	{"markdown", "markdown.lua", "a document to HTML"},
	{"penlight", "pl/xml.lua", "templates and XML"},
	{"uri", "uri.lua", "resolving links"},
}

func luaPrograms(b *bench) error {
	lua, peerErr := installed("lua5.1")
	paths, globErr := b.testScripts("programs")
	sennit, err := b.sennit()
	embedded, embeddedErr := b.build("./internal/benchmark/embedded", "")
	stock, stockErr := b.build("./internal/benchmark/peers/gopherlua", "")
	if err := cmp.Or(err, embeddedErr, stockErr, globErr, peerErr); err != nil {
		return err
	}
	const command, inC, inGo, hosted, withSetup = 0, 1, 2, 3, 4 // the places of the contenders
	// Stock gopher-lua takes dozens of times as long as lua5.1 on one program, which flatters any mean that has it.
	const gopher, outlier = "stock gopher-lua", "`strings.lua`"
	var all, usual [][]sample
	for _, path := range paths {
		name := "`" + filepath.Base(path) + "`"
		best, err := race(b.rounds, printing("Sennit", sennit, path), printing("lua5.1", lua, path),
			printing(gopher, stock, path), printing("a host's VM", embedded, path),
			printing("a VM with a setup", embedded, "-setup", path))
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		b.rows = append(b.rows, timeRow(name+", CPU time", "lua5.1", best[command].cpu, best[inC].cpu, goal{}))
		all = append(all, best)
		if name != outlier {
			usual = append(usual, best)
		}
	}
	addMeans := func(name string, ours int, target goal) {
		b.rows = append(b.rows,
			timeRow(name, "lua5.1", meanCPU(all, ours), meanCPU(all, inC), target),
			timeRow(name, gopher, meanCPU(all, ours), meanCPU(all, inGo), goal{}),
			timeRow(name+", without "+outlier, gopher, meanCPU(usual, ours), meanCPU(usual, inGo), goal{}))
	}
	addMeans(fmt.Sprintf("those %d Lua programs, geometric mean of CPU time", len(paths)), command, atMost(1.5))
	addMeans("that mean in a Go host's VM", hosted, goal{})
	addMeans("that mean in a VM with a setup", withSetup, goal{})
	return nil
}

func luaLibraries(b *bench) error {
	lua, peerErr := installed("lua5.1")
	folder, folderErr := b.peer("lua")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr, folderErr); err != nil {
		return err
	}
	output := filepath.Join(b.scratch, "library.txt")
	var races [][]sample
	for _, library := range libraries {
		if _, err := b.peer("lua/" + library.file); err != nil {
			b.notes = append(b.notes, fmt.Sprintf("Skipped the library %s: %s.", library.name, err))
			continue
		}
		driver := b.script("libraries/" + library.name + "_driver.lua")
		best, err := race(b.rounds,
			writing("Sennit", output, sennit, driver, folder), writing("lua5.1", output, lua, driver, folder))
		if err != nil {
			return fmt.Errorf("%s: %w", library.name, err)
		}
		name := fmt.Sprintf("%s, %s, CPU time", library.name, library.work)
		b.rows = append(b.rows, timeRow(name, "lua5.1", best[0].cpu, best[1].cpu, goal{}))
		races = append(races, best)
	}
	if len(races) > 0 {
		name := fmt.Sprintf("those %d Lua libraries, geometric mean of CPU time", len(races))
		b.rows = append(b.rows, timeRow(name, "lua5.1", meanCPU(races, 0), meanCPU(races, 1), atMost(2)))
	}
	return nil
}

// meanCPU is the geometric mean of one contender's CPU time over several races.
func meanCPU(races [][]sample, contender int) time.Duration {
	var times []float64
	for _, best := range races {
		times = append(times, float64(best[contender].cpu))
	}
	return time.Duration(geometricMean(times))
}

func smallRecords(b *bench) error {
	lua, peerErr := installed("lua5.1")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	script, count := b.script("small_records.lua"), fmt.Sprint(b.records)
	best, err := race(b.rounds, printing("Sennit", sennit, script, count), printing("lua5.1", lua, script, count))
	if err != nil {
		return err
	}
	name := count + " Lua records of four fields"
	b.rows = append(b.rows,
		timeRow(name+", CPU time", "lua5.1", best[0].cpu, best[1].cpu, goal{}),
		memoryRatioRow(name+", peak memory", "lua5.1", best[0].peak, best[1].peak, atMost(1.5)))
	return nil
}

func manyConstants(b *bench) error {
	// A compiler that searches its constants one by one would take minutes, so the command is given a limit.
	const limit, limitStatus = 10 * time.Second, 3
	lua, peerErr := installed("lua5.1")
	sennit, err := b.sennit()
	if err := cmp.Or(err, peerErr); err != nil {
		return err
	}
	path := filepath.Join(b.scratch, "constants.lua")
	if err := os.WriteFile(path, []byte(dataFile(b.constants)), 0o644); err != nil {
		return err
	}
	name := fmt.Sprintf("loading a Lua file of %d different constants, CPU time", b.constants)
	best, err := race(b.rounds,
		printing("Sennit", sennit, "--timeout", limit.String(), path), printing("lua5.1", lua, path))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == limitStatus {
		b.rows = append(b.rows, row{work: name, ours: fmt.Sprintf("stopped after %v", limit)})
		return nil
	} else if err != nil {
		return err
	}
	b.rows = append(b.rows, timeRow(name, "lua5.1", best[0].cpu, best[1].cpu, goal{}))
	return nil
}

// dataFile is a program whose one function has that many different constants, half names and half numbers.
func dataFile(constants int) string {
	var source strings.Builder
	source.WriteString("local data = {\n")
	for i := range constants / 2 {
		fmt.Fprintf(&source, "  item%d = %d.5,\n", i, i)
	}
	source.WriteString(`}
local count, sum = 0, 0
for name, value in pairs(data) do count, sum = count + 1, sum + #name * value end
print(string.format("%d %.1f", count, sum))
`)
	return source.String()
}
