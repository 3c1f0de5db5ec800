-- The inputs of a pipeline file, which are written out or taken from the header of an array file.
local dims = require("sennit.dims")
local json = require("sennit.json")
local path = require("sennit.path")
local tensor = require("sennit.tensor")
local format = require("pipeline.format")

local names_list, sizes_list = format.list_of(format.name), format.list_of(format.size)

---@alias StoredAxes {names: string[], shape: integer[]}

---A checkpoint may serve many inputs, so its header is read once.
---@type table<string, table<string, StoredAxes>>
local entries_by_file = {}

---@param file string
---@param entry? string
---@return StoredAxes
local function stored_axes(file, entry)
  local entries = entries_by_file[file]
  if not entries then
    entries = {}
    for _, found in ipairs(tensor.inspect(file)) do
      entries[found.entry] = found
    end
    entries_by_file[file] = entries
  end
  if entry then
    return entries[entry] or format.unknown("entry", entry, entries)
  end
  local first = next(entries)
  if not first then
    format.fail("format", file .. " holds no arrays")
  elseif next(entries, first) then
    format.fail("format", file .. ' holds several arrays; pick one with "entry" (sennit inspect lists them)')
  end
  return entries[first]
end

---@param input {file: string, entry?: string, names?: string[], shape?: integer[]}
---@param folder string
---@return string[], Size[]
local function from_file(input, folder)
  format.fields(input, { file = format.text }, { entry = format.text, names = names_list, shape = sizes_list })
  local is_absolute = input.file:find("^[/\\]") or input.file:find("^%a:[/\\]")
  local stored = stored_axes(is_absolute and input.file or path.join({ folder, input.file }), input.entry)
  for i, size in ipairs(format.shape(input.shape, #stored.shape)) do
    if size and size ~= stored.shape[i] then
      format.fail("mismatch", ('"shape" is %s, but the file has %s'):format(
        json.encode(input.shape), json.encode(stored.shape)))
    end
  end
  return dims.refine(stored.names, input.names or { "..." }), stored.shape
end

---Gives the names and sizes of one input.
---@param input any
---@param folder string Where the pipeline file is.
---@return string[], Size[]
local function read(input, folder)
  if format.kind_of(input) == "a list" then
    input = { names = input }
  end
  format.object(input, "it")
  if input.file ~= nil then
    return from_file(input, folder)
  end
  format.fields(input, { names = names_list }, { shape = sizes_list, file = format.text })
  dims.check(input.names)
  return dims.broadcast(input.names, {}), format.shape(input.shape, #input.names)
end

return { read = read }
