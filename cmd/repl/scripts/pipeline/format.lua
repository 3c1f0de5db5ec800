-- The structure of a pipeline file. A mistake raises a Problem that says where in the file it is.
local json = require("sennit.json")

local format = {}

---@class Problem
---@field code string
---@field message string

---@alias Check fun(value: any, where: string)

---@param code string
---@param message string
function format.fail(code, message)
  error({ code = code, message = message }, 0)
end

---@param value any
---@return string
local function kind_of(value)
  if value == json.null then
    return "null"
  elseif type(value) ~= "table" then
    return "a " .. type(value)
  end
  -- Only an empty table needs encoding to tell which it was.
  local is_list = #value > 0 or next(value) == nil and json.encode(value) == "[]"
  return is_list and "a list" or "an object"
end
format.kind_of = kind_of

---@param wanted string
---@return Check
local function only(wanted)
  return function(value, where)
    if kind_of(value) ~= wanted then
      format.fail("format", ("%s must be %s, not %s"):format(where, wanted, kind_of(value)))
    end
  end
end

format.text, format.flag, format.list, format.object = only("a string"), only("a boolean"), only("a list"), only("an object")

---@type Check
function format.name(value, where)
  if value ~= json.null then
    format.text(value, where)
  end
end

---@type Check
function format.size(value, where)
  if value ~= json.null and (type(value) ~= "number" or value < 0 or value % 1 ~= 0) then
    format.fail("format", ("%s must be a whole number, or null if unknown, not %s"):format(where, json.encode(value)))
  end
end

---@param item Check
---@param count? integer
---@return Check
function format.list_of(item, count)
  return function(value, where)
    format.list(value, where)
    if count and #value ~= count then
      format.fail("format", ("%s must have %d items, not %d"):format(where, count, #value))
    end
    for i, element in ipairs(value) do
      item(element, ("item %d of %s"):format(i, where))
    end
  end
end

---@param item Check
---@return Check
function format.map_of(item)
  return function(value, where)
    format.object(value, where)
    for key, element in pairs(value) do
      item(element, json.encode(key) .. " in " .. where)
    end
  end
end

---Gives a size, or false, for each axis.
---@param given? any[]
---@param rank integer
---@return Size[]
function format.shape(given, rank)
  if given and #given ~= rank then
    format.fail("format", ('"shape" has %d sizes for %d names'):format(#given, rank))
  end
  local shape = {}
  for i = 1, rank do
    shape[i] = given and given[i] ~= json.null and given[i] or false
  end
  return shape
end

---@param what string
---@param name string
---@param known table<string, any>
function format.unknown(what, name, known)
  local names = {}
  for key in pairs(known) do
    names[#names + 1] = key
  end
  table.sort(names)
  format.fail("format", ("unknown %s %s; known: %s"):format(what, json.encode(name), #names > 0 and table.concat(names, ", ") or "none"))
end

---@param value table<string, any>
---@param required table<string, Check>
---@param optional table<string, Check>
function format.fields(value, required, optional)
  local all = {}
  for _, checks in ipairs({ required, optional }) do
    for key, check in pairs(checks) do
      all[key] = check
    end
  end
  for key, field in pairs(value) do
    if not all[key] then
      format.unknown("field", key, all)
    end
    all[key](field, json.encode(key))
  end
  for key in pairs(required) do
    if value[key] == nil then
      format.fail("format", json.encode(key) .. " is missing")
    end
  end
end

return format
