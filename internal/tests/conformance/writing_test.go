package conformance

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/runtime/script"
)

func TestWritingAndConverting(t *testing.T) {
	t.Chdir(t.TempDir())
	run(t,
		gives(nil, "files.write_bytes", "raw.gz", []byte("\xff")),
		gives("\xff", "files.read_bytes", "raw.gz"),
		Case{Source: both(
			`local w = files.create("a.gz", {encoding = "utf-16"}); w:write("é\r\n"); w:write("x€\n"); w:close(); w:close()`,
			`const w = files.create("a.gz", {encoding: "utf-16"}); w.write("é\r\n"); w.write("x€\n"); w.close(); w.close()`)},
		gives(nil, "files.convert", "a.gz", "b.txt", Fields{"to": "windows-1252", "newline": "cr"}),
		gives("\xe9\rx\x80\r", "files.read_bytes", "b.txt"),
		fails(fault.Encoding, "a.gz: line 2, column 2, offset 10", "files.convert", "a.gz", "b.txt", Fields{"to": "latin1"}),
		fails(fault.Encoding, "b.txt: line 1, column 1, offset 0", "files.convert", "b.txt", "b.txt"),
		fails(fault.Argument, "crlf", "files.convert", "b.txt", "b.txt", Fields{"newline": "dos"}),
		fails(fault.IO, "none", "files.convert", "none", "b.txt"),
		gives(nil, "files.convert", "b.txt", "b.txt", Fields{"from": "windows-1252", "bom": true, "newline": "lf"}),
		gives("\xef\xbb\xbfé\nx€\n", "files.read_bytes", "b.txt"),
		gives(nil, "files.convert", "b.txt", "b.txt", Fields{"to": "ascii", "errors": "replace"}),
		gives("?\nx?\n", "files.read_bytes", "b.txt"),
		gives(list("a.gz", "b.txt", "raw.gz"), "files.glob", "**"),
		gives(list(), "files.glob", ".*"),
	)
}

func TestAnOpenWriterSharesTheScriptsFate(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		t.Chdir(t.TempDir())
		vm := start(t, engine, script.Config{Modules: std.Modules(std.AllFiles()), ModuleGlobals: true})
		for i, source := range []string{
			pick(`files.create("f"):write("old")`, `files.create("f").write("old")`),
			pick(`files.create("f"):write("new"); error("no")`, `files.create("f").write("new"); throw new Error("no")`),
			pick(`local w = files.create("f", {encoding = "ascii"}); w:write("new"); pcall(w.write, w, "é")`,
				`const w = files.create("f", {encoding: "ascii"}); w.write("new"); try { w.write("é") } catch {}`),
		} {
			err := vm.Run(t.Context(), "script", source)
			data, _ := os.ReadFile("f")
			if left, _ := os.ReadDir("."); (err == nil) != (i == 0) || string(data) != "old" || len(left) != 1 {
				t.Errorf("%s: got %v, %q, %v", source, err, data, left)
			}
		}
	})
}

// conversation gives one piece for each read, and notes what had been written by then.
type conversation struct {
	pieces []string
	log    strings.Builder
}

func (c *conversation) Read(p []byte) (int, error) {
	c.log.WriteByte('|')
	if len(c.pieces) == 0 {
		return 0, io.EOF
	}
	n := copy(p, c.pieces[0])
	c.pieces = c.pieces[1:]
	return n, nil
}

func TestStandardInputIsAnsweredAsItArrives(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		for _, source := range []string{
			pick(`for line in files.lines("-") do files.write("-", line .. "\n") end`,
				`for (const line of files.lines("-")) files.write("-", line + "\n")`),
			pick(`files.convert("-", "-", {newline = "lf"})`, `files.convert("-", "-", {newline: "lf"})`),
		} {
			c := &conversation{pieces: []string{"B\n", "b\r", "\nc\r", "d\n"}}
			vm := start(t, engine, script.Config{Modules: std.Modules(std.Stdio(c, &c.log)), ModuleGlobals: true})
			if err := vm.Run(t.Context(), "script", source); err != nil || c.log.String() != "|B\n|b\n|c\n|d\n|" {
				t.Errorf("%s: got %q, %v", source, c.log.String(), err)
			}
		}
	})
}

// scarceFiles runs out of descriptors as a process does.
type scarceFiles struct {
	fs.FS
	free int
}

type scarceFile struct {
	fs.File
	owner *scarceFiles
}

func (s *scarceFiles) Open(name string) (fs.File, error) {
	if s.free == 0 {
		return nil, syscall.EMFILE
	}
	s.free--
	file, err := s.FS.Open(name)
	return scarceFile{file, s}, err
}

func (f scarceFile) Close() error {
	f.owner.free++
	return f.File.Close()
}

func TestDroppedReadersGiveBackTheirDescriptors(t *testing.T) {
	eachEngine(t, func(t *testing.T, engine script.Engine, pick func(lua, js string) string) {
		disk := &scarceFiles{fstest.MapFS{"f": {Data: []byte("a\nb\n")}}, 50}
		vm := start(t, engine, script.Config{Modules: std.Modules(std.ReadFrom(disk)), ModuleGlobals: true})
		if err := vm.Run(t.Context(), "script", pick(
			`for _ = 1, 1000 do for _ in files.lines("f") do break end end`,
			`for (let i = 0; i < 1000; i++) files.lines("f").next()`)); err != nil {
			t.Error(err)
		}
	})
}
