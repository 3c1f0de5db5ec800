-- sennit convert-array: rewrites an array file, or a table, in another format.
local dims = require("sennit.dims")
local files = require("sennit.files")
local json = require("sennit.json")
local path = require("sennit.path")
local tensor = require("sennit.tensor")

---@type Terminal
local terminal = rawget(_G, "terminal")

---@class ConvertArrayCommand
---@field files string[] The input and the output.
---@field entry? string
---@field names? string[]
---@field bits? 32|64
---@field encoding? string
---@field force? boolean

---What a format can hold.
---@class ArrayFormat
---@field labelled_axes number How many axes, from the first, keep their labels.
---@field names? boolean
---@field several? boolean
---@field text? boolean
---@field bits? 32 The only width that it has.

---@type table<string, ArrayFormat>
local formats = {
  [".npy"] = { labelled_axes = 0 },
  [".npz"] = { labelled_axes = 0, several = true },
  [".safetensors"] = { labelled_axes = math.huge, several = true, names = true },
  [".bin"] = { labelled_axes = 1, bits = 32 },
  [".vec"] = { labelled_axes = 1, text = true },
  [".csv"] = { labelled_axes = 2, text = true },
}
local text_endings = { [".csv"] = true, [".tsv"] = true, [".txt"] = true, [".vec"] = true }
local compressed_endings = { [".gz"] = true, [".zst"] = true, [".xz"] = true }
local narrow_dtypes = { f16 = true, bf16 = true, f32 = true }

---@class LoadedArray
---@field value sennit.tensor.Tensor
---@field entry? string
---@field dtype? string As the input stores it; text has none.
---@field default_names? boolean Whether the names are only those that any table gets.
---@field notes? string[] What reading it left out or had to guess.

---@param code string
---@param message string
local function fail(code, message)
  error({ code = code, message = message }, 0)
end

