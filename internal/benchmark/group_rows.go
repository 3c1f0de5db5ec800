package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
)

// release is the commit that the JavaScript loop is measured against.
const release = "3d12f1b"

func groupRowsInLua(b *bench) error {
	lua, peerErr := installed("lua5.1")
	table, tableErr := b.peer("narrow.csv")
	if err := cmp.Or(tableErr, peerErr); err != nil {
		return err
	}
	peer := printing("lua5.1, `io.lines` and a pattern", lua, b.script("group_rows_stock.lua"), table)
	return groupRows(b, "Lua", "group_rows.lua", table, peer, atMost(1.5))
}

func groupRowsInJavaScript(b *bench) error {
	table, err := b.peer("narrow.csv")
	if err != nil {
		return err
	}
	released, err := b.buildRelease()
	if err != nil {
		return err
	}
	peer := printing("Sennit at "+release, released, b.script("group_rows.js"), table)
	return groupRows(b, "JavaScript", "group_rows.js", table, peer, atMost(0.5))
}

func groupRows(b *bench, language, script, table string, peer contender, target goal) error {
	sennit, err := b.sennit()
	if err != nil {
		return err
	}
	best, err := race(b.rounds, printing("Sennit", sennit, b.script(script), table), peer)
	if err != nil {
		return err
	}
	name := "group-by over `files.rows` in " + language
	b.rows = append(b.rows,
		timeRow(name, peer.name, best[0].wall, best[1].wall, target),
		memoryRow(name+", peak memory", peer.name, best[0].peak, best[1].peak, 96))
	return nil
}

// buildRelease compiles the released command from the repository's history, and returns the program's path.
func (b *bench) buildRelease() (string, error) {
	source := filepath.Join(b.scratch, "release")
	if exec.Command("git", "clone", "--shared", "--no-checkout", b.root, source).Run() != nil ||
		exec.Command("git", "-C", source, "checkout", release).Run() != nil {
		return "", missing("git cannot check out " + release + "; use a clone with history")
	}
	program, err := (&bench{root: source, scratch: source}).sennit()
	if err != nil {
		return "", fmt.Errorf("at %s: %w", release, err)
	}
	return program, nil
}
