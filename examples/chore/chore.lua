-- Makes UTF-8 copies of a tree's text files, archives the originals with tar, and writes checksums.
-- Usage: sennit examples/chore/chore.lua SOURCE TARGET
local sennit = require("sennit")
local files, hash, path, proc = sennit.files, sennit.hash, sennit.path, sennit.proc

---@type table<string, boolean>
local textEndings = { [".txt"] = true, [".csv"] = true, [".md"] = true }

---Adds the text files under root to found, by their paths from root. Links are not followed.
---@param root string
---@param folder string
---@param found string[]
---@return string[]
local function findTexts(root, folder, found)
  for _, name in ipairs(files.list(path.join({ root, folder }))) do
    local inner = path.join({ folder, name })
    local info = files.stat(path.join({ root, inner }), { follow = false })
    if info and info.kind == "folder" then
      findTexts(root, inner, found)
    elseif info and info.kind == "file" and textEndings[path.ext(name):lower()] then
      found[#found + 1] = inner
    end
  end
  return found
end

---Gives a line as sha256sum writes it, with its escapes for odd names.
---@param folder string
---@param name string
---@return string
local function checksumLine(folder, name)
  local escaped = name:gsub("\\", "\\\\"):gsub("\n", "\\n")
  local mark = escaped == name and "" or "\\"
  return mark .. hash.file("sha256", path.join({ folder, name })) .. "  " .. escaped .. "\n"
end

---@type string?, string?
local source, target = arg[1], arg[2]
if not source or not target then
  error("give the folder to read and the folder to make: chore.lua SOURCE TARGET", 0)
end
if files.stat(target, { follow = false }) then
  error(target .. " exists; name a new folder", 0)
end
local texts = findTexts(source, ".", {})
if #texts == 0 then
  error(source .. " has no text files", 0)
end

---@type string[]
local sums = {}
for _, name in ipairs(texts) do
  local converted = path.join({ "text", name })
  files.mkdir(path.dirname(path.join({ target, converted })))
  files.convert(path.join({ source, name }), path.join({ target, converted }), { newline = "lf" })
  sums[#sums + 1] = checksumLine(target, converted)
end

-- The names go to tar's input, so that none is taken for an option.
local archive = "originals.tar.gz"
proc.run({ "tar", "-czf", path.resolve({ target, archive }), "--null", "-T", "-" },
  { cwd = source, input = table.concat(texts, "\0") })
sums[#sums + 1] = checksumLine(target, archive)

files.write(path.join({ target, "SHA256SUMS" }), table.concat(sums))
print("Text files converted and archived: " .. #texts)
