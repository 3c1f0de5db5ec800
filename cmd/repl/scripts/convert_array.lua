-- sennit convert-array: rewrites an array file, or a table, in another format.
local files = require("sennit.files")
local tensor = require("sennit.tensor")

---@type Terminal
local terminal = rawget(_G, "terminal")

---The flags that were given. All but these two are options of `tensor.convert`.
---@class ConvertArrayCommand: sennit.tensor.TensorConvertOptions
---@field files? string[] The input and the output.
---@field force? boolean

---@param command ConvertArrayCommand
---@return integer status
local function main(command)
  local input, output = command.files[1], command.files[2]
  if not command.force and files.stat(output, { follow = false }) then
    error({ code = "io", message = output .. " exists; give `force` to replace it" }, 0)
  end
  command.files, command.force = nil, nil
  if command.sep == "\\t" then
    command.sep = "\t" -- A tab is hard to type in a shell.
  end
  for _, warning in ipairs(tensor.convert(input, output, command)) do
    terminal:problem(warning, true)
  end
  return 0
end

return { main = main }
