//go:build unix

package conformance

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/core/fault"
	"github.com/sennit/sennit/core/files"
	"github.com/sennit/sennit/runtime/script"
)

var (
	snakeCase   = regexp.MustCompile(`_[a-z]`)
	luaOption   = regexp.MustCompile(`(\w) = `)
	everyWorker = slices.Concat(everyEngine, workers)
)

// chore runs Lua's spelling of a call in either language.
type chore struct {
	*testing.T
	vm *script.VM
	js bool
}

func startChore(t *testing.T, engine script.Engine, grants ...std.Option) chore {
	config := script.Config{Modules: std.Modules(grants...), ModuleGlobals: true}
	return chore{t, start(t, engine, config), engine.Name() == "js"}
}

func (c chore) eval(source string) (any, error) {
	if c.js {
		source = snakeCase.ReplaceAllStringFunc(source, func(s string) string { return strings.ToUpper(s[1:]) })
		source = luaOption.ReplaceAllString(source, "$1: ")
	}
	return c.vm.Eval(c.Context(), source)
}

func (c chore) do(sources ...string) {
	c.Helper()
	for _, source := range sources {
		if _, err := c.eval(source); err != nil {
			c.Fatalf("%s: %v", source, err)
		}
	}
}

func (c chore) gives(source, want string) {
	c.Helper()
	got, err := c.eval(source)
	if data, ok := got.([]byte); ok {
		got = string(data)
	}
	if err != nil || fmt.Sprint(got) != want {
		c.Errorf("%s gave %v, %v; want %s", source, got, err, want)
	}
}

func (c chore) fails(source, path string, want syscall.Errno) {
	c.Helper()
	_, err := c.eval(source)
	if errno, _ := errors.AsType[syscall.Errno](err); errno != want || !strings.Contains(err.Error(), path+": cannot") {
		c.Errorf("%s gave %v (%d); want %v at %s", source, err, errno, want, path)
	}
}

func (c chore) denied(source string) {
	c.Helper()
	if got, err := c.eval(source); err == nil || script.AsError(err).Code != fault.Denied {
		c.Errorf("%s gave %v, %v; want a refusal", source, got, err)
	}
}

func allOf(root *os.Root) []std.Option {
	return []std.Option{std.ReadFrom(root.FS()), std.WriteTo(root), std.ManageIn(root)}
}

// eachChore starts in a folder with a.txt and two helpers, both confined to it and with all files.
func eachChore(t *testing.T, test func(c chore, dir, home string)) {
	for _, engine := range everyWorker {
		t.Run(engine.Name()+"/confined", func(t *testing.T) {
			root, _ := fenced(t)
			test(startChore(t, engine, allOf(root)...), root.Name(), "/sandbox")
		})
		t.Run(engine.Name()+"/all", func(t *testing.T) {
			root, _ := fenced(t)
			dir, err := filepath.EvalSymlinks(root.Name())
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("TMPDIR", dir)
			c := startChore(t, engine, std.AllFiles())
			c.do(fmt.Sprintf("files.chdir(%q)", dir))
			test(c, dir, dir)
		})
	}
}

