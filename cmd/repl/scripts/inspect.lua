-- sennit inspect: lists what an array file holds, from its headers alone.
local dims = require("sennit.dims")
local json = require("sennit.json")
local tensor = require("sennit.tensor")

---@type Terminal
local terminal = rawget(_G, "terminal")

---@param count number
---@return string
local function whole(count)
  return ("%.0f"):format(count)
end

---@param names string[]
---@param shape integer[]
---@return string axes
---@return number values
local function measure(names, shape)
  local axes, values = {}, 1
  for i, size in ipairs(shape) do
    axes[i] = (names[i] == "*" and "" or names[i] .. "=") .. whole(size)
    values = values * size
  end
  return "[" .. table.concat(axes, ", ") .. "]", values
end

---@param command {files: string[], json?: boolean}
---@return integer status
local function main(command)
  dims.allow_digits()
  local entries = tensor.inspect(command.files[1])
  if command.json then
    terminal:json(#entries > 0 and json.encode(entries) or "[]")
    return 0
  end
  local rows, total = { { "entry", "dtype", "shape", "values" } }, 0
  for i, found in ipairs(entries) do
    local axes, values = measure(found.names, found.shape)
    rows[i + 1] = { found.entry ~= "" and found.entry or "-", found.dtype, axes, whole(values) }
    total = total + values
  end
  terminal:table(rows, 3)
  if #entries ~= 1 then
    terminal:line(("%d entries, %s values"):format(#entries, whole(total)))
  end
  return 0
end

return { main = main }