---Gives the ending that tells the format, which comes before one that tells the compression.
---@param file string
---@return string
local function ending_of(file)
  local ending = path.ext(file)
  if compressed_endings[ending:lower()] then
    ending = path.ext(file:sub(1, -#ending - 1))
  end
  return ending:lower()
end

---@param file string
---@return boolean
local function is_pipe(file)
  return file == "-" or (files.stat(file) or {}).kind == "other"
end

---@param command ConvertArrayCommand
---@param target ArrayFormat
---@return LoadedArray[]
local function read_text(command, target)
  local input, notes = command.files[1], {}
  if command.entry then
    fail("argument", input .. " is read as text, which has no entries; leave out `entry`")
  end
  local options = { names = command.names, bits = command.bits or target.bits, encoding = command.encoding }
  local value = tensor.read(input, options)
  if not is_pipe(input) then
    local rows = files.rows(input, { encoding = command.encoding })
    local layout = rows:layout()
    rows:close()
    for i, doubt in ipairs(layout.doubts) do
      notes[i] = input .. ": " .. doubt
    end
    for i = 2, #layout.label_columns do
      local column = layout.label_names[i] and json.encode(layout.label_names[i]) or layout.label_columns[i]
      notes[#notes + 1] = ("%s drops the text column %s; only the first gives labels"):format(command.files[2], column)
    end
  end
  return { { value = value, default_names = not command.names, notes = notes } }
end

---@param command ConvertArrayCommand
---@param target ArrayFormat
---@param entries sennit.tensor.ArrayEntry[]
---@return LoadedArray[]
local function load_arrays(command, target, entries)
  local input = command.files[1]
  if command.bits or command.encoding then
    fail("argument", input .. " is not text; leave out `bits` and `encoding`")
  elseif #entries == 0 then
    fail("format", input .. " holds no arrays")
  elseif not command.entry and #entries > 1 and (command.names or not target.several) then
    local limit = target.several and "`names` is for one" or command.files[2] .. " can hold one"
    fail("argument", ("%s holds %d arrays, and %s; pick it with `entry` (sennit inspect lists them)"):format(
      input, #entries, limit))
  end
  local dtypes, all, arrays = {}, {}, {}
  for i, found in ipairs(entries) do
    dtypes[found.entry], all[i] = found.dtype, found.entry
  end
  for i, entry in ipairs(command.entry and { command.entry } or all) do
    local value = tensor.load(input, { entry = entry, names = command.names })
    arrays[i] = { value = value, entry = entry, dtype = dtypes[entry] }
  end
  return arrays
end

---@param command ConvertArrayCommand
---@param target ArrayFormat
---@return LoadedArray[]
local function read_input(command, target)
  local input = command.files[1]
  local ending = ending_of(input)
  if text_endings[ending] or is_pipe(input) then
    return read_text(command, target)
  end
  local is_array, entries = pcall(tensor.inspect, input)
  if is_array then
    return load_arrays(command, target, entries)
  end
  local problem = entries --[[@as Problem]]
  if formats[ending] or problem.code ~= "format" then
    error(problem, 0)
  end
  local is_text, arrays = pcall(read_text, command, target)
  if not is_text then
    -- Only the user knows which kind of file was meant, so both reasons are given.
    terminal:problem(problem.message, true)
    error(arrays, 0)
  end
  return arrays
end

---Lists what the target format does not keep of an array.
---@param array LoadedArray
---@param target ArrayFormat
---@return string[]
local function losses(array, target)
  local lost, names, usable = {}, array.value:names(), {}
  -- Labels are looked up by name, and word2vec has labels on an axis without one.
  for axis, name in ipairs(names) do
    usable[axis] = name == "*" and "unnamed." .. ("_"):rep(axis) or name
    if name ~= "*" and not array.default_names and not target.names then
      lost[1] = "drops the names of the axes, which .safetensors would keep"
    end
  end
  local named = array.value:refine(usable)
  for axis, name in ipairs(names) do
    if axis > target.labelled_axes and named:labels(usable[axis]) then
      local which = name == "*" and "axis " .. axis or name
      lost[#lost + 1] = "drops the labels of " .. which .. ", which .safetensors would keep"
    end
  end
  local written = (target.bits or narrow_dtypes[array.dtype or ""]) and "f32" or "f64"
  if array.dtype and array.dtype ~= written and not target.text then
    local verb = written == "f32" and not narrow_dtypes[array.dtype] and "rounds" or "widens"
    lost[#lost + 1] = ("%s %s to %s"):format(verb, array.dtype, written)
  end
  return lost
end

---Says each thing once, however many arrays it holds for.
---@param arrays LoadedArray[]
---@param target ArrayFormat
---@param output string
local function report(arrays, target, output)
  local said = {}
  for _, array in ipairs(arrays) do
    for _, note in ipairs(array.notes or {}) do
      terminal:problem(note, true)
    end
    for _, loss in ipairs(losses(array, target)) do
      if not said[loss] then
        said[loss] = true
        terminal:problem(output .. " " .. loss, true)
      end
    end
  end
end

---@param command ConvertArrayCommand
---@return integer status
local function main(command)
  local output = command.files[2]
  local target = formats[ending_of(output)]
  if not target then
    fail("argument", json.encode(output) .. " must end in .npy, .npz, .safetensors, .bin, .vec or .csv")
  elseif not command.force and files.stat(output, { follow = false }) then
    fail("io", output .. " exists; give `force` to replace it")
  end
  dims.allow_digits()
  local arrays = read_input(command, target)
  if target.several and (#arrays > 1 or (arrays[1].entry or "") ~= "") then
    local by_entry = {}
    for _, array in ipairs(arrays) do
      by_entry[array.entry] = array.value
    end
    tensor.save(output, by_entry)
  else
    tensor.save(output, arrays[1].value)
  end
  report(arrays, target, output)
  return 0
end

return { main = main }
