package conformance

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

var tableReaders = []string{
	`for _ in files.records(path, options) do end`, `for _ in files.rows(path, options) do end`,
	`files.summarize(path, options)`, `tensor.read(path, options)`,
}

func readTable(t *testing.T, text, options, reader string) error {
	path := filepath.Join(t.TempDir(), "table.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	vm := start(t, engines[0], script.Config{
		Modules: std.Modules(std.AllFiles()), ModuleGlobals: true, Globals: map[string]any{"path": path},
	})
	_, err := vm.Eval(t.Context(), "local options = "+options+"; "+reader)
	return err
}

func TestALineOfTooManyCellsIsRefusedInLittleMemory(t *testing.T) {
	const cells = 2_000_001
	wide := func(cell string) string { return strings.Repeat(cell, cells) + "\n" }
	head := "a,b\n" + strings.Repeat("1,2\n", 2000)
	cases := []struct{ name, text, options string }{
		{"commas", wide(","), "{}"},
		{"past the head", head + wide(","), "{}"},
		{"a header", wide("a,") + "1,2\n", "{}"},
		{"in the head", "a,b\n1,2\n" + wide(",") + "3,4\n", "{}"},
		{"a given separator", wide(":"), `{sep = ":"}`},
		{"a separator from a hint", "sep=:\n" + wide(":"), "{}"},
		{"ragged", head + strings.Repeat("1,", cells) + "1\n", "{ragged = true}"},
		{"semicolons", wide(";"), "{}"},
		{"tabs", wide("\t"), "{}"},
		{"spaces", wide("1 "), "{}"},
		{"quotes", wide(`"",`), "{}"},
		{"quoted words", wide(`"a" `), "{}"},
		{"a stray quote", head + `5"` + wide(","), "{}"},
		{"after a cell of two lines", head + "\"a\nb\"" + wide(","), "{}"},
	}
	if testing.Short() {
		cases = cases[:2]
	}
	for _, c := range cases {
		readers := tableReaders
		if c.name == "ragged" {
			readers = readers[:2] // the others have no such option
		}
		for _, reader := range readers {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := readTable(t, c.text, c.options, reader)
			runtime.ReadMemStats(&after)
			if err == nil || script.AsError(err).Code != fault.Format || !strings.Contains(err.Error(), "2000000 cells") {
				t.Errorf("%s, %s: got %.200v", c.name, reader, err)
			}
			// This counts garbage too, such as the buffers that the line outgrew.
			if times := int(after.TotalAlloc-before.TotalAlloc) / len(c.text); times > 20 {
				t.Errorf("%s, %s: allocated %d times the file's size", c.name, reader, times)
			}
		}
	}
}

func TestWideTablesAndLongCellsAreRead(t *testing.T) {
	if testing.Short() {
		t.Skip("the files are large")
	}
	row := strings.Repeat("1.5,", 199_999) + "2\n"
	for _, reader := range tableReaders {
		if err := readTable(t, row+row, "{header = false}", reader); err != nil {
			t.Errorf("200,000 columns, %s: %v", reader, err)
		}
	}
	for _, cell := range []string{`"` + strings.Repeat(",", 2_100_000) + `"`, strings.Repeat("a ", 2_100_000)} {
		for _, reader := range tableReaders[:2] {
			if err := readTable(t, "x;note\n1;short\n2;"+cell+"\n3;short\n", "{}", reader); err != nil {
				t.Errorf("a long cell, %s: %.200v", reader, err)
			}
		}
	}
}
