package node

import (
	"compress/gzip"
	"embed"
	"encoding/json"
	"io/fs"
	"maps"
	"sync"

	"github.com/sennit/sennit/internal/js/realm"
)

// cldrFiles has a folder of tables for each generator in cldr, with one table for each locale.
//
//go:embed cldr/*/*.json.gz
var cldrFiles embed.FS

// cldrTables holds each table that has been read, which all VMs share.
var cldrTables sync.Map

func cldrPath(folder, name string) string { return "cldr/" + folder + "/" + name + ".json.gz" }

func hasCLDR(folder, locale string) bool {
	_, err := fs.Stat(cldrFiles, cldrPath(folder, locale))
	return err == nil
}

// readCLDR decodes a file, which must exist.
func readCLDR[T any](folder, name string) (decoded T) {
	file, err := cldrFiles.Open(cldrPath(folder, name))
	realm.Must(err)
	text, err := gzip.NewReader(file)
	realm.Must(err)
	realm.Must(json.NewDecoder(text).Decode(&decoded))
	return decoded
}

// cldrTable returns a locale's table, with what it inherits from the one that its key "base" names. It must not be changed.
func cldrTable(folder, locale string) map[string]string {
	key := [2]string{folder, locale}
	if known, ok := cldrTables.Load(key); ok {
		return known.(map[string]string)
	}
	table := readCLDR[map[string]string](folder, locale)
	if base := table["base"]; base != "" {
		own := table
		table = maps.Clone(cldrTable(folder, base))
		maps.Copy(table, own)
	}
	cldrTables.Store(key, table)
	return table
}
