package luavm

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"

	"github.com/sennit/sennit/bindings/std"
	"github.com/sennit/sennit/runtime/script"
)

func printedWith(t *testing.T, engine script.Engine, c script.Config, source string) string {
	t.Helper()
	var out strings.Builder
	c.Stdout = &out
	vm, err := script.New(engine, c)
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(vm.Run(t.Context(), "main.lua", source), vm.Close()); err != nil {
		t.Fatalf("%v, after %s", err, out.String())
	}
	return out.String()
}

func TestLFSAgreesWithLuaFileSystem(t *testing.T) {
	if runtime.GOOS != "linux" || exec.Command("lua5.1", "-e", `require "lfs"`).Run() != nil {
		t.Skip("this needs lua5.1 and lua-filesystem on Linux")
	}
	source := read(t, "testdata/lfs.lua")
	command := exec.Command("lua5.1", "-")
	command.Dir, command.Stdin = t.TempDir(), strings.NewReader(source)
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	t.Chdir(t.TempDir())
	trusted := script.Config{Trusted: true, Modules: std.Modules(std.AllFiles())}
	got, want := strings.Split(printedWith(t, Engine(), trusted, source), "\n"), strings.Split(string(printed), "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("got %q, want %q", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d lines, want %d", len(got), len(want))
	}
}

func TestTheWorkingFolderIsTheVMsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	trusted := script.Config{Trusted: true, Modules: std.Modules(std.AllFiles())}
	printedWith(t, Engine(), trusted, `local files = require "sennit.files"
		files.mkdir("inner") files.chdir("inner") io.open("first", "w"):close()`)
	printedWith(t, Engine(), trusted, `io.open("second", "w"):close()`)
	for _, path := range []string{filepath.Join("inner", "first"), "second"} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

func TestAnotherLFSWins(t *testing.T) {
	preload := WithSetup(func(L *lua.LState) error {
		return L.DoString(`package.preload.lfs = function() return {_VERSION = "host"} end`)
	})
	own := fstest.MapFS{"lfs.lua": {Data: []byte(`return {_VERSION = "file"}`)}}
	const searcher = `table.insert(package.loaders, function() return function() return {_VERSION = "searcher"} end end)`
	for _, c := range []struct {
		engine      script.Engine
		config      script.Config
		first, want string
	}{
		{Engine(), script.Config{}, "", "LuaFileSystem 1.8.0"},
		{Engine(preload), script.Config{}, "", "host"},
		{Engine(), script.Config{Imports: own}, "", "file"},
		{Engine(), script.Config{Trusted: true}, searcher, "searcher"},
	} {
		c.config.Modules = std.Modules()
		if got := printedWith(t, c.engine, c.config, c.first+` print(require("lfs")._VERSION)`); got != c.want+"\n" {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWhatLFSLacksFailsByName(t *testing.T) {
	got := printedWith(t, Engine(), script.Config{Trusted: true}, `print(pcall(require, "lfs"))`)
	if !strings.Contains(got, "module 'lfs' not found") {
		t.Errorf("without the files module: %q", got)
	}
	for _, name := range []string{"lock", "unlock", "lock_dir"} {
		got := printedWith(t, Engine(), script.Config{Modules: std.Modules()}, `print(pcall(require("lfs").`+name+`))`)
		if !strings.HasPrefix(got, "false\tlfs."+name+" is not available") {
			t.Errorf("%s: %q", name, got)
		}
	}
}