// snapshot describes a tree, so that any change to it shows.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		tree[path] = info.Mode().String()
		if info.Mode().IsRegular() {
			content, err := os.ReadFile(path)
			tree[path] += fmt.Sprint(string(content), info.ModTime())
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func expectUnchanged(t *testing.T, dir string, before map[string]string) {
	t.Helper()
	if after := snapshot(t, dir); !maps.Equal(before, after) {
		t.Errorf("the files changed from\n%v\nto\n%v", before, after)
	}
}

func TestFolderCalls(t *testing.T) {
	eachChore(t, func(c chore, _, home string) {
		c.do(`files.mkdir("d/e")`, `files.mkdir("d/e/")`, `files.mkdir("d/f", {parents = false, mode = "700"})`,
			`files.append("d/e/log", "012")`, `files.append("d/e/log", "345")`, `files.symlink("e/log", "d/link")`,
			`files.write_bytes("d/.key", "k", {replace = false, mode = 256})`, `files.hard_link("a.txt", "same")`,
			`files.set_mode("d/link", "640")`, `files.set_times("d/link", {modified = 12.25, accessed = 3})`,
			`files.set_times("d/link", {accessed = 0})`)
		for source, want := range map[string]string{
			`files.list("d")`: "[.key e f link]", `files.stat("none")`: "<nil>", `files.stat("a.txt/")`: "<nil>",
			`files.stat("d/link").kind`: "file", `files.stat("d/link", {follow = false}).type`: "link",
			`files.stat("d").kind`: "folder", `files.stat("d/link").size`: "6", `files.stat("same").links`: "2",
			`files.stat("d/f").mode`: "448", `files.stat("d/.key").mode`: "256", `files.stat("d/e/log").mode`: "416",
			`files.stat("d/e/log").modified`: "12.25", `files.stat("d/e/log").accessed`: "0",
			`files.read_link("d/link")`: "e/log", `files.real_path("d/f/../link")`: home + "/d/e/log",
			`files.glob("d/{e/l*,f,{link,none}}")`: "[d/e/log d/f d/link]",
		} {
			c.gives(source, want)
		}
		c.gives(`files.read_bytes("d/link", {start = 1, stop = 4})`, "123")
		c.gives(`files.read_bytes("d/link", {start = 4})`, "45")
		c.gives(`files.read_bytes("d/link", {start = 40, stop = 50})`, "")

		c.do(`files.copy("d", "copy")`, `files.remove("d", {recursive = true})`, `files.mkdir("empty")`,
			`files.rename("copy", "empty", {replace = true})`, `files.copy("empty/link", "a.txt", {replace = true})`,
			`files.symlink("empty", "door")`, `files.remove("door", {recursive = true})`, `files.remove("empty/f")`,
			`files.write("{a.txt,same}", "")`)
		c.gives(`files.list("empty")`, "[.key e link]")
		c.gives(`files.read_link("empty/link")`, "e/log")
		c.gives(`files.read("a.txt")`, "012345")
		c.gives(`files.glob("{a.txt,same}")`, "[{a.txt,same}]")
	})
}

func TestFailedFolderCallsChangeNothing(t *testing.T) {
	eachChore(t, func(c chore, dir, _ string) {
		c.do(`files.mkdir("d/e")`, `files.mkdir("odd")`, `files.write("odd/first", "1")`, `files.write("b", "b")`,
			`files.symlink("none", "broken")`, `files.symlink("loop", "loop")`, `files.symlink("d", "door")`)
		if err := syscall.Mkfifo(dir+"/odd/pipe", 0o600); err != nil {
			c.Fatal(err)
		}
		c.gives(`files.stat("odd/pipe").type`, "pipe")
		before := snapshot(c.T, dir)
		c.fails(`files.list("none")`, "none", syscall.ENOENT)
		c.fails(`files.list("odd/pipe")`, "odd/pipe", syscall.ENOTDIR)
		c.fails(`files.read("d")`, "d", syscall.EISDIR)
		c.fails(`files.append("d", "x")`, "d", syscall.EISDIR)
		c.fails(`files.mkdir("b")`, "b", syscall.EEXIST)
		c.fails(`files.mkdir("d", {parents = false})`, "d", syscall.EEXIST)
		c.fails(`files.mkdir("x/y", {parents = false})`, "x/y", syscall.ENOENT)
		c.fails(`files.write_bytes("b", "x", {replace = false})`, "b", syscall.EEXIST)
		c.fails(`files.write_bytes("broken", "x", {replace = false})`, "broken", syscall.EEXIST)
		for _, call := range []string{"files.rename", "files.copy"} {
			c.fails(call+`("none", "b", {replace = true})`, "none", syscall.ENOENT)
			c.fails(call+`("a.txt", "b")`, "b", syscall.EEXIST)
			c.fails(call+`("a.txt", "broken")`, "broken", syscall.EEXIST)
			c.fails(call+`("a.txt", "x/y")`, "x/y", syscall.ENOENT)
			c.fails(call+`("a.txt", "d", {replace = true})`, "d", syscall.EISDIR)
			c.fails(call+`("d", "b", {replace = true})`, "b", syscall.ENOTDIR)
			c.fails(call+`("d", "odd", {replace = true})`, "odd", syscall.ENOTEMPTY)
			c.fails(call+`("d", "door/e/inner")`, "door/e/inner", syscall.EINVAL)
		}
		c.fails(`files.copy("odd", "new")`, "odd/pipe", syscall.EINVAL)
		c.fails(`files.remove("none", {recursive = true})`, "none", syscall.ENOENT)
		c.fails(`files.remove("d")`, "d", syscall.ENOTEMPTY)
		c.fails(`files.remove("door/", {recursive = true})`, "door/", syscall.ENOTDIR)
		c.fails(`files.remove(".", {recursive = true})`, ".", syscall.EINVAL)
		c.fails(`files.remove("d/..", {recursive = true})`, "d/..", syscall.EINVAL)
		c.fails(`files.symlink("a.txt", "b")`, "b", syscall.EEXIST)
		c.fails(`files.hard_link("a.txt", "b")`, "b", syscall.EEXIST)
		c.fails(`files.read_link("b")`, "b", syscall.EINVAL)
		c.fails(`files.real_path("loop")`, "loop", syscall.ELOOP)
		c.fails(`files.set_mode("broken", 0)`, "broken", syscall.ENOENT)
		c.fails(`files.chdir("b")`, "b", syscall.ENOTDIR)
		expectUnchanged(c.T, dir, before)
	})
}

func TestEveryCallStartsFromTheWorkingFolder(t *testing.T) {
	eachChore(t, func(c chore, _, home string) {
		const odd = "[a]{b,c}*"
		c.do(`files.mkdir("`+odd+`")`, `files.chdir("`+odd+`")`, `files.write("n", "1")`, `files.convert("n", "m")`,
			`files.copy("m", "-")`, `files.symlink("`+home+`/a.txt", "link")`)
		c.gives(`files.cwd()`, home+"/"+odd)
		c.gives(`files.glob("*")`, "[- link m n]")
		c.gives(`files.glob("../*.{txt,js}")`, "[../a.txt ../helper.js]")
		c.gives(`files.glob("`+home+`/*.txt")`, "["+home+"/a.txt]")
		c.gives(`files.read("link")`, "open")
		c.gives(`hash.file("md5", "n")`, "c4ca4238a0b923820dcc509a6f75849b")
		c.do(`files.chdir("..")`, `files.rename("`+home+`/a.txt", "b.txt")`)
		c.gives(`files.read("`+home+`/b.txt")`, "open")
	})
}

func TestTemporaryFoldersGoWithTheVM(t *testing.T) {
	eachChore(t, func(c chore, dir, _ string) {
		before := snapshot(c.T, dir)
		c.do(`files.chdir(files.temp())`, `files.mkdir("d")`, `files.write("d/x", "x")`, `files.set_mode("d", "500")`,
			`files.create("left open") == 0`, `files.temp()`)
		if len(snapshot(c.T, dir)) < len(before)+4 {
			c.Error("the folders were not made here")
		}
		if err := c.vm.Close(); err != nil {
			c.Error(err)
		}
		expectUnchanged(c.T, dir, before)
	})
}

func TestFolderCallsStayInsideTheRoot(t *testing.T) {
	root, outside := fenced(t)
	err := errors.Join(os.Mkdir(outside+"/far", 0o700), os.Symlink("out.txt", outside+"/sign"), root.Mkdir("d", 0o700),
		root.Symlink("..", "up"), root.Symlink(outside, "absolute"), root.Symlink("../../out.txt", "d/file"),
		root.Symlink("../new", "broken"), root.Symlink("..", "d/top"))
	if err != nil {
		t.Fatal(err)
	}
	before := snapshot(t, outside)
	for _, engine := range everyWorker {
		c := startChore(t, engine, allOf(root)...)
		for _, way := range []string{"..", "d/../..", outside, "/sandbox/..", "/sandboxed", "up", "absolute", "d/top/up"} {
			for _, attempt := range []string{
				`stat("@/out.txt")`, `stat("@/none", {follow = false})`, `list("@")`, `list("@/far")`, `chdir("@")`,
				`read_link("@/sign")`, `real_path("@/out.txt")`, `read_bytes("@/out.txt", {start = 1})`,
				`mkdir("@/new/er")`, `mkdir("@/far")`, `mkdir("@/new", {parents = false})`, `append("@/out.txt", "x")`,
				`write_bytes("@/new", "x", {replace = false})`, `remove("@/out.txt")`, `remove("@/far", {recursive = true})`,
				`rename("@/out.txt", "new")`, `rename("a.txt", "@/new")`, `copy("@/out.txt", "new")`, `copy("@/far", "new")`,
				`copy("a.txt", "@/out.txt", {replace = true})`, `copy("d", "@/new")`, `symlink("@/out.txt", "new")`,
				`symlink("a.txt", "@/new")`, `hard_link("@/out.txt", "new")`, `hard_link("a.txt", "@/new")`,
				`set_mode("@/out.txt", 0)`, `set_mode("@/", 0)`, `set_times("@/out.txt")`, `glob("{@,none}/*")`,
			} {
				c.denied("files." + strings.ReplaceAll(attempt, "@", way))
			}
		}
		for _, attempt := range []string{
			`stat("d/file")`, `real_path("d/file")`, `append("d/file", "x")`, `append("broken", "x")`, `copy("d/file", "new")`,
			`copy("a.txt", "d/file", {replace = true})`, `copy("d", "new")`, `set_mode("d/file", 0)`, `set_times("d/file")`,
			`read_link("absolute")`, `symlink("..", "d/top/new")`, `set_mode("a.txt", "4755")`, `mkdir("broken")`,
		} {
			c.denied("files." + attempt)
		}
	}
	expectUnchanged(t, outside, before)
}

// accessFiles is a host's own std.Files, which has none of the methods that std looks for beyond that interface.
type accessFiles struct{ files.Access }

func (a accessFiles) Create(path string, o files.WriteOptions) (std.Writer, error) {
	writer, err := a.Access.Create(path, o)
	if err != nil {
		return nil, err
	}
	return writer, nil
}

func TestOldGrantsCannotDestroy(t *testing.T) {
	root, outside := fenced(t)
	elsewhere, _ := fenced(t)
	err := errors.Join(root.Mkdir("d", 0o700), root.Mkdir("empty", 0o700), root.Symlink("../a.txt", "d/link"))
	if err != nil {
		t.Fatal(err)
	}
	reading := []string{`stat("a.txt")`, `list(".")`, `read_link("d/link")`, `real_path(".")`, `chdir("d")`}
	writing := []string{`mkdir("new")`, `temp()`, `append("a.txt", "x")`, `write_bytes("a.txt", "x", {replace = false})`}
	copying := []string{`copy("a.txt", "new")`}
	replacing := []string{`copy("d", "new")`, `copy("empty", "empty", {replace = true})`}
	managing := []string{
		`remove("a.txt")`, `rename("a.txt", "new")`, `symlink("a.txt", "new")`, `hard_link("a.txt", "new")`,
		`set_mode("a.txt", 0)`, `set_times("a.txt")`,
	}
	read, write := std.ReadFrom(root.FS()), std.WriteTo(root)
	own := accessFiles{files.Access{Read: root.FS(), Write: root, Manage: root}}
	before := snapshot(t, outside)
	for _, grant := range []struct {
		options []std.Option
		refused []string
	}{
		{nil, slices.Concat(reading, writing, copying, managing)},
		{[]std.Option{std.WithFiles(own)}, slices.Concat(reading, writing, copying, managing)},
		{[]std.Option{read}, slices.Concat(writing, copying, managing)},
		{[]std.Option{write}, slices.Concat(reading, copying, managing)},
		{[]std.Option{std.ManageIn(root)}, slices.Concat(reading, writing, copying)},
		{[]std.Option{read, write}, slices.Concat(replacing, managing)},
		{[]std.Option{read, write, std.ManageIn(elsewhere)}, replacing},
	} {
		for _, engine := range everyEngine {
			c := startChore(t, engine, grant.options...)
			for _, attempt := range grant.refused {
				c.denied("files." + attempt)
			}
		}
	}
	expectUnchanged(t, outside, before)
}
