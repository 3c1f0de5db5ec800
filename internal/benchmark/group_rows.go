package main

import (
	"cmp"
	"path/filepath"
)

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
	node, peerErr := installed("node")
	table, tableErr := b.peer("narrow.csv")
	if err := cmp.Or(tableErr, peerErr); err != nil {
		return err
	}
	peer := printing("Node, `readline` and `split`", node,
		filepath.Join(b.root, "internal", "benchmark", "peers", "group_rows.cjs"), table)
	return groupRows(b, "JavaScript", "group_rows.js", table, peer, goal{})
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
