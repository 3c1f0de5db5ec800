-- This runs in Sennit, LuaJIT, Lua 5.1 and Lua 5.3 alike.

---@param ... any
---@return string
local function show(...)
  local shown = {}
  for i = 1, select("#", ...) do shown[i] = tostring((select(i, ...))) end
  return table.concat(shown, " ")
end

---Gives every step of a for loop.
---@param ... any
---@return string
function each(...)
  local steps = {}
  for first, second in ... do steps[#steps + 1] = first .. ":" .. tostring(second) end
  return table.concat(steps, " ")
end

---Makes a value whose __tostring gives the argument.
---@param text any
---@return table
function shownAs(text) return setmetatable({}, { __tostring = function() return text end }) end

---Nests tables. Each holds the next one as many times as width says.
---@param depth integer
---@param width integer
---@return table
function nested(depth, width)
  local inner = { 0 }
  for _ = 2, depth do
    local outer = {}
    for i = 1, width do outer[i] = inner end
    inner = outer
  end
  return inner
end

---@param ok boolean
---@param ... any
---@return string
local function outcome(ok, ...)
  local failure = ...
  if ok then return show(...) end
  if type(failure) == "table" then return "code " .. failure.code end
  return "error: " .. failure:gsub("^[%w.]+:%d+: ", "")
end

---Prints the values of each line of text, or its error.
---@param prelude string
---@param expressions string
function outcomes(prelude, expressions)
  for expression in expressions:gmatch("[^\n]+") do
    local source = prelude .. " return (function(...) return ... end)(" .. expression .. ")"
    local line = outcome(pcall(assert((loadstring or load)(source, "=case"))))
    print((line:gsub("[^ -~]", function(byte) return "\\" .. byte:byte() end)))
  end
end
