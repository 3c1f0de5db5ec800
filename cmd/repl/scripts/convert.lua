-- sennit convert: re-encodes files or a pipe.
local files = require("sennit.files")

---Prints users' text safely. The sennit command provides it.
---@class Terminal
---@field problem fun(self: Terminal, message: string, to_stderr: boolean)
---@field line fun(self: Terminal, text: string)
---@field json fun(self: Terminal, encoded: string)
---@field encodings fun(self: Terminal)
---@field table fun(self: Terminal, rows: string[][], left_columns: integer)
local terminal = rawget(_G, "terminal")

---@class ConvertCommand
---@field files string[]
---@field from? string
---@field to? string
---@field errors? "strict"|"replace"
---@field newline? "lf"|"crlf"|"cr"
---@field bom? boolean
---@field force? boolean
---@field output? string
---@field in_place? boolean
---@field check? boolean
---@field list? boolean
---@field null_device string

---Converts each file on its own, so that a bad one does not stop the rest.
---@param command ConvertCommand
---@param convert fun(path: string)
---@return integer status
local function each_file(command, convert)
  local status = 0
  for _, path in ipairs(command.files) do
    local ok, err = pcall(convert, path)
    if not ok then
      ---@cast err {code: string, message: string}
      if err.code == "argument" then
        error(err)
      end
      terminal:problem(err.message, not command.check)
      status = 1
    end
  end
  return status
end

---Drops each further name of a file, which would be converted a second time.
---@param paths string[]
---@return string[]
local function distinct(paths)
  local seen, kept = {}, {}
  for _, path in ipairs(paths) do
    local found, real = pcall(files.real_path, path)
    local key = found and real or path
    if not seen[key] then
      seen[key] = true
      kept[#kept + 1] = path
    end
  end
  return kept
end

---@param command ConvertCommand
---@return integer status
local function main(command)
  if command.list then
    terminal:encodings()
    return 0
  end
  local options = {
    from = command.from,
    to = command.to,
    errors = command.errors,
    newline = command.newline,
    bom = command.bom,
    force = command.force,
  }
  if command.check or command.in_place then
    if command.in_place then
      command.files = distinct(command.files)
    end
    return each_file(command, function(path)
      files.convert(path, command.check and command.null_device or path, options)
    end)
  end
  files.convert(command.files, command.output or "-", options)
  return 0
end

return { main = main }
