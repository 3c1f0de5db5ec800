---@param ... any
---@return string
local function show(...)
  local shown = ""
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    shown = shown .. (type(value) == "string" and "<" .. value .. ">" or tostring(value)) .. " "
  end
  return shown
end

---Gives the first matches of an iterator.
---@param iterator function
---@return string
function drain(iterator)
  local shown = ""
  for _ = 1, 8 do shown = shown .. show(iterator()) .. ";" end
  return shown
end

---A replacement that searches too, and sometimes declines.
---@param first string|integer
---@return string|false
function replace(first, ...)
  return not string.find(first, "(b)()") and show(first, ...)
end

replacements = setmetatable({ a = "%1", b = false, [1] = 7, c = {}, [""] = "E" }, { __index = { ab = 1.5 } })

---Gives the values of an expression, or its error.
---@param expression string
---@return string
function outcome(expression)
  return show(pcall(assert(loadstring("return (function(...) return ... end)(" .. expression .. ")"))))
end
