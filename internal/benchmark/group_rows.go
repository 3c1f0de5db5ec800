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
	return groupRows(b, table, peer, atMost(0.8),
		spelling{"Lua, with `row.labels[1]`", "group_rows.lua"}, spelling{"Lua, with `row.label`", "group_rows_label.lua"})
}

func groupRowsInJavaScript(b *bench) error {
	node, peerErr := installed("node")
	table, tableErr := b.peer("narrow.csv")
	if err := cmp.Or(tableErr, peerErr); err != nil {
		return err
	}
	peer := printing("Node, `readline` and `split`", node,
		filepath.Join(b.root, "internal", "benchmark", "peers", "group_rows.cjs"), table)
	return groupRows(b, table, peer, goal{}, spelling{"JavaScript", "group_rows.js"})
}

// spelling is one way to write the group-by.
type spelling struct{ name, script string }

func groupRows(b *bench, table string, peer contender, target goal, spellings ...spelling) error {
	sennit, err := b.sennit()
	if err != nil {
		return err
	}
	contenders := []contender{peer}
	for _, s := range spellings {
		contenders = append(contenders, printing(s.script, sennit, b.script(s.script), table))
	}
	best, err := race(b.rounds, contenders...)
	if err != nil {
		return err
	}
	theirs := best[0]
	for i, ours := range best[1:] {
		name := "group-by over `files.rows` in " + spellings[i].name
		b.rows = append(b.rows,
			timeRow(name, peer.name, ours.wall, theirs.wall, target),
			memoryRow(name+", peak memory", peer.name, ours.peak, theirs.peak, 96))
	}
	return nil
}
