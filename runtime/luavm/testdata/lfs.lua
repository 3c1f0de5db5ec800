-- Prints what lfs does in an empty folder, for comparison with LuaFileSystem.
local lfs = require("lfs")
local function show(...)
  local words = {}
  for i = 1, select("#", ...) do words[i] = tostring((select(i, ...))) end
  print(table.concat(words, " | "))
end
local function write(name, text)
  local file = assert(io.open(name, "w"))
  file:write(text)
  file:close()
end
local function names(folder)
  local found = {}
  for name in lfs.dir(folder) do found[#found + 1] = name end
  table.sort(found)
  return table.concat(found, " ")
end

local home = lfs.currentdir()
write("f", "abc")
write("-", "dash")
os.execute("mkfifo pipe; chmod 640 f")
for _, call in ipairs({
  { "mkdir", "d" }, { "mkdir", "d" }, { "mkdir", "f" }, { "mkdir", "no/deep" }, { "mkdir", "d/e/" }, { "mkdir", "" },
  { "mkdir", 12 }, { "mkdir", "f/x" }, { "rmdir", 12 },
  { "link", "f", "hard" }, { "link", "f", "hard" }, { "link", "no", "x" }, { "link", "f", "soft", true },
  { "link", "f", "soft", true }, { "link", "no", "dangling", true }, { "link", "d", "to-d", true },
  { "link", "loop", "loop", true }, { "mkdir", "dangling" },
  { "rmdir", "d" }, { "rmdir", "f" }, { "rmdir", "to-d" }, { "rmdir", "to-d/" }, { "rmdir", "no" }, { "rmdir", "d/e/" },
  { "rmdir", "" }, { "rmdir", "d/." },
  { "touch", "no" }, { "touch", "" }, { "touch", "f", 1000 }, { "attributes", "f", "modification" },
  { "touch", "soft", 0, 2000 }, { "attributes", "f", "access" }, { "attributes", "f", "modification" },
  { "attributes", "no" }, { "attributes", "" }, { "attributes", "dangling" }, { "attributes", "loop" },
  { "attributes", "f", "colour" }, { "attributes", "-", "size" }, { "attributes", "/dev/null", "mode" },
  { "symlinkattributes", "no" }, { "symlinkattributes", "soft", "target" }, { "symlinkattributes", "f", "target" },
  { "chdir", "no" }, { "chdir", "f" }, { "chdir", "" }, { "dir", "no" }, { "dir", "f" }, { "dir", "" },
  { "dir", "pipe" }, { "setmode", io.stdout, "text" },
}) do
  show(call[1], type(call[2]) == "string" and call[2], pcall(lfs[call[1]], unpack(call, 2)))
end
for _, name in ipairs({ "f", "d", "soft", "to-d", "pipe" }) do
  for _, stat in ipairs({ lfs.attributes, lfs.symlinkattributes }) do
    local a = stat(name)
    show(name, a.mode, a.permissions, a.size, a.nlink, a.uid, a.gid, a.dev, a.target, a.change % 1, a.modification % 1)
  end
end
local given = { kept = true }
show(lfs.attributes("f", given) == given, given.kept, given.ino == lfs.attributes("hard", "ino"))
show(lfs.touch("f"), os.time() - lfs.attributes("f", "modification") < 60)
show(names("."), names("to-d"), _G.lfs == lfs, lfs._VERSION:match("^LuaFileSystem 1%."))
local _, folder = lfs.dir("d")
show(type(folder), type(folder:next()), type(folder:next()), folder:next())
show((pcall(folder.next, folder)), folder:close())

-- The standard library follows the working folder.
show(lfs.chdir("to-d"), lfs.currentdir():sub(#home + 1))
write("m.lua", "return 7")
show(dofile("m.lua"), loadfile("m.lua")(), require("m"), io.lines("m.lua")(), io.open("f"))
show(os.rename("m.lua", "n.lua"), os.execute("test -f n.lua"), io.popen("ls"):read("*a"), names("."))
show(os.remove("n.lua"), os.remove("f"))
show(coroutine.wrap(function() return lfs.chdir(".."), lfs.currentdir() == home, io.open("f"):read("*a") end)())
show(select(2, pcall(require, "absent")):match("^[^\n]*\n[^\n]*"))
