//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestDashVNamesLuaAndGoesOn(t *testing.T) {
	banner := "Lua 5.1 (" + version() + ")\n"
	check(t,
		invocation{args: words("-v"), stdin: "print(1)", stdout: banner},
		invocation{args: words("-v", "-e", "print(1)"), stdout: banner + "1\n"},
		invocation{args: words("-v", "-"), stdin: "print(1)", stdout: banner + "1\n"},
	)
}

func TestLFSAndIOShareAFolderInAWorker(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, invocation{stdout: "0\tnil\tFile exists\t17\n", args: words("--timeout", "1m", "-e", `
		local lfs = require "lfs"
		lfs.mkdir("d") lfs.chdir("d") io.open("f", "w"):close()
		print(lfs.attributes("../d/f", "size"), lfs.mkdir("f"))`)})
}

func TestLFSStaysInTheSandbox(t *testing.T) {
	outside := t.TempDir()
	granted, secret := filepath.Join(outside, "granted"), filepath.Join(outside, "secret")
	writeFile(t, filepath.Join(granted, "own"), "mine")
	writeFile(t, secret, "theirs")
	for _, err := range []error{
		os.Mkdir(filepath.Join(outside, "empty"), 0o755),
		os.Symlink("..", filepath.Join(granted, "up")),
		os.Symlink(outside, filepath.Join(granted, "absolute")),
		os.Symlink("../secret", filepath.Join(granted, "leak")),
		os.Symlink("secret", filepath.Join(outside, "link")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	const source = `local lfs = require "lfs"
	assert(lfs.mkdir("d") and lfs.chdir("d") and lfs.link("../own", "soft", true) and lfs.link("../own", "hard"))
	assert(lfs.touch("soft", 5) and lfs.attributes("hard", "modification") == 5 and lfs.dir("."))
	assert(lfs.mkdir("e") and lfs.rmdir("e") and select(3, lfs.mkdir(".")) == 17)
	print(lfs.currentdir(), lfs.symlinkattributes("soft").target)
	assert(lfs.chdir(".."))
	local function refused(name, ...)
		local ok, result, message, errno = pcall(lfs[name], ...)
		if ok and (result or name ~= "chdir" and errno ~= 13) then print(name, result, message, ...) end
	end
	for _, out in ipairs{"../", "d/../../", "up/", "absolute/", "/sandbox/../", arg[1] .. "/"} do
		refused("attributes", out .. "secret") refused("attributes", out .. "absent")
		refused("symlinkattributes", out .. "secret") refused("symlinkattributes", out .. "link", "target")
		refused("dir", out) refused("chdir", out) refused("chdir", out .. "empty")
		refused("mkdir", out .. "new") refused("rmdir", out .. "empty") refused("touch", out .. "secret", 5)
		refused("link", out .. "secret", "stolen")
		refused("link", "own", out .. "new") refused("link", "own", out .. "new", true)
	end
	refused("attributes", "leak") refused("touch", "leak", 5)
	if lfs.link("../secret", "made", true) then refused("attributes", "made") end
	if lfs.link("leak", "twin") then refused("attributes", "twin") end`
	check(t, invocation{args: words("--sandbox", granted, "-e", source, outside), stdout: "/sandbox/d\t../own\n"})
	if entries, err := os.ReadDir(outside); err != nil || len(entries) != 4 {
		t.Errorf("outside are %v, %v", entries, err)
	}
	if info, err := os.Stat(secret); err != nil || time.Since(info.ModTime()) > time.Hour {
		t.Errorf("the secret was touched: %v, %v", info, err)
	}
}
